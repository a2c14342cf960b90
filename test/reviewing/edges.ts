/** Two edges with the given cosine, and unlike those on any other axis. The first is the older. */
export function pair(axis, cosine, older, newer) {
  const along = (share) =>
    Array(12)
      .fill(0)
      .with(2 * axis, share)
      .with(2 * axis + 1, Math.sqrt(1 - share ** 2));
  return [
    { ...older, embedding: along(1) },
    { ...newer, embedding: along(cosine) },
  ];
}

const [cat, fuller] = pair(0, 0.99, { id: "cat", fact: "Bo owns a cat." }, { id: "has-cat", fact: "Bo has a cat." });

/** `copy` merges into `cat`, which merges into `has-cat`. */
export const CHAIN = [{ ...cat, id: "copy" }, cat, fuller];

export const MIXED = [
  ...CHAIN,
  ...pair(
    1,
    0.97,
    { id: "tomato", source: "tomato", fact: "Tomato is in a BLT." },
    { id: "lettuce", source: "lettuce", fact: "Lettuce is in a BLT." },
  ),
  ...pair(2, 0.92, { id: "sings", fact: "Cy sings in Graz." }, { id: "singer", fact: "In Graz, Cy sings." }),
  { id: "user-1", attributes: { user_id: "r1", updated_at: "2025-01-01" } },
  { id: "user-2", attributes: { user_id: "r2", updated_at: "2025-02-01" } },
  { id: "ended", fact: "Gone.", t_invalid: -90 },
];
