import { readFile } from "node:fs/promises";
import type { CompactionInput, Edge, KeptPair } from "@compactor/client";
import { packageFile, readClaudeSettings } from "@compactor/runtime";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { withScratch } from "../files/scratch.ts";
import { withThrowawayService } from "../local/throwaway.ts";
import { follow } from "../remote/follow.ts";
import { type Report, readReport } from "../remote/report.ts";
import { describe, describeKeptPair } from "../terminal/examples.ts";
import { describeTier2, summarize } from "../terminal/summary.ts";
import { count, print } from "../terminal/text.ts";

const project = "sample";
const EVERY_EXAMPLE = 100;

/** A run only counts the copies that an owner kept apart, so they are looked up among the edges that it left. */
function describeOwnedCopies(live: Edge[]): string[] {
  const isOwnedApart = (edge: Edge): boolean =>
    live.some((other) => other.fact === edge.fact && other.attributes.user_id !== edge.attributes.user_id);
  return live
    .filter(isOwnedApart)
    .map((edge) => `  = ${describe(edge.id, edge)}, user_id ${JSON.stringify(edge.attributes.user_id)}`);
}

/** Two facts that differ only in a number never merge, and the newer has often replaced the older. */
function describeChangedFacts(kept: KeptPair[]): string[] {
  const lines = kept
    .filter(({ reason }) => reason === "different_numbers")
    .flatMap(({ keep_id, keep, drop_id, drop }) => [
      `  ? ${describe(drop_id, drop)}`,
      `  + ${describe(keep_id, keep)}`,
      `    To end the older: compactor decide ${keep_id} supersedes ${drop_id}`,
    ]);
  return [
    "",
    "These facts may have changed. They wait for a person, or for --end-replaced, which asks Claude twice:",
    ...lines,
  ];
}

export async function demo(context: Context): Promise<void> {
  const hasKey = readClaudeSettings(context.env).apiKey !== undefined;
  const sample = packageFile("sample", "memory.ndjson");

  await withScratch(({ servers }) =>
    withThrowawayService(servers, context, async (client, signal) => {
      const compact = async (options: Omit<CompactionInput, "project">): Promise<Report> => {
        const run = await follow(client, await client.start({ project, ...options }), signal);
        if (run.status !== "succeeded") process.exitCode = EXIT.failed;
        return readReport(client, run, EVERY_EXAMPLE);
      };
      const { inserted } = await client.importEdges(project, await readFile(sample), { signal });
      print(`Loaded ${count(inserted, "edge")} of an assistant's memory from ${sample}.`, "");
      const report = await compact(hasKey ? { tier: 2, end_replaced: true } : {});
      print(...summarize(report));
      print(...describeOwnedCopies(await client.edges(project).all()));
      if (hasKey) return;

      const estimate = await compact({ tier: 2, dry_run: true, max_llm_calls: 0 });
      if (estimate.run.status !== "succeeded") return print("", ...summarize(estimate));
      const pairs = estimate.kept
        .filter(({ stage, reason }) => stage === "semantic" && reason !== "different_numbers")
        .flatMap(describeKeptPair);
      print("", "That was tier 1. ANTHROPIC_API_KEY is not set, so Claude was not asked and no rewording was merged.");
      print(...describeTier2(estimate.run), ...pairs.map((line) => `  ${line}`));
      print(...describeChangedFacts(estimate.kept));
      print("", "Set ANTHROPIC_API_KEY and run the demo again to have Claude judge them.");
    }),
  );
}
