export type Field = "source" | "target" | keyof typeof SHARED;

/** One tool's names for the fields, the preferred first. Its names for the two nodes tell it from the others. */
export interface Dialect {
  names: Record<Field, string[]>;
  /** Where the nodes' names do not tell it: a record has one key of each of these lists. */
  marks?: string[][];
}

const SHARED = {
  id: ["id", "uuid"],
  relation: ["relation", "predicate", "relationship", "relation_type"],
  fact: ["fact", "description"],
  t_valid: ["t_valid", "valid_at", "valid_from", "valid_since", "valid_start", "effective_from"],
  t_invalid: [
    "t_invalid",
    "invalid_at",
    "valid_to",
    "valid_until",
    "valid_till",
    "valid_end",
    "effective_to",
    "effective_until",
  ],
  created_at: ["created_at"],
  embedding: ["embedding", "fact_embedding"],
  provenance: ["provenance", "episodes", "text_unit_ids"],
  attributes: ["attributes"],
  deleted_at: ["deleted_at"],
  merged_into: ["merged_into"],
  group: ["project", "group_id"],
};

export const FIELDS = ["source", "target", ...Object.keys(SHARED)] as Field[];

export const OURS: Dialect = { names: { ...SHARED, source: ["source"], target: ["target", "destination"] } };

const TRIPLES: Dialect = { names: { ...SHARED, source: ["subject"], target: ["object"] } };

const GRAPHITI: Dialect = {
  names: {
    ...SHARED,
    source: ["source_node_uuid"],
    target: ["target_node_uuid"],
    id: ["uuid", "uuid_", "id"],
    relation: ["name", ...SHARED.relation],
  },
};

export const MCP: Dialect = { names: { ...SHARED, source: ["from"], target: ["to"] } };

export const LIGHTRAG: Dialect = {
  names: {
    ...SHARED,
    source: ["src_id"],
    target: ["tgt_id"],
    id: ["__id__", "id"],
    fact: ["content", ...SHARED.fact],
    created_at: ["__created_at__", "created_at"],
    provenance: ["source_id"],
  },
};

const APOC: Dialect = {
  names: { ...SHARED, source: ["_start"], target: ["_end"], id: ["_id"], relation: ["_type"] },
};

/** To Neo4j each of Graphiti's facts is a `RELATES_TO`, under an id that it may give out again. */
const GRAPHITI_IN_APOC: Dialect = {
  names: { ...APOC.names, id: ["uuid"], relation: ["name", "_type"] },
  marks: [["uuid"], ["fact", "group_id", "episodes"]],
};

/** APOC comes first, since a relationship's properties may bear any other tool's names. */
export const DIALECTS = [GRAPHITI_IN_APOC, APOC, GRAPHITI, OURS, LIGHTRAG, TRIPLES, MCP];

/** A row with a sentence and no nodes. */
export const SENTENCES: Dialect = { names: { ...SHARED, source: [], target: [], fact: [] } };

/** Such a row under the names of Chroma's lists. */
export const CHROMA: Dialect = { names: { ...SENTENCES.names, id: ["ids"], embedding: ["embeddings"] } };

/** The names for the sentence of such a row, in ranks. Two names of one rank are a matter for the user. */
export const SENTENCE_NAMES: { names: string[]; beside?: string[] }[] = [
  { names: ["fact"] },
  { names: ["memory", "text", "content", "data", "observation"] },
  // Outside Chroma's and LangChain's rows, a `document` is more likely the name of a file.
  { names: ["document", "documents", "page_content"], beside: ["metadata", "metadatas", "ids"] },
];

/** Names that may hold the relation, or anything else. They also stay in `attributes`. */
export const LABELS = ["name", "label", "type", "_type"];

export const GRAPHML: Dialect = {
  names: {
    ...OURS.names,
    id: ["uuid", "id", "edge_id"],
    relation: [...SHARED.relation, ...LABELS],
    provenance: [...SHARED.provenance, "source_id"],
  },
};
