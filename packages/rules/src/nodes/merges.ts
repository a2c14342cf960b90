import { eitherWay } from "../keys.ts";
import { type NodePair, orient } from "./candidates.ts";
import { byEdges, type Node, type NodeRef } from "./census.ts";
import type { NodeDecisions } from "./decisions.ts";
import { isFuller } from "./names.ts";

export type NodeOutcome = "same" | "different" | "unsure" | "unverified";

export interface NodeFinding extends NodePair {
  outcome: NodeOutcome;
  /** Claude's reason. */
  explanation: string | null;
}

export interface KeptNodes extends NodeFinding {
  reason: "distinct" | "unsure" | "unverified" | "ambiguous" | "merged_elsewhere" | "decided_distinct";
}

export interface NodePlan {
  merges: NodeFinding[];
  kept: KeptNodes[];
  /** Pairs that nobody has asked about, and on which further merges wait. */
  questions: NodePair[];
}

export const keyOfPair = ({ keep, drop }: NodePair<NodeRef>): string => eitherWay(keep.id, drop.id);

/**
 * A node merges into the best one that it is the same as, and only if all else that it is the same as is that one too.
 * So every merge rests on a verdict on its very pair, none is in a chain, and `Smith` stays between two Smiths.
 * `decided` are people's merges, which go first.
 */
export function chooseNodeMerges(
  findings: NodeFinding[],
  decisions: NodeDecisions,
  decided: NodePair<NodeRef>[] = [],
): NodePlan {
  const byPair = new Map(findings.map((finding) => [keyOfPair(finding), finding]));
  const outcomeOf = (keep: Node, drop: Node): NodeOutcome | undefined =>
    decisions.keepApart(keep.id, drop.id) ? "different" : byPair.get(keyOfPair({ keep, drop }))?.outcome;
  const survivors = new Map(decided.map(({ keep, drop }) => [drop.id, keep.id]));
  const pinned = new Set(survivors.values());
  const sameAs = linksOf(findings.filter(({ keep, drop }) => outcomeOf(keep, drop) === "same"));
  const differentFrom = linksOf(findings.filter(({ outcome }) => outcome === "different"));
  const rank = rankOf(sameAs);
  const held = new Map<Node, KeptNodes["reason"]>();
  const questions = new Map<string, NodePair>();
  const merges: NodeFinding[] = [];

  function obstacle(keep: Node, drop: Node, others: Node[]): KeptNodes["reason"] | undefined {
    if (decisions.forbid(keep.id, drop.id, (id) => survivors.get(id))) return "decided_distinct";
    const outcomes = others.map((other) => outcomeOf(keep, other));
    const isDisputed = differentFrom.get(drop)?.some(({ id }) => survivors.get(id) === keep.id);
    const isInDoubt = [keep, ...others].some((other) => held.get(other) === "ambiguous");
    if (isDisputed || isInDoubt || outcomes.includes("different") || outcomes.includes("unsure")) return "ambiguous";
    for (const other of others.filter((_, place) => outcomes[place] === undefined)) {
      questions.set(eitherWay(keep.id, other.id), orient(keep, other));
    }
    return held.has(keep) || outcomes.some((outcome) => outcome !== "same") ? "unverified" : undefined;
  }

  const place = (node: Node): number => Number(rank.get(node));
  for (const drop of rank.keys()) {
    if (survivors.has(drop.id) || pinned.has(drop.id)) continue;
    const alike = (sameAs.get(drop) ?? []).sort((a, b) => place(a) - place(b));
    const keep = alike.find((other) => place(other) < place(drop) && !survivors.has(other.id));
    if (!keep) continue;
    const others = alike.filter((other) => other !== keep);
    const reason = obstacle(keep, drop, others);
    if (reason) held.set(drop, reason);
    else {
      survivors.set(drop.id, keep.id);
      merges.push({ ...(byPair.get(keyOfPair({ keep, drop })) as NodeFinding), keep, drop });
    }
  }

  const rootOf = ({ id }: Node): string => survivors.get(id) ?? id;
  const kept = findings.flatMap((finding): KeptNodes[] => {
    const { keep, drop, outcome } = finding;
    if (rootOf(keep) === rootOf(drop)) return [];
    if (outcome === "different") return [{ ...finding, reason: "distinct" }];
    if (survivors.has(keep.id) || survivors.has(drop.id)) return [{ ...finding, reason: "merged_elsewhere" }];
    return [{ ...finding, reason: outcome === "same" ? (held.get(drop) ?? held.get(keep) ?? "ambiguous") : outcome }];
  });
  return { merges, kept, questions: [...questions.values()] };
}

function linksOf(pairs: NodePair[]): Map<Node, Node[]> {
  const links = new Map<Node, Node[]>();
  const link = (from: Node, to: Node): unknown => links.get(from)?.push(to) ?? links.set(from, [to]);
  for (const { keep, drop } of pairs) {
    link(keep, drop);
    link(drop, keep);
  }
  return links;
}

/** One order for all, as `orient` alone could go round in a circle: a name comes after its fuller ones, then by edges. */
function rankOf(sameAs: Map<Node, Node[]>): Map<Node, number> {
  const nodes = [...sameAs.keys()].sort((a, b) => b.spelling.letters.length - a.spelling.letters.length);
  const depths = new Map<Node, number>();
  const depthOf = (node: Node): number => Number(depths.get(node));
  for (const node of nodes) {
    const fuller = (sameAs.get(node) ?? []).filter((other) => isFuller(other.spelling, node.spelling));
    const depth = fuller.reduce((deepest, other) => Math.max(deepest, depthOf(other) + 1), 0);
    depths.set(node, depth);
  }
  nodes.sort((a, b) => depthOf(a) - depthOf(b) || byEdges(a, b));
  return new Map(nodes.map((node, place) => [node, place]));
}
