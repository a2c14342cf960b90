import { invalidSetting } from "@compactor/runtime";
import { type SQL, sql } from "drizzle-orm";
import type { Tx } from "../connection.ts";
import { type Column, findRelation, readColumns, readDeleteHazards } from "./catalog.ts";
import { builtInTable, type Field, fields, fingerprintOf, type TableDescription } from "./description.ts";

/** A description that has been checked against the catalog. Every query on edges is built from one. */
export interface EdgeTable {
  name: string;
  sql: SQL;
  fingerprint: string;
  isBuiltIn: boolean;
  /** Every column, mapped or not. */
  columns: Column[];
  mapped: Partial<Record<Field, Column>> & { id: Column };
  matchAlso: Column[];
  /** Why rows must not be deleted; empty if they may. */
  deleteHazards: string[];
}

export const textTypes = ["text", "varchar", "bpchar", "citext", "name", "enum"];
export const integerTypes = ["int2", "int4", "int8"];
const keyTypes = [...textTypes, "uuid", ...integerTypes];
const timeTypes = ["timestamptz", "timestamp"];

const allowedTypes: Record<Field, string[]> = {
  id: keyTypes,
  project: keyTypes,
  source: keyTypes,
  target: keyTypes,
  relation: keyTypes,
  fact: textTypes,
  embedding: ["vector", "halfvec", "_float4", "_float8"],
  t_valid: [...timeTypes, "date"],
  t_invalid: [...timeTypes, "date"],
  created_at: [...timeTypes, "date"],
  provenance: ["_text", "_varchar", "_uuid"],
  attributes: ["jsonb", "json"],
  deleted_at: timeTypes,
  merged_into: keyTypes,
};

/** Throws a `Failure` that lists what is wrong with the description. */
export async function openEdgeTable(tx: Tx, description: TableDescription): Promise<EdgeTable> {
  const relation = await findRelation(tx, description.table);
  if (!relation) throw invalidSetting("EDGE_TABLE", `names ${description.table}, which is no table or view here`);
  const columns = await readColumns(tx, relation);
  const problems: string[] = [];
  const find = (name: string, role: string): Column[] => {
    const found = columns.filter((column) => column.name === name);
    if (found.length === 0) problems.push(`there is no column "${name}" (for ${role})`);
    return found;
  };

  const mapped: Partial<Record<Field, Column>> = {};
  for (const field of fields) {
    const name = description.columns[field];
    const [column] = name ? find(name, field) : [];
    if (column && !allowedTypes[field].includes(column.baseType)) {
      problems.push(`"${column.name}" is ${column.type}, which cannot serve as ${field}`);
    }
    mapped[field] = column;
  }
  const matchAlso = (description.match_also ?? []).flatMap((name) => find(name, "match_also"));
  if (!mapped.id || problems.length > 0) {
    throw invalidSetting("EDGE_TABLE", `does not fit ${relation.name}: ${problems.join("; ")}`);
  }
  return {
    name: relation.name,
    sql: sql.raw(relation.name),
    fingerprint: fingerprintOf(relation.name, description),
    isBuiltIn: description === builtInTable,
    columns,
    mapped: { ...mapped, id: mapped.id },
    matchAlso,
    deleteHazards: description.allow_cascade ? [] : await readDeleteHazards(tx, relation),
  };
}
