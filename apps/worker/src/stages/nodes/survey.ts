import { setImmediate } from "node:timers/promises";
import type { Run } from "@compactor/ledger";
import {
  Census,
  type CloseNames,
  FactSamples,
  findCandidates,
  MAX_CANDIDATES,
  type Node,
  type NodeDecisions,
  type NodePair,
  type NodeRef,
} from "@compactor/rules";
import { Failure } from "@compactor/runtime";
import { findSimilarPairs, TooManyPairs, Vectors } from "@compactor/similarity";
import type { Ports } from "../ports.ts";

type SurveyPorts = Ports<"nodes" | "limits" | "signal">;

export interface Survey {
  census: Census;
  candidates: NodePair[];
  /** The merges that people asked for. */
  decided: NodePair<NodeRef>[];
  facts: FactSamples;
}

/** Under some models most names are close, so each is tried until few enough pairs pass. */
const NAME_THRESHOLDS = [0.8, 0.9, 0.95, 0.98];

/** Reads the edges twice, so as to hold the facts of only those nodes that are in a pair. */
export async function survey(ports: SurveyPorts, run: Run, decisions: NodeDecisions): Promise<Survey> {
  const { limits, signal } = ports;
  const store = ports.nodes();
  const census = new Census(run.policy.fields);
  await store.readLinks((link) => {
    census.add(link);
    if (census.size <= limits.nodes) return;
    throw new Failure(
      "too_many_nodes",
      `The project has over ${limits.nodes} nodes, which is the most that a run can merge.`,
    );
  });
  const pause = (): Promise<void> => setImmediate(undefined, { signal });
  const nodes = await census.mergeable(pause);
  const candidates = await findCandidates(nodes, await findCloseNames(ports, nodes), pause);
  const decided = decisions.merges(census);
  const facts = new FactSamples([...candidates, ...decided].flatMap(({ keep, drop }) => [keep.id, drop.id]));
  if (candidates.length + decided.length > 0) await store.readLinks((link) => facts.add(link));
  return { census, candidates, decided, facts };
}

/** The nodes with the most edges are compared, as many as fit one block of a scan. */
async function findCloseNames({ nodes: storeOf, limits, signal }: SurveyPorts, nodes: Node[]): Promise<CloseNames[]> {
  const store = storeOf();
  const byLength = new Map<number, { left: Vectors; ids: string[] }>();
  if (!store.readNameVectors) return [];
  const ranks = new Map(nodes.map(({ id }, rank) => [id, rank]));
  const found: CloseNames[][] = [];
  try {
    await store.readNameVectors([...ranks.keys()], (id, vector) => {
      if (vector.length === 0 || !(Number(ranks.get(id)) * vector.byteLength < limits.blockBytes / 2)) return;
      const set = byLength.get(vector.length) ?? { left: new Vectors(vector.length), ids: [] };
      byLength.set(vector.length, set);
      if (set.left.add(vector)) set.ids.push(id);
    });
    for (const { left, ids } of byLength.values()) {
      for (const threshold of NAME_THRESHOLDS) {
        const request = { left, threshold, maxPairs: MAX_CANDIDATES * ids.length, threads: limits.scanThreads, signal };
        const pairs = await findSimilarPairs(request).catch((error) => {
          if (!(error instanceof TooManyPairs)) throw error;
        });
        if (!pairs) continue;
        const idOf = (rows: Uint32Array, at: number): string => String(ids[Number(rows[at])]);
        found.push(
          Array.from(pairs.similarity, (cosine, at) => [idOf(pairs.first, at), idOf(pairs.second, at), cosine]),
        );
        break;
      }
    }
  } finally {
    for (const { left } of byLength.values()) left.release();
  }
  return found.flat();
}
