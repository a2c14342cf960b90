import fc from "fast-check";
import { daysFromNow } from "../support/edges.ts";

export const mostly = (usual, ...rare) => fc.constantFrom(...Array(2 * rare.length + 1).fill(usual), ...rare);

export const meaningOf = (edge) => edge.fact.split(" ")[0];
/** An edge with a relation says more than one without. */
export function judge(keep, drop) {
  if (meaningOf(keep) !== meaningOf(drop)) return "distinct";
  return drop.relation && !keep.relation ? "reverse" : "duplicate";
}

const days = [-400, -31, -29, -3, 3, 50, 400].map(daysFromNow);
const justLater = days[3].replace("Z", "001Z");
const dated = fc.constantFrom(justLater, "0100-01-01T00:00:00Z", "9999-12-31T23:59:59.999999Z", ...days);
const time = fc.oneof(dated, mostly(null, "1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z"));
const angle = fc.integer({ min: 0, max: 9 }).map((step) => [Math.cos(step ** 1.3 / 9), Math.sin(step ** 1.3 / 9)]);

/** Each is a few values of one field, some of them equal but for their spelling. */
const owners = [
  [{ user_id: "ada" }, { "User-ID": "ada" }, { user_id: "bob" }],
  [{}, { user_id: "" }, { user_id: null }, { user_id: "ada" }],
  [{ agent: 7 }, { agent: "7" }],
  [{ groups: ["x"] }, { groups: ["x", "y"] }],
  [{ metadata: { tenant: "x" } }, { metadata: { tenant: "y" } }],
];
const states = [
  [{ valid: true }, { is_valid: true }, { valid: false }],
  [{}, { status: "retracted" }],
  [{ archived_at: null }, { archived_at: "2025-01-01" }, { archived_at: "2025-02-02" }],
  [{ type: "plan" }, { type: "fact" }],
  [{}],
];
const further = fc.constantFrom(
  {},
  { weight: 1.5, tags: [] },
  { updated_at: "today" },
  { metadata: { hash: "h" } },
  { updatedAt: "yesterday", origin: {} },
  { weight: 2, origin: { locale: { name: "de" } } },
);

const edgeWith = (owner, state) =>
  fc.record({
    id: fc.string({ unit: fc.constantFrom(..."aB1 _'\"\\,{é艾😀"), minLength: 1, maxLength: 4 }),
    fact: fc.constantFrom(
      "",
      ...["p", "p", "Likes", "Today"].flatMap((meaning) => ["so", "So", "so "].map((way) => `${meaning} ${way}`)),
    ),
    relation: fc.constantFrom("IS", "IS", ""),
    t_valid: time,
    t_invalid: time,
    created_at: fc.constantFrom(justLater, ...days.slice(0, 4)),
    provenance: fc.array(fc.constantFrom("x", "y", "z", "NULL", '"', "a,b", ""), { maxLength: 3 }),
    embedding: fc.oneof(angle, angle, angle, fc.constantFrom(null, [], [0, 0], [1, 0, 0])),
    attributes: fc
      .tuple(mostly(...owner), mostly(...state), further)
      .map((parts) => Object.assign({}, ...parts.reverse())),
    deleted_at: fc.oneof({ arbitrary: fc.constant(null), weight: 15 }, { arbitrary: fc.constant(days[2]), weight: 1 }),
  });
const graph = fc
  .tuple(fc.constantFrom(...owners), fc.constantFrom(...states))
  .chain((fields) =>
    fc.uniqueArray(edgeWith(...fields), { selector: ({ id }) => id, minLength: 10, maxLength: 60, size: "max" }),
  );

/**
 * The edges of several graphs, for one project: a run costs far more than an edge. Each graph has a `source` and a
 * plane of vectors to itself, so none bears on another.
 */
export function randomGraphs(count, seed) {
  const zeros = (planes) => Array(2 * planes).fill(0);
  return fc.sample(graph, { seed, numRuns: count, unbiased: true }).flatMap((edges, number) =>
    edges.map(({ id, embedding, ...edge }, place) => ({
      ...edge,
      id: `${number}:${id}`,
      source: `graph ${number}`,
      target: ["Acme", "acme", "acme", "globex", "acme", "acme", "acme"][place % 7],
      embedding: embedding?.length ? [...zeros(number), ...embedding, ...zeros(count - number - 1)] : embedding,
    })),
  );
}
