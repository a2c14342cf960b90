import type { IncomingEdge, Instant } from "@compactor/contract";
import { explainNoNodes, type Layout } from "./columns.ts";
import { MCP } from "./dialects.ts";
import type { Fields } from "./entries.ts";
import { RowProblem } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import type { Row } from "./rows.ts";
import type { Times } from "./times.ts";
import { readAttributes, readList, readName, readText, readVector, type Warn } from "./values.ts";
import type { Warnings } from "./warnings.ts";

/** Without the `Z`, which sorts after the point of a fraction, instants sort as text. */
const isBefore = (a: Instant, b: Instant): boolean => a.slice(0, -1) < b.slice(0, -1);

function otherFields({ keys, values }: Fields, { others, dialect }: Layout): [string, unknown][] {
  const pairs = others.map((index): [string, unknown] => [keys[index] as string, values[index]]);
  const isMarker = (key: string, value: unknown): boolean => dialect === MCP && key === "type" && value === "relation";
  return pairs.filter(([key, value]) => value !== undefined && !isMarker(key, value));
}

function readEdge(fields: Fields, layout: Layout, times: Times, warn: Warn): IncomingEdge {
  const { values } = fields;
  const { at } = layout;
  const edge: IncomingEdge = {
    source: readText(values[at.source as number], "source"),
    target: readText(values[at.target as number], "target"),
  };
  const id = at.id === undefined ? null : readName(values[at.id], "id", LIMITS.idLength);
  if (id !== null) edge.id = id;
  if (at.relation !== undefined) edge.relation = readText(values[at.relation] ?? "", "relation");
  if (at.fact !== undefined) edge.fact = readText(values[at.fact] ?? "", "fact");
  if (at.t_valid !== undefined) edge.t_valid = times.read(values[at.t_valid], "t_valid");
  if (at.t_invalid !== undefined) edge.t_invalid = times.read(values[at.t_invalid], "t_invalid");
  const created = at.created_at === undefined ? null : times.read(values[at.created_at], "created_at");
  if (created !== null) edge.created_at = created;
  if (at.deleted_at !== undefined) edge.deleted_at = times.read(values[at.deleted_at], "deleted_at");
  if (at.merged_into !== undefined) edge.merged_into = readName(values[at.merged_into], "merged_into", LIMITS.idLength);
  if (at.provenance !== undefined) edge.provenance = readList(values[at.provenance]);
  if (at.embedding !== undefined) edge.embedding = readVector(values[at.embedding], warn);

  const others = layout.others.length > 0 ? otherFields(fields, layout) : [];
  if (at.attributes !== undefined || others.length > 0) {
    edge.attributes = readAttributes(at.attributes === undefined ? null : values[at.attributes], others, warn);
  }
  if (edge.source === "" || edge.target === "") warn("empty_node");
  if (edge.t_valid && edge.t_invalid && isBefore(edge.t_invalid, edge.t_valid)) warn("ends_before_start");
  if (others.length > 0 && at.relation === undefined && at.fact === undefined) warn("no_statement");
  return edge;
}

export function toRow(line: number, fields: Fields, layout: Layout | null, times: Times, warnings: Warnings): Row {
  if (!layout) return { line, problem: explainNoNodes(fields.keys) };
  try {
    const { group: at } = layout.at;
    const group = at === undefined ? null : readName(fields.values[at], "project", LIMITS.projectLength);
    return { line, group, edge: readEdge(fields, layout, times, (code) => warnings.add(code, line)) };
  } catch (error) {
    if (error instanceof RowProblem) return { line, problem: error.message };
    throw error;
  }
}
