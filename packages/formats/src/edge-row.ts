import type { IncomingEdge, Instant } from "@compactor/contract";
import { LIGHTRAG, MCP } from "./dialects.ts";
import type { Entry, Fields } from "./entries.ts";
import { RowProblem } from "./errors.ts";
import { isObject } from "./json/tokens.ts";
import type { Layout } from "./layout.ts";
import { LIMITS } from "./limits.ts";
import type { Row } from "./rows.ts";
import type { Times } from "./times.ts";
import { isVector, readAttributes, readList, readName, readText, readVector, type Warn } from "./values.ts";
import type { Warnings } from "./warnings.ts";

/** Without the `Z`, which sorts after the point of a fraction, instants sort as text. */
const isBefore = (a: Instant, b: Instant): boolean => a.slice(0, -1) < b.slice(0, -1);

/** MCP memory files mark each line as an entity or a relation. */
const isMarker = ({ keys, values }: Fields, { dialect }: Layout, index: number): boolean =>
  dialect === MCP && values[index] === "relation" && /^_?type$/.test(keys[index] as string);

function otherFields(fields: Fields, layout: Layout): [string, unknown][] {
  return layout.others
    .filter((index) => fields.values[index] !== undefined && !isMarker(fields, layout, index))
    .map((index) => [attributeName(fields.keys[index] as string, layout), fields.values[index]]);
}

/** An `ID` that is not the row's own may be a customer's. Under that name the rules would take it for bookkeeping. */
const attributeName = (key: string, { isIdChosen }: Layout): string =>
  isIdChosen && /^_*(?:uu)?id$/i.test(key.trim()) ? `given_${key.trim()}` : key;

/** The layout for this one record, as its values settle what the keys left open. */
export const layoutByValues = (fields: Fields, layout: Layout): Layout => withLabel(fields, withVector(fields, layout));

/** Qdrant lists a point's vectors by name where it has several, or a sparse one too. */
const isNamedVectors = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && Object.values(value).every((part) => isVector(part) || (isObject(part) && "indices" in part));

/** A `vector` of numbers is the embedding. LightRAG's packed one repeats its matrix. Any other is an ordinary field. */
function withVector({ values }: Fields, layout: Layout): Layout {
  const { at, vector, dialect } = layout;
  if (vector === undefined) return layout;
  const isEmbedding = at.embedding === undefined && (isVector(values[vector]) || isNamedVectors(values[vector]));
  if (!isEmbedding && dialect !== LIGHTRAG) return layout;
  const others = layout.others.filter((index) => index !== vector);
  return { ...layout, others, at: isEmbedding ? { ...at, embedding: vector } : at };
}

function onlyDenseVector(value: unknown): unknown {
  if (!isNamedVectors(value)) return value;
  const dense = Object.values(value).filter(isVector);
  return dense.length === 1 ? dense[0] : null;
}

/** A record that lacks a relation takes it from its first label. */
function withLabel(fields: Fields, layout: Layout): Layout {
  const { at, labels, namesFact } = layout;
  if (labels.length === 0) return layout;
  const holdsText = (index = -1): boolean => typeof fields.values[index] === "string" && fields.values[index] !== "";
  if (fields.values[at.relation ?? -1] || (holdsText(at.fact) && (namesFact || at.relation !== undefined)))
    return layout;
  const relation = labels.find((index) => holdsText(index) && !isMarker(fields, layout, index));
  return relation === undefined ? layout : { ...layout, at: { ...at, relation } };
}

function warnOfUnread({ keys, values }: Fields, { at, others, labels }: Layout, warn: Warn): void {
  const holdsWords = (index: number): boolean => typeof values[index] === "string" && /\p{L}{2}/u.test(values[index]);
  const unread = others
    .filter((index) => !labels.includes(index) && holdsWords(index))
    .map((index) => keys[index] as string);
  // An id alone may update other fields of a stored edge.
  if (at.relation === undefined && (at.id === undefined || others.length > 0)) warn("no_statement", unread);
  else if (unread.length > 0) warn("no_fact", unread);
}

/** A sentence needs no nodes, and an observation no target. */
const lacksNode = ({ source, relation, target, fact }: IncomingEdge): boolean =>
  target === "" ? Boolean(relation) || !fact : source === "";

function readEdge(fields: Fields, layout: Layout, foundIn: string | undefined, times: Times, warn: Warn): IncomingEdge {
  const { values } = fields;
  const { at } = layout;
  const edge: IncomingEdge = {
    source: at.source === undefined ? "" : readText(values[at.source], "source"),
    target: at.target === undefined ? "" : readText(values[at.target], "target"),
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
  if (at.embedding !== undefined) edge.embedding = readVector(onlyDenseVector(values[at.embedding]), warn);

  const others = layout.others.length > 0 ? otherFields(fields, layout) : [];
  // By its last word the rules take it for an owner, so neither nodes nor ids are shared across lists.
  if (foundIn !== undefined) others.push(["list_id", foundIn]);
  if (at.attributes !== undefined || others.length > 0) {
    edge.attributes = readAttributes(at.attributes === undefined ? null : values[at.attributes], others, warn);
  }
  if (at.target !== undefined && lacksNode(edge)) warn("empty_node");
  if (edge.deleted_at) warn("stored_as_deleted");
  if (edge.t_valid && edge.t_invalid && isBefore(edge.t_invalid, edge.t_valid)) warn("ends_before_start");
  if (at.fact === undefined) warnOfUnread(fields, layout, warn);
  return edge;
}

export function toRow(entry: Entry, fields: Fields, layout: Layout, times: Times, warnings: Warnings): Row {
  const { line, foundIn, mustStay } = entry;
  try {
    const { group: at } = layout.at;
    const group = at === undefined ? null : readName(fields.values[at], "project", LIMITS.projectLength);
    const edge = readEdge(fields, layout, foundIn, times, (code, keys) => warnings.add(code, line, group, keys));
    return mustStay ? { line, group, edge, mustStay } : { line, group, edge };
  } catch (error) {
    if (error instanceof RowProblem) return { line, problem: error.message };
    throw error;
  }
}
