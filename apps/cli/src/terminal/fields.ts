import type { Run } from "@compactor/client";
import { count, number, shorten } from "./text.ts";

const FIELDS_NAMED = 8;

function inOrder(counts: Record<string, number> = {}): string {
  const fields = Object.entries(counts).sort(([, a], [, b]) => b - a);
  const named = fields.slice(0, FIELDS_NAMED).map(([name, n]) => `${JSON.stringify(shorten(name, 60))} (${number(n)})`);
  const rest = fields.length - named.length;
  return [...named, ...(rest > 0 ? [count(rest, "other field")] : [])].join(", ");
}

/** The fields in which merged edges differ. The run's warnings name those that kept edges apart. */
export function describeFields({ kind, details }: Run): string[] {
  const differing = kind === "compact" && inOrder(details.differing_fields);
  return differing ? [`Merges whose edges differ in a field: ${differing}. --match-also NAME keeps them apart.`] : [];
}
