import type { Edge, Instant } from "@compactor/contract";
import { summaryFields, timeJson } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import { TOO_DEEP } from "../table/nesting.ts";
import type { Row } from "../table/row.ts";

/** An edge as its table holds it. Other programs write there, so the values may not fit `Edge`. */
export interface StoredEdge extends Omit<Edge, "embedding" | "provenance" | "attributes"> {
  embedding: unknown[] | null;
  provenance: unknown[] | null;
  attributes: unknown;
  deleted_at: Instant | null;
}

/** The SQL that builds a `StoredEdge` from a row. */
export function edgeJson(e: Row, deletedAt: SQL = e.time("deleted_at")): SQL {
  const attributes = sql`case when ${e.hasTooDeepAttributes} then json_build_object('not_shown', ${TOO_DEEP}::text)
    else ${e.raw("attributes")}::json end`;
  return sql`json_build_object(
    ${summaryFields(e.id, e.contentFields, [e.time("t_valid"), e.time("t_invalid"), e.time("created_at")])},
    'embedding', ${e.raw("embedding")}::real[], 'provenance', ${e.raw("provenance")}::text[],
    'attributes', ${attributes}, 'deleted_at', ${timeJson(deletedAt)}, 'merged_into', ${e.text("merged_into")})`;
}

export function toEdge(stored: StoredEdge): Edge {
  const { embedding, provenance, attributes } = stored;
  const isObject = typeof attributes === "object" && !Array.isArray(attributes);
  return {
    ...stored,
    embedding: embedding?.every((value) => typeof value === "number") ? embedding : null,
    provenance: provenance?.filter((item) => typeof item === "string") ?? [],
    attributes: isObject ? ((attributes ?? {}) as Edge["attributes"]) : { value: attributes },
  };
}
