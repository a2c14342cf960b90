// Prepares a finished plan for a reviewer. Nothing here changes what a run does.
import type { FieldDifference } from "@compactor/contract";
import {
  type Assessment,
  carryExclusionsOver,
  linkChains,
  noteOnRun,
  type PlannedPair,
  ping,
  type Range,
  type Run,
  readPlannedPairs,
  recordAssessments,
  shortenRange,
  type Tally,
  type Tx,
} from "@compactor/ledger";
import { byId, type Edge, FieldRules, type Words } from "@compactor/rules";
import { Pace } from "../pace.ts";
import type { Ports } from "../ports.ts";
import { type Risk, riskOfMerge, riskOfNodeMerge } from "./risk.ts";

type AssessPorts = Ports<"store" | "wholeStore">;

const PAIRS_AT_ONCE = 5000;
const LONGEST_VALUE = 200;

/** Ranks and flags the changes, links the chains, and leaves out of a dry run what a person left out before. */
export async function assessPlan(tx: Tx, ports: AssessPorts, run: Run, tally: Tally[]): Promise<void> {
  const hasBegun = tally.some(({ state }) => state === "applied");
  if (run.parent_id !== null || hasBegun || tally.length === 0) return;
  const fieldsMayDiffer =
    run.input.ignore_fields !== undefined && Object.keys(run.details.differing_fields ?? {}).length > 0;

  for (const part of tally) {
    const isMerge = part.stage === "exact" || part.stage === "semantic";
    const comparesFields = isMerge && fieldsMayDiffer;
    if (!comparesFields && !["semantic", "end", "node"].includes(part.stage)) continue;
    for await (const range of batchesIn(tx, run, part)) {
      const pairs = await readPlannedPairs(tx, run.number, part.stage, range);
      const differences = comparesFields ? await findDifferences(tx, ports, run, pairs) : [];
      await recordAssessments(tx, run.number, range, await assessAll(tx, pairs, differences));
    }
  }
  if (run.kind === "compact")
    await linkChains(
      tx,
      run,
      tally.some(({ stage }) => stage === "semantic"),
    );
  if (run.input.dry_run) await carryOver(tx, run);
}

async function* batchesIn(tx: Tx, run: Run, whole: Range): AsyncGenerator<Range> {
  for (let from = whole.from; from <= whole.to; ) {
    const range = await shortenRange(tx, run.number, { from, to: Math.min(from + PAIRS_AT_ONCE - 1, whole.to) });
    yield range;
    from = range.to + 1;
  }
}

const wordsOf = ([source = "", relation = "", target = "", fact = ""]: string[]): Words => ({
  source,
  relation,
  target,
  fact,
});

function riskOf({ stage, content, survivor_content, similarity }: PlannedPair): Risk {
  if (stage === "exact") return { risk: 0, flags: [] };
  if (stage === "node") return riskOfNodeMerge(survivor_content[0] ?? "", content[0] ?? "");
  const { risk, flags } = riskOfMerge(wordsOf(survivor_content), wordsOf(content), similarity);
  // A fact that is ended keeps its words, and its successor is meant to differ.
  return { risk, flags: stage === "end" ? [] : flags };
}

async function assessAll(tx: Tx, pairs: PlannedPair[], differences: FieldDifference[][]): Promise<Assessment[]> {
  const assessments: (Assessment | [])[] = [];
  const pace = new Pace();
  for (const [place, pair] of pairs.entries()) {
    // Long facts take a while, and PostgreSQL ends a transaction that idles.
    if (pace.needsPause) await pace.pause().then(() => ping(tx));
    assessments.push(assess(pair, differences[place] ?? []));
  }
  return assessments.flat();
}

/** The run was told to ignore the fields that differ, so they are flagged but add nothing to the risk. */
function assess(pair: PlannedPair, differences: FieldDifference[]): Assessment | [] {
  const { risk, flags } = riskOf(pair);
  if (differences.length > 0) return { seq: pair.seq, risk, flags: [...flags, "fields_differ"], differences };
  return pair.stage === "exact" ? [] : { seq: pair.seq, risk, flags };
}

/** For each pair, the fields that would have kept it apart if the run had ignored none. */
async function findDifferences(
  tx: Tx,
  ports: AssessPorts,
  run: Run,
  pairs: PlannedPair[],
): Promise<FieldDifference[][]> {
  const rules = new FieldRules({ match_also: run.input.match_also }, ports.wholeStore.fieldChoice);
  const ids = new Set(pairs.flatMap(({ edge_id, survivor_id }) => [edge_id, survivor_id]));
  const edges = byId(await ports.store.readEdges(tx, [...ids]));
  const valueIn = ({ traits }: Edge, name: string): string | undefined => shorten(traits.fields.get(name));
  return pairs.map(({ edge_id, survivor_id }) => {
    const drop = edges.get(edge_id);
    const keep = edges.get(survivor_id);
    if (!keep || !drop) return [];
    const names = rules.keepingApart(keep.traits, drop.traits);
    return names.map((name) => ({ name, edge: valueIn(drop, name), survivor: valueIn(keep, name) }));
  });
}

/** The cut never leaves half of a surrogate pair, which PostgreSQL could not store. */
function shorten(value: string | undefined): string | undefined {
  if (value === undefined || value.length <= LONGEST_VALUE) return value;
  return `${value.slice(0, LONGEST_VALUE - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

async function carryOver(tx: Tx, run: Run): Promise<void> {
  const carried = await carryExclusionsOver(tx, run);
  if (carried === 0) return;
  const message = `Changes that start out excluded, as a person left them out of an earlier plan: ${carried}.`;
  await noteOnRun(tx, run.id, {}, [{ code: "exclusions_carried_over", message }]);
}
