import Type, { type Static } from "typebox";
import { OrNull, Time } from "./primitives.ts";

const statement = {
  source: Type.String(),
  relation: Type.String(),
  target: Type.String(),
  fact: Type.String(),
  t_valid: OrNull(Time({ description: "When the fact began to be true." })),
  t_invalid: OrNull(Time({ description: "When it stopped; null while it is still true." })),
};

const Statement = Type.Object(statement);
/** What an edge says. */
export type Statement = Static<typeof Statement>;

export const EdgeSummary = Type.Object(
  { id: Type.String(), ...statement, created_at: OrNull(Time({ description: "When it was recorded." })) },
  { title: "EdgeSummary" },
);
export type EdgeSummary = Static<typeof EdgeSummary>;

export const Edge = Type.Object(
  {
    ...EdgeSummary.properties,
    embedding: OrNull(Type.Array(Type.Number())),
    provenance: Type.Array(Type.String(), { description: "The episodes or documents that it came from." }),
    attributes: Type.Record(Type.String(), Type.Unknown(), {
      description: "Any others. All but bookkeeping, such as `updated_at`, must agree for a merge.",
    }),
    deleted_at: OrNull(Time({ description: "Set by a soft delete; an edge without it is live." })),
    merged_into: OrNull(Type.String({ description: "The edge that took this one in." })),
  },
  { title: "Edge" },
);
export type Edge = Static<typeof Edge>;

export const ResolvedEdge = Type.Object(
  {
    ...Edge.properties,
    resolved_id: OrNull(Type.String({ description: "The live edge that this one finally merged into, if any." })),
  },
  { title: "ResolvedEdge" },
);
export type ResolvedEdge = Static<typeof ResolvedEdge>;

export const IncomingEdge = Type.Object(
  { ...Type.Partial(Edge).properties, source: statement.source, target: statement.target },
  {
    title: "IncomingEdge",
    description: "An edge on its way in. A field that is absent keeps its stored value, or takes its default.",
  },
);
export type IncomingEdge = Static<typeof IncomingEdge>;
