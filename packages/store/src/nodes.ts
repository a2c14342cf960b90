// What a store offers for runs of the kind `nodes`, and what every such store does before and after it writes.
import type { Notice } from "@compactor/contract";
import {
  followEdges,
  type HashChange,
  type Ledger,
  noteOnRun,
  type Range,
  type Run,
  readDecidedEdges,
  readNodeDecisions,
  recordNodeDecisions,
  recordOutcomes,
  reportToAncestors,
  type Tx,
} from "@compactor/ledger";
import {
  type AppliedNodeMerge,
  byId,
  Census,
  type Link,
  type NodePair,
  type NodeRef,
  type PlannedNodeMerge,
  recheckNodeMerges,
  type Skip,
} from "@compactor/rules";
import { Failure } from "@compactor/runtime";
import { asSkipped } from "./apply.ts";

export interface NodeStore {
  /** The live edges of these nodes. */
  readLinksOf(project: string, nodes: string[], onLink: (link: Link) => void): Promise<void>;
  forRun(run: Run, ledger: Ledger): RunNodes;
}

/** One project's nodes, as a run works on them. Only a store that keeps more of a node than its name has the last three. */
export interface RunNodes {
  /** Every live edge, in any order. */
  readLinks(onLink: (link: Link) => void): Promise<void>;
  /** Carries out what `checkNodeMerges` clears. Returns how many changes wait for a lock. */
  applyBatch(range: Range, lastTry: boolean): Promise<number>;
  undoBatch(range: Range, lastTry: boolean): Promise<number>;
  readNameVectors?(ids: string[], onVector: (id: string, vector: Float32Array) => void): Promise<void>;
  /** For each merge, in order, the attributes in which its node contradicts what the survivor has by then. */
  findConflicts?(merges: NodePair<NodeRef>[]): Promise<string[][]>;
  /** The merged nodes that are still in the store, although nothing is attached to them any longer. */
  findEmptied?(mergedInto: Map<string, string>): Promise<NodePair<NodeRef>[]>;
}

/** Throws `Failure`, with the store's reason, where nodes cannot merge. */
export function nodesOf(store: { name: string; nodes?: NodeStore | string }): NodeStore {
  const { nodes = `The nodes of ${store.name} cannot merge.` } = store;
  if (typeof nodes === "string") throw new Failure("cannot_merge_nodes", nodes);
  return nodes;
}

/**
 * Checks planned merges again. `links` are all live edges of their nodes, and must not change before they are moved.
 */
export async function checkNodeMerges(
  tx: Tx,
  run: Run,
  merges: PlannedNodeMerge[],
  links: Iterable<Link>,
): Promise<{ cleared: PlannedNodeMerge[]; skips: Skip[] }> {
  const census = new Census(run.policy.fields);
  for (const link of links) census.add(link);
  const reasons = recheckNodeMerges(merges, census, await readNodeDecisions(tx, run));
  return {
    cleared: merges.filter((_, place) => !reasons[place]),
    skips: merges.flatMap(({ seq }, place) => (reasons[place] ? [{ seq, reason: reasons[place] }] : [])),
  };
}

/** What a batch did, or undid. A graph stores it as JSON until the batch is settled, so its names must stay. */
export interface NodeBatch {
  merges: AppliedNodeMerge[];
  shifts: HashChange[];
  skips: Skip[];
  /** In an undo, how many ends of edges were no longer on the node that their merge had moved them to. */
  strayed?: number;
}

export async function recordNodesMerged(
  tx: Tx,
  run: Omit<Run, "policy">,
  range: Range,
  batch: NodeBatch,
): Promise<void> {
  const decided = await readDecidedEdges(tx, run.project);
  const shifts = byId(batch.shifts);
  for (const edge of batch.merges.flatMap(({ move }) => move.edges)) {
    const others = decided.get(shifts.get(edge.id)?.was ?? "")?.filter((id) => !shifts.has(id)) ?? [];
    if (others.length > 0) edge.also = others;
  }
  await followMoves(tx, run, batch);
  const applied = batch.merges.map(({ seq, move }) => ({ seq, state: "applied" as const, move }));
  await recordOutcomes(tx, run.number, range, [...applied, ...batch.skips.map(asSkipped)]);
  await reportToAncestors(tx, run.number, run.ancestors, ["applied", "skipped"], range);
}

const strayed: Notice = {
  code: "edges_not_moved_back",
  message: "Some of the moved edges have since been deleted or given another node. They stay as they are.",
};

export async function recordNodesSplit(
  tx: Tx,
  run: Omit<Run, "policy">,
  range: Range,
  batch: NodeBatch,
): Promise<void> {
  await followMoves(tx, run, batch);
  if (batch.strayed) await noteOnRun(tx, run.id, {}, [strayed]);
  const apart = batch.merges
    .filter(({ stage }) => run.input.keep_apart && stage === "node")
    .map(({ keep, drop }) => ({ keep_id: keep.id, drop_id: drop.id, verdict: "different" as const }));
  if (apart.length > 0) await recordNodeDecisions(tx, run.project, apart, run.requested_by);
  const undone = batch.merges.map(({ seq }) => ({ seq, state: "undone" as const }));
  await recordOutcomes(tx, run.number, range, [...undone, ...batch.skips.map(asSkipped)]);
  await reportToAncestors(tx, run.number, run.ancestors, ["undone"], range);
}

function followMoves(tx: Tx, { project }: Pick<Run, "project">, { merges, shifts }: NodeBatch): Promise<void> {
  const byEdge = byId(shifts);
  const further = merges
    .flatMap(({ move }) => move.edges)
    .flatMap(({ id, also = [] }) => {
      const shift = byEdge.get(id);
      return shift ? also.map((other) => ({ ...shift, id: other })) : [];
    });
  return followEdges(tx, project, [...shifts, ...further]);
}
