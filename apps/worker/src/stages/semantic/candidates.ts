import { type Run, readDecisions, readPinned, readPlannedPeriods } from "@compactor/ledger";
import { byId, Decisions, type Edge, inheritedStart, type NumberedPairs, type Pair, Timeline } from "@compactor/rules";
import type { Ports } from "../ports.ts";
import type { Findings } from "./findings.ts";

/** The candidate pairs, and their edges as they are planned to be, numbered from newest to oldest. */
export class Candidates implements NumberedPairs {
  readonly keep: Uint32Array;
  readonly drop: Uint32Array;
  readonly similarity: Float32Array;
  readonly numbers: Map<string, number>;

  constructor(
    readonly edges: Edge[],
    findings: Findings,
  ) {
    this.numbers = new Map(edges.map(({ id }, number) => [id, number]));
    const numbers = findings.ids.map((id) => this.numbers.get(id));
    const keep = new Uint32Array(findings.count);
    const drop = new Uint32Array(findings.count);
    const similarity = new Float32Array(findings.count);
    let count = 0;
    findings.forEach((one, other, cosine) => {
      const a = numbers[one];
      const b = numbers[other];
      // An edge may have gone since the scan; and one whose id is not unique must never merge into itself.
      if (a === undefined || b === undefined || a === b) return;
      keep[count] = Math.min(a, b);
      drop[count] = Math.max(a, b);
      similarity[count++] = cosine;
    });
    this.keep = keep.subarray(0, count);
    this.drop = drop.subarray(0, count);
    this.similarity = similarity.subarray(0, count);
  }

  get count(): number {
    return this.keep.length;
  }

  pair(pair: number): Pair {
    const similarity = Number(this.similarity[pair]);
    return {
      keep: this.edges[Number(this.keep[pair])] as Edge,
      drop: this.edges[Number(this.drop[pair])] as Edge,
      similarity: Number.isNaN(similarity) ? undefined : similarity,
    };
  }
}

/** The candidates, and all that bears on whether they may merge. */
export interface CandidatesInContext {
  candidates: Candidates;
  decisions: Decisions;
  /** The edges that supersede others in this run, and so must stay. */
  pinned: Set<string>;
  timeline: Timeline;
}

/** Also reads the edges that a person called duplicates, which need not be similar. */
export async function readCandidates(
  { store, ledger }: Ports<"store" | "ledger">,
  run: Run,
  findings: Findings,
): Promise<CandidatesInContext> {
  const { edges, ...rest } = await ledger.readLong(async (tx) => {
    const decisions = new Decisions(await readDecisions(tx, run.project));
    const decided = decisions.duplicates.flatMap(({ keep, drop }) => [keep.id, drop.id]);
    const edges = await store.readMergeable(tx, [...findings.ids, ...decided]);
    decisions.learn(edges);
    const survivors = byId(edges);
    for (const copy of await readPlannedPeriods(tx, run.number, [...survivors.keys()])) {
      const survivor = survivors.get(copy.survivor_id);
      if (survivor) survivor.t_valid = inheritedStart(survivor, copy);
    }
    const timeline = edges.length === 0 ? new Timeline() : await store.readTimeline(tx, edges);
    return { edges, decisions, timeline, pinned: await readPinned(tx, run.number) };
  });
  return { ...rest, candidates: new Candidates(edges, findings) };
}
