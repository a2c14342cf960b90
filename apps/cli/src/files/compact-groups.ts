import type { Change, CompactorClient, Notice, Run } from "@compactor/client";
import { nodeRunInputOf, parseCompactionInput } from "@compactor/contract";
import { type EdgeRow, type Fate, type Open, rewriteEdges } from "@compactor/formats";
import type { FileFlags, OutputFlags } from "../commands/flags.ts";
import { compactionInput } from "../remote/compaction-input.ts";
import { follow } from "../remote/follow.ts";
import { importGroup } from "../remote/import-group.ts";
import { type Report, readReport } from "../remote/report.ts";
import { type Fates, fateOf, newNamesIn, readFates, rowNamer } from "./fates.ts";
import { DEFAULT_PROJECT, type Group, isTaken, projectOf, readOptionsOf, type Split } from "./groups.ts";

export type RunFlags = FileFlags &
  OutputFlags & { out?: string; dryRun?: boolean; mergeNodes?: boolean; endReplaced?: boolean };

export interface EndedRun {
  report: Report;
  /** Read only for `--json` and `--out`. */
  changes: Change[];
}

/** What was done with one group. Its `report` is that of the last run: the compaction, unless the run on nodes failed. */
export interface Compacted extends EndedRun {
  /** Of the import. */
  warnings: Notice[];
  nodes?: EndedRun;
  fates?: Fates;
}

export const hasSucceeded = ({ report }: EndedRun): boolean => report.run.status === "succeeded";

/** Stops at the first run that fails: the next would fail for the same reason. */
export async function compactEach(
  client: CompactorClient,
  split: Split,
  flags: RunFlags,
  signal: AbortSignal,
): Promise<Compacted[]> {
  // All runs on the file share one budget.
  const { max_llm_calls, max_cost_usd } = parseCompactionInput(compactionInput("any", flags));
  const budget = { max_llm_calls, max_cost_usd };

  async function awaitEnd(started: Run): Promise<EndedRun> {
    const ended = await follow(client, started, signal);
    const { llm_calls, cost_usd, reserved_usd } = ended.details;
    budget.max_llm_calls = Math.max(0, budget.max_llm_calls - llm_calls);
    budget.max_cost_usd &&= Math.max(0, budget.max_cost_usd - (cost_usd ?? 0) - reserved_usd);
    const report = await readReport(client, ended, flags.json ? 0 : flags.examples);
    const changes = flags.json || flags.out !== undefined ? await client.changes(ended.id, { limit: 1000 }).all() : [];
    return { report, changes };
  }

  async function compact(group: Group): Promise<Compacted> {
    const { warnings } = await importGroup(client, group, split.warnings, {
      signal,
      on_repeated_id: flags.onRepeatedId,
    });
    const input = compactionInput(group.project, flags);
    const nodes = flags.mergeNodes
      ? await awaitEnd(await client.startNodes(nodeRunInputOf({ ...input, ...budget })))
      : undefined;
    if (nodes && !hasSucceeded(nodes)) return { ...nodes, warnings };
    const edges = await awaitEnd(await client.start({ ...input, ...budget }));
    if (flags.out === undefined) return { ...edges, warnings, nodes };
    const fates = await readFates(client, group.project, edges.changes, newNamesIn(nodes?.changes ?? []));
    return { ...edges, warnings, nodes, fates };
  }

  const results: Compacted[] = [];
  for (const group of split.groups) {
    const result = await compact(group);
    results.push(result);
    if (!hasSucceeded(result)) break;
  }
  return results;
}

/** The file as the runs left it. */
export function rewritten(open: Open, results: Compacted[], flags: RunFlags): AsyncIterable<Uint8Array> {
  const byProject = new Map(results.map((result) => [result.report.run.input.project, result]));
  const idOf = rowNamer();
  const fateOfRow = (row: EdgeRow): Fate => {
    const id = idOf(row);
    return isTaken(row, flags) ? fateOf(row.edge, byProject.get(projectOf(row))?.fates?.get(id)) : "keep";
  };
  // MCP entities name no group.
  const newNames = newNamesIn(byProject.get(DEFAULT_PROJECT)?.nodes?.changes ?? []);
  return rewriteEdges(open, readOptionsOf(flags), fateOfRow, newNames);
}
