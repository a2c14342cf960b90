import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { parseCompactionInput } from "@compactor/contract";
import { whyNotRewritable } from "@compactor/formats";
import { Failure, readClaudeSettings, requirePrice } from "@compactor/runtime";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { type Compacted, compactEach, hasSucceeded, type RunFlags, rewritten } from "../files/compact-groups.ts";
import { describeReading, readOptionsOf, type Split, splitByGroup } from "../files/groups.ts";
import { type Input, openInput, withReadProgress } from "../files/input.ts";
import { checkOutput, writeWhole } from "../files/output.ts";
import { withScratch } from "../files/scratch.ts";
import { compactionInput } from "../remote/compaction-input.ts";
import { changesIn, summarize } from "../terminal/summary.ts";
import { count, number, print, printJson } from "../terminal/text.ts";

export async function run(path: string, flags: RunFlags, context: Context): Promise<void> {
  const { out } = flags;
  requireClaude(flags, context);
  const input = await openInput(path, context.interrupted);
  if (out !== undefined) await checkOutput(out, input.stats);

  await withScratch(async ({ servers, files }) => {
    // A pipe cannot be read twice, and a memory file may change while we work.
    const copy = join(files, "input");
    const source = out === undefined ? input : await copyForRewriting(input, copy, flags, context);
    const split = await withReadProgress(source, (bytes) => splitByGroup(bytes, flags, files, "run"));
    // Loaded only now, so that a bad file is refused without waiting for the whole service.
    const { withThrowawayService } = await import("../local/throwaway.ts");
    const results = await withThrowawayService(servers, context, (client, signal) =>
      compactEach(client, split, flags, signal),
    );
    const succeeded = results.every(hasSucceeded);
    if (!succeeded) process.exitCode = EXIT.failed;
    else if (out !== undefined) {
      const mode = input.stats.isFile() ? input.stats.mode | 0o200 : undefined;
      await writeWhole(
        out,
        rewritten(() => createReadStream(copy), results, flags),
        context.interrupted,
        mode,
      );
    }
    (flags.json ? showJson : show)(split, results, succeeded ? out : undefined);
  });
}

function requireClaude(flags: RunFlags, { env }: Context): void {
  const { tier, max_llm_calls, max_cost_usd } = parseCompactionInput(compactionInput("any", flags));
  if (tier !== 2 && !flags.mergeNodes) return;
  const claude = readClaudeSettings(env);
  requirePrice(claude, { max_cost_usd });
  if (max_llm_calls === 0 || max_cost_usd === 0 || claude.apiKey) return;
  const what = tier === 2 ? "Tier 2" : "--merge-nodes";
  throw new Failure("invalid_setting", `${what} needs ANTHROPIC_API_KEY. Without it, --max-llm-calls 0 estimates.`);
}

async function copyForRewriting(input: Input, copy: string, flags: RunFlags, context: Context): Promise<Input> {
  await pipeline(input.bytes, createWriteStream(copy));
  const needs = { renamesNodes: flags.mergeNodes, endsFacts: flags.endReplaced };
  const obstacle = await whyNotRewritable(() => createReadStream(copy), readOptionsOf(flags), needs);
  if (obstacle) {
    throw new Failure(
      "invalid_option",
      `--out cannot be used on ${input.name}: ${obstacle}. --json lists every change instead.`,
    );
  }
  return { ...(await openInput(copy, context.interrupted)), name: input.name };
}

function showJson({ groups: _, ...reading }: Split, results: Compacted[], written?: string): void {
  const projects = results.map(({ report: { run }, warnings, changes, nodes }) => ({
    project: run.input.project,
    warnings,
    run,
    changes,
    ...(nodes && { nodes: { run: nodes.report.run, changes: nodes.changes } }),
  }));
  printJson({ projects, ...reading, out: written ?? null });
}

function show(split: Split, results: Compacted[], written?: string): void {
  for (const { nodes, report, warnings } of results) {
    if (nodes) print(...summarize(nodes.report), "");
    print(...summarize(report, warnings), "");
  }
  print(...describeReading(split));
  if (results.length > 1) {
    const runs = results.map(({ report }) => report.run);
    const gone = runs.reduce((sum, run) => sum + changesIn(run), 0);
    const all = runs.reduce((sum, run) => sum + run.details.edges_scanned, 0);
    print(`In all: ${number(gone)} of ${count(all, "edge")}, in ${count(runs.length, "project")}.`);
  }
  print(written === undefined ? "The file is unchanged, and no new one was written (see --out)." : `Wrote ${written}.`);
}
