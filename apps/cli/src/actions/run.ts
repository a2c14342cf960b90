import { createReadStream, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Change, CompactorClient, Notice } from "@compactor/client";
import { parseCompactionInput } from "@compactor/contract";
import { isRewritable, rewriteEdges } from "@compactor/formats";
import { Failure, readClaudeSettings, requirePrice } from "@compactor/runtime";
import type { FileFlags, OutputFlags } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit.ts";
import { type Fates, fateOf, readFates, rowNamer } from "../files/fates.ts";
import {
  describeReading,
  type Group,
  isTaken,
  projectOf,
  readOptionsOf,
  type Split,
  splitByGroup,
} from "../files/groups.ts";
import { type Input, openInput, withReadProgress } from "../files/input.ts";
import { checkOutput, writeWhole } from "../files/output.ts";
import { withScratch } from "../files/scratch.ts";
import { compactionInput } from "../remote/compaction-input.ts";
import { follow } from "../remote/follow.ts";
import { importGroup } from "../remote/import-group.ts";
import { type Report, readReport } from "../remote/report.ts";
import { changesIn, summarize } from "../terminal/summary.ts";
import { count, number, print, printJson } from "../terminal/text.ts";

type RunFlags = FileFlags & OutputFlags & { out?: string; dryRun?: boolean };

interface Compacted {
  report: Report;
  /** Of the import. */
  warnings: Notice[];
  /** Read only for `--json` and `--out`. */
  changes: Change[];
  fates?: Fates;
}

export async function run(path: string, flags: RunFlags, context: Context): Promise<void> {
  const { out } = flags;
  const { tier, max_llm_calls, max_cost_usd } = parseCompactionInput(compactionInput("any", flags));
  if (tier === 2) requirePrice(readClaudeSettings(context.env), { max_cost_usd });
  if (tier === 2 && max_llm_calls > 0 && max_cost_usd !== 0 && !readClaudeSettings(context.env).apiKey) {
    throw new Failure("invalid_setting", "Tier 2 needs ANTHROPIC_API_KEY. Without it, --max-llm-calls 0 estimates.");
  }
  const input = await openInput(path, context.interrupted);
  if (out !== undefined) await checkOutput(out, input.stats);

  await withScratch(async ({ servers, files }) => {
    // A pipe cannot be read twice, and a memory file may change while we work.
    const copy = join(files, "input");
    const source = out === undefined ? input : await copyForRewriting(input, copy, flags, context);
    const idOf = rowNamer();
    const split = await withReadProgress(source, (bytes) =>
      splitByGroup(bytes, flags, files, (row) => ({ ...row.edge, id: idOf(row) })),
    );
    // Loaded only now, so that a bad file is refused without waiting for the whole service.
    const { withThrowawayService } = await import("../local/throwaway.ts");
    const results = await withThrowawayService(servers, context, (client, signal) =>
      compactEach(client, split, flags, signal),
    );
    const succeeded = results.every(({ report }) => report.run.status === "succeeded");
    if (!succeeded) process.exitCode = EXIT.failed;
    else if (out !== undefined) {
      const mode = input.stats.isFile() ? input.stats.mode | 0o200 : undefined;
      await writeWhole(out, rewritten(copy, results, flags), context.interrupted, mode);
    }
    (flags.json ? showJson : show)(split, results, succeeded ? out : undefined);
  });
}

async function copyForRewriting(input: Input, copy: string, flags: RunFlags, context: Context): Promise<Input> {
  await pipeline(input.bytes, createWriteStream(copy));
  if (!(await isRewritable(createReadStream(copy), readOptionsOf(flags)))) {
    const problem = `--out needs NDJSON, CSV or an MCP memory file, and ${input.name} is a JSON document, Parquet or GraphML.`;
    throw new Failure("invalid_option", `${problem} --json lists every change instead.`);
  }
  return { ...(await openInput(copy, context.interrupted)), name: input.name };
}

/** Stops at the first run that fails: the next would fail for the same reason. */
async function compactEach(
  client: CompactorClient,
  split: Split,
  flags: RunFlags,
  signal: AbortSignal,
): Promise<Compacted[]> {
  const results: Compacted[] = [];
  // The file's groups share one budget.
  let { max_llm_calls, max_cost_usd } = parseCompactionInput(compactionInput("any", flags));
  const compact = async (group: Group): Promise<Compacted> => {
    const { warnings } = await importGroup(client, group, split.warnings, { signal });
    const started = await client.start({ ...compactionInput(group.project, flags), max_llm_calls, max_cost_usd });
    const ended = await follow(client, started, signal);
    const { llm_calls, cost_usd, reserved_usd } = ended.details;
    max_llm_calls = Math.max(0, max_llm_calls - llm_calls);
    max_cost_usd &&= Math.max(0, max_cost_usd - (cost_usd ?? 0) - reserved_usd);
    const report = await readReport(client, ended, flags.json ? 0 : flags.examples);
    const changes = flags.json || flags.out !== undefined ? await client.changes(ended.id, { limit: 1000 }).all() : [];
    const fates = flags.out === undefined ? undefined : await readFates(client, group.project, changes);
    return { report, warnings, changes, fates };
  };
  for (const group of split.groups) {
    const result = await compact(group);
    results.push(result);
    if (result.report.run.status !== "succeeded") break;
  }
  return results;
}

function rewritten(copy: string, results: Compacted[], flags: RunFlags): AsyncIterable<Uint8Array> {
  const fatesIn = new Map(results.map(({ report, fates }) => [report.run.input.project, fates]));
  const idOf = rowNamer();
  return rewriteEdges(createReadStream(copy), readOptionsOf(flags), (row) => {
    const id = idOf(row);
    return isTaken(row, flags) ? fateOf(row.edge, fatesIn.get(projectOf(row))?.get(id)) : "keep";
  });
}

function showJson({ groups: _, ...reading }: Split, results: Compacted[], written?: string): void {
  const projects = results.map(({ report: { run }, warnings, changes }) => ({
    project: run.input.project,
    warnings,
    run,
    changes,
  }));
  printJson({ projects, ...reading, out: written ?? null });
}

function show(split: Split, results: Compacted[], written?: string): void {
  for (const result of results) print(...summarize(result.report, result.warnings), "");
  print(...describeReading(split));
  if (results.length > 1) {
    const runs = results.map(({ report }) => report.run);
    const gone = runs.reduce((sum, run) => sum + changesIn(run), 0);
    const all = runs.reduce((sum, run) => sum + run.details.edges_scanned, 0);
    print(`In all: ${number(gone)} of ${count(all, "edge")}, in ${count(runs.length, "project")}.`);
  }
  print(written === undefined ? "The file is unchanged, and no new one was written (see --out)." : `Wrote ${written}.`);
}
