import type { Run } from "@compactor/client";
import { count, number, shorten } from "./text.ts";

const FIELDS_NAMED = 8;

function inOrder(counts: Record<string, number> = {}): string {
  const fields = Object.entries(counts).sort(([, a], [, b]) => b - a);
  const named = fields.slice(0, FIELDS_NAMED).map(([name, n]) => `${JSON.stringify(shorten(name, 60))} (${number(n)})`);
  const rest = fields.length - named.length;
  return [...named, ...(rest > 0 ? [count(rest, "other field")] : [])].join(", ");
}

/** What the edges' other fields did in a run, and the flags that change it. */
export function describeFields({ kind, details }: Run): string[] {
  if (kind !== "compact") return [];
  const kept = inOrder(details.kept_by_field);
  const differing = inOrder(details.differing_fields);
  return [
    kept && `Edges kept apart by a field: ${kept}. --ignore-fields NAME lets them merge.`,
    differing && `Merges whose edges differ in a field: ${differing}. --match-also NAME keeps them apart.`,
  ].filter(Boolean);
}
