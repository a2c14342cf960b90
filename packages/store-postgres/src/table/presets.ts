import { InvalidInput } from "@compactor/contract";
import { isObject } from "@compactor/rules";
import type { TableDescription } from "./description.ts";

type Columns = TableDescription["columns"];

/** How one library, in one language, lays out its tables. */
interface Layout {
  defaultTable: string;
  /** A column by which the layout is told from the preset's others. */
  knownBy: string;
  /** What joins the parts of a namespace, where that is not the dot with which a preset's file writes them. */
  separator?: string;
  /** `sibling` names the table whose name is this one's with an ending. */
  describe(sibling: (ending: string) => string): Omit<TableDescription, "table">;
  /** The columns as 0.1.0 mapped them. The table's fingerprint is still made of these, so that stored runs open. */
  firstColumns?: Partial<Columns>;
}

interface Preset {
  /** The first that fits is used. */
  layouts: Layout[];
  /** What the user's file must give, and why. */
  required?: Record<string, string>;
}

const mem0Projects = [
  { column: "payload.agent_id", prefix: "agent:" },
  { column: "payload.run_id", prefix: "run:" },
];

/** mem0 for Python writes `created_at`, and mem0 for TypeScript `createdAt`. Both may write to one table. */
const mem0 = (defaultTable: string): Layout => ({
  defaultTable,
  knownBy: "payload",
  describe(sibling) {
    const entities = { table: sibling("_entities"), delete_empty: true, optional: true };
    return {
      columns: {
        id: "id",
        project: [{ column: "payload.user_id", prefix_if_ambiguous: "user:" }, ...mem0Projects],
        fact: "payload.data",
        embedding: "vector",
        t_invalid: { column: "payload.expiration_date", last_day: true },
        created_at: { column: "payload.created_at", or_key: "createdAt" },
        attributes: "payload",
        deleted_at: null,
      },
      // Readers can filter on any key of the payload.
      match_also: "all",
      bookkeeping: ["hash", "updated_at", "updatedAt", "text_lemmatized", "textLemmatized"].map(
        (key) => `payload.${key}`,
      ),
      references: [
        { ...entities, column: "payload.linked_memory_ids" },
        { ...entities, column: "payload.linkedMemoryIds", only_if: ["payload.createdAt", "payload.textLemmatized"] },
      ],
    };
  },
  firstColumns: { project: ["payload.user_id", ...mem0Projects], created_at: "payload.created_at" },
});

/** What LangGraph's two stores have in common. They name an item's namespace, and a vector's field, differently. */
function langGraphStore(
  vectors: string,
  namespace: string,
  field: string,
  time: string,
): Omit<TableDescription, "table"> {
  return {
    columns: {
      id: "key",
      project: namespace,
      fact: "value",
      embedding: {
        table: vectors,
        column: "embedding",
        on: { [namespace]: namespace, key: "key" },
        per: field,
        optional: true,
      },
      t_invalid: { column: "expires_at", lease: true },
      created_at: time,
      attributes: "value",
      deleted_at: null,
    },
    bookkeeping: ["created_at", "updated_at"].filter((name) => name !== time),
    // Programs ask for other keys by name.
    uuid_ids_only: true,
  };
}

const langGraphForPython: Layout = {
  defaultTable: "public.store",
  knownBy: "prefix",
  describe: (sibling) => ({
    ...langGraphStore(sibling("_vectors"), "prefix", "field_name", "updated_at"),
    // A read renews the lease by this much, so a survivor with fewer minutes could expire sooner than the other copy.
    match_also: ["ttl_minutes"],
  }),
  firstColumns: { t_invalid: { column: "expires_at", read_only: true } },
};

const langGraphForJavaScript: Layout = {
  defaultTable: "public.store",
  knownBy: "namespace_path",
  separator: ":",
  // Here a read that renews a lease also moves `updated_at`, which therefore does not say when a fact was recorded.
  describe: (sibling) => langGraphStore(sibling("_vectors"), "namespace_path", "field_path", "created_at"),
};

const presets: Record<string, Preset> = {
  mem0: { layouts: [mem0("public.mem0"), mem0("public.memories")] },
  langgraph: {
    layouts: [langGraphForPython, langGraphForJavaScript],
    required: { namespaces: 'the store also holds programs\' state, so name those of memories, as ["memories.*"]' },
  },
};

/** The user's file, laid over one layout of the preset that it names. */
export interface PresetLayout<Description = TableDescription> {
  preset: string;
  knownBy: string;
  description: Description;
  /** Stand in for the description's columns in the table's fingerprint. */
  firstColumns: Partial<Columns>;
}

/** The file overrides the preset key by key, and in `columns` field by field. The results are yet to be validated. */
export function layoutsOf({ preset: name, ...own }: Record<string, unknown>): PresetLayout<unknown>[] {
  const [, preset] = Object.entries(presets).find(([known]) => known === name) ?? [];
  if (!preset) throw new InvalidInput("preset", `must be one of ${Object.keys(presets).join(", ")}`);
  for (const [key, why] of Object.entries(preset.required ?? {})) {
    if (own[key] === undefined) throw new InvalidInput(key, `is required: ${why}`);
  }
  const ownColumns = isObject(own.columns) ? own.columns : {};
  return preset.layouts.map((layout) => ({
    preset: String(name),
    knownBy: layout.knownBy,
    description: overlay(layout, own, ownColumns),
    firstColumns: Object.fromEntries(
      Object.entries(layout.firstColumns ?? {}).filter(([field]) => !(field in ownColumns)),
    ),
  }));
}

function overlay(layout: Layout, own: Record<string, unknown>, ownColumns: Record<string, unknown>): unknown {
  const table = own.table ?? layout.defaultTable;
  const ready = layout.describe((ending) => String(table).replace(/"?$/, (quote) => ending + quote));
  const respell = (name: unknown): unknown =>
    typeof name === "string" ? name.replaceAll(".", layout.separator ?? ".") : name;
  return {
    ...ready,
    bookkeeping: ready.bookkeeping?.filter((name) => !Object.values(ownColumns).includes(name)),
    ...own,
    ...(Array.isArray(own.namespaces) && { namespaces: own.namespaces.map(respell) }),
    table,
    columns: isObject(own.columns) ? { ...ready.columns, ...own.columns } : (own.columns ?? ready.columns),
  };
}
