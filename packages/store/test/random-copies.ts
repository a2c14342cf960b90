import fc from "fast-check";

const LASTING = "Ada works at Acme.";
const RELATIVE = "Ada had a migraine today.";
const DAYS = ["2025-03-02", "2025-06-15", "2025-06-16", "2025-09-30"];

/** Some end as a bookkeeping name does. No two differ only in case or separators. */
const names = fc.sample(
  fc
    .tuple(fc.stringMatching(/^[b-h][a-z]{3,7}$/), fc.constantFrom("", "_id", "_time", "Hash", "_weight", "AtMs"))
    .map((parts) => parts.join("")),
  { seed: 24, numRuns: 12, unbiased: true },
);
const valuesOf = (name) =>
  [
    [1, 2],
    ["x", "y"],
    [true, false],
  ][names.indexOf(name) % 3];

function copies(seed, hasStarts) {
  const fields = names.slice(3 * seed, 3 * seed + 3);
  const copy = fc.record({
    fact: fc.constantFrom(LASTING, RELATIVE, "Ada visited the clinic.", "Ada besuchte die Klinik."),
    day: fc.constantFrom(...DAYS),
    isDated: hasStarts ? fc.boolean() : fc.constant(false),
    attributes: fc.oneof(
      fc.constant({}),
      fc.constantFrom(...fields.flatMap((name) => valuesOf(name).map((value) => ({ [name]: value })))),
    ),
  });
  return fc.sample(copy, { seed, numRuns: 90, unbiased: true }).map(({ day, isDated, ...edge }, place) => ({
    ...edge,
    id: `e${100 + place}`,
    created_at: `${day}T12:${10 + (place >> 1)}:0${place % 2}Z`,
    ...(isDated && { t_valid: `${day}T09:00:00Z` }),
  }));
}

/** Copies of a few sentences, with fields of random names, and dates. Half suit a store that holds no starts. */
export const randomCopies = [0, 1, 2, 3].map((seed) => ({ seed, edges: copies(seed, seed % 2 === 1) }));

/** What an edge says that no merge may lose: its words, its fields, and the day of an event. */
export function claimsOf({ fact, attributes, t_valid, created_at }) {
  const claim = JSON.stringify([fact, attributes]);
  const day = fact === LASTING ? undefined : (t_valid ?? (fact === RELATIVE ? created_at : undefined))?.slice(0, 10);
  return day ? [claim, `${claim} on ${day}`] : [claim];
}
