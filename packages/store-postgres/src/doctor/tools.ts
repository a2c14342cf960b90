// Memory tools whose tables are known on sight.
import type { Problem } from "@compactor/store";
import type { Mapping } from "../table/mapping.ts";
import type { Shape } from "../table/shape.ts";

const has = ({ columns }: Shape, names: string): boolean =>
  names.split(" ").every((name) => columns.some((column) => column.name === name));

const isMem0s = (shape: Shape): boolean => shape.columns.length === 3 && has(shape, "id vector payload");
const isMem0Entities = (shape: Shape): boolean => isMem0s(shape) && /_entities"?$/.test(shape.storage.name);

/** The line that describes this table, if a preset does. `namespaces` is empty, which no start accepts. */
export function presetFor(shape: Shape): { preset: string; table: string; namespaces?: string[] } | undefined {
  const table = shape.name;
  if (isMem0s(shape) && !isMem0Entities(shape)) return { preset: "mem0", table };
  const isLangGraphs = ["prefix ttl_minutes", "namespace_path"].some((own) =>
    has(shape, `${own} key value updated_at expires_at`),
  );
  return isLangGraphs ? { preset: "langgraph", table, namespaces: [] } : undefined;
}

/** LangGraph for JavaScript has a trigger that only sets `updated_at`, which its preset takes for bookkeeping. */
export const isKnownTrigger = (preset: string | undefined, name: string): boolean =>
  preset === "langgraph" && name === "update_store_updated_at";

/** Honcho's reconciler erases the documents whose `deleted_at` is set. */
export const erasesSoftDeletes = (shape: Shape): boolean => has(shape, "observer observed deleted_at sync_state");

/** What a run would do to the tool that owns this table, beyond what the catalog shows. */
export function* harmsTo(shape: Shape, mapped: Partial<Mapping["mapped"]> = {}): Generator<Problem> {
  const { name } = shape.storage;
  if (/\."?lightrag_/i.test(name)) {
    yield {
      what: `${name} is only one of LightRAG's copies of its data, and a run would leave the graph and the others as they are`,
      fix: "merge through LightRAG's own API",
    };
  }
  if (
    isMem0Entities(shape) ||
    has(shape, "prefix key field_name embedding") ||
    has(shape, "namespace_path key field_path embedding")
  ) {
    yield {
      what: `${name} is only an index to the memories of ${isMem0s(shape) ? "mem0" : "LangGraph"}`,
      fix: `describe ${name.replace(/_(entities|vectors)("?)$/, "$2")}, whose preset keeps this table in step`,
    };
  }
  if (erasesSoftDeletes(shape) && mapped.deleted_at) {
    yield {
      what: `Honcho erases the rows in which "${mapped.deleted_at.name}" is set, and undo could then not bring a merged one back`,
      fix: 'set "deleted_at": null, so that merged rows wait in the ledger',
    };
  }
}
