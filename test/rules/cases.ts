import { withDefaults } from "../support/edges.ts";
import cases from "./cases.json" with { type: "json" };
import deeper from "./deeper.json" with { type: "json" };
import fields from "./fields.json" with { type: "json" };
import nothingLost from "./nothing-lost.json" with { type: "json" };

/**
 * Small graphs with their right outcome. `verdicts` lists `[keep, drop, verdict]`; in `expect`, `merged` maps each
 * merged edge to its survivor, `gone` lists the erased, and `fields` holds what survivors must have.
 */
export const ruleCases = cases;

/** Those, the cases of other fields, which an edge gives as `attributes`, of the deeper merges, and of events and dates. */
export const allCases = [...cases, ...fields, ...deeper, ...nothingLost];

export function judgeOf({ edges, verdicts = [] }) {
  const facts = Object.fromEntries(withDefaults(edges).map(({ id, fact }) => [id, fact]));
  return (keep, drop) =>
    verdicts.find(([kept, dropped]) => facts[kept] === keep.fact && facts[dropped] === drop.fact)?.[2] ?? "distinct";
}
