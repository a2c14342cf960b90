import type { Instant } from "@compactor/contract";
import type { Decisions } from "./decisions.ts";
import type { Dates, Edge, Pair, Period } from "./edge.ts";
import { indexBy } from "./keys.ts";
import type { Policy } from "./policy.ts";
import { beginningOf, compareInstants, endsBefore, isBefore } from "./time.ts";

export function startsBefore({ t_valid }: Period, end: Instant): boolean {
  return t_valid === null || isBefore(t_valid, end);
}

/** A copy that began later than the newer fact says that the old one is true again. */
export function copyBeganBefore(copy: Dates, end: Instant): boolean {
  const began = beginningOf(copy);
  return began !== null && isBefore(began, end);
}

/** A column of whole seconds rounds an end up, and every run would make it again. */
const outlasts = ({ t_invalid }: Period, end: Instant): boolean =>
  endsBefore(end, t_invalid) && !(Date.parse(String(t_invalid)) - Date.parse(end) < 1000);

/**
 * The ends that people decided on and that are still to be made: at most one for an edge, the earliest first, so that
 * an edge ends another before it is ended itself. `decided` holds the decisions' own edges; `copies` those of the
 * same words as a superseded one, itself included, that may still change. `wordsOf` is equal for copies.
 */
export function decidedEnds(
  decisions: Decisions,
  decided: Map<string, Edge>,
  copies: Edge[],
  { fields }: Policy,
  wordsOf: (edge: Edge) => string,
): Pair[] {
  const byWords = indexBy(copies, (copy) => [wordsOf(copy)]);
  const ends = decisions.supersessions.flatMap((decision) => {
    const keep = decided.get(decision.keep.id);
    const named = decided.get(decision.drop.id);
    if (!keep?.live || keep.hash !== decision.keep.hash || named?.hash !== decision.drop.hash) return [];
    const end = beginningOf(keep);
    if (end === null || !startsBefore(named, end) || fields.isRetired(keep.traits)) return [];
    // A copy that was recorded after the decision may say that the fact is true again.
    const isCopy = (edge: Edge): boolean =>
      wordsOf(named) !== wordsOf(keep) &&
      copyBeganBefore(edge, end) &&
      (edge.hash === named.hash || !decisions.keepApart(named, edge)) &&
      fields.agree(edge.traits, named.traits) &&
      !(edge.created_at && isBefore(decision.decided_at, edge.created_at)) &&
      (decisions.on(keep, edge)?.verdict ?? "supersedes") === "supersedes";
    return (byWords.get(wordsOf(named)) ?? [])
      .filter((edge) => (edge.id === named.id || isCopy(edge)) && startsBefore(edge, end) && outlasts(edge, end))
      .filter((edge) => !decisions.closesRing(keep, edge))
      .map((drop) => ({ keep, drop, end, decided_by: "person" as const }));
  });
  const seen = new Set<string>();
  return ends
    .sort((a, b) => compareInstants(a.end, b.end))
    .filter(({ drop }) => !seen.has(drop.id) && seen.add(drop.id));
}
