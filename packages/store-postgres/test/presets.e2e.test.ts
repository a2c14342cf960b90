import { randomUUID } from "node:crypto";
import { startOn } from "../../../test/own-table/tables.ts";
import { insertRows, langGraphTables, mem0Tables, mem0Words, uuidOf } from "../../../test/presets/tables.ts";
import { hasPgvector } from "../../../test/support/stack.ts";
import { describeStore } from "../../store/test/conformance.ts";

const common = {
  missing: hasPgvector() ? undefined : "pgvector is not installed",
  idOf: (project, id) => project.slice(0, 8) + uuidOf(`....${id.slice(-12)}`).slice(8),
};

const asVector = (numbers) => (numbers?.length > 0 ? JSON.stringify(numbers) : null);
const factsIn = async (rows) => Object.fromEntries(await rows.values());

/** Neither library has more than a sentence, its end and other fields, all of which must agree. */
function beyondSentences({ edges, input = {}, expect = {} }) {
  const unknown = ["source", "relation", "target", "t_valid", "deleted_at"].find((name) =>
    edges.some((e) => name in e),
  );
  if (unknown) return `a memory has no ${unknown}`;
  if (edges.some(({ fact }) => fact === "")) return "a memory is its sentence";
  if (input.scope === "same_nodes") return "memories have no nodes";
  if (Object.values(expect.fields ?? {}).some((fields) => fields.provenance)) return "a memory has no provenance";
  const fieldsOf = (id) => JSON.stringify(edges.find((edge) => edge.id === id).attributes ?? {});
  const differ = Object.entries(expect.merged ?? {}).some(([drop, keep]) => fieldsOf(drop) !== fieldsOf(keep));
  return differ ? "every other field must agree" : undefined;
}

describeStore({
  name: "mem0",
  ...common,
  cannotExpress: (example) =>
    example.edges.some(({ t_invalid }) => t_invalid % 1) ? "a memory ends with a whole day" : beyondSentences(example),
  async open(options) {
    const service = await startOn(mem0Tables(), { preset: "mem0" }, options);
    const { sql } = service;
    const of = (project) => sql`payload ->> 'user_id' = ${project}`;
    const lastDay = (end) => end && new Date(Date.parse(end) - 1).toISOString().slice(0, 10);
    const payloadOf = ({ fact, t_invalid }) => ({
      ...(fact !== undefined && mem0Words(fact)),
      expiration_date: lastDay(t_invalid),
    });
    const entityOf = (project, edges) => ({
      id: randomUUID(),
      payload: { user_id: project, data: "Ada", linked_memory_ids: edges.map(({ id }) => id) },
    });
    const entities = new Set();
    return {
      service,
      async insert(project, edges) {
        const rows = edges.map(({ id, embedding, created_at, attributes: { user_id, ...others }, ...edge }) => ({
          id,
          vector: asVector(embedding),
          payload: { agent_id: user_id, ...others, user_id: project, created_at, ...payloadOf(edge) },
        }));
        await insertRows(sql, "mem0", rows);
        // One names all of the first memories, and one only the oldest.
        const named = entities.has(project) ? [] : [edges, edges.slice(0, 1)].map((some) => entityOf(project, some));
        entities.add(project);
        await insertRows(sql, "mem0_entities", named);
      },
      edit: async (project, id, fields) =>
        (
          await sql`update mem0 set payload = payload || ${sql.json(payloadOf(fields))} where ${of(project)} and id = ${id}`
        ).count > 0,
      erase: (project, id) => sql`delete from mem0 where ${of(project)} and id = ${id}`,
      liveFacts: (project) => factsIn(sql`select id, payload ->> 'data' from mem0 where ${of(project)}`),
      dump: async (project) => [
        ...(await sql`select t::text from (table mem0 union all table mem0_entities) t where ${of(project)} order by id`),
      ],
    };
  },
});

describeStore({
  name: "LangGraph",
  ...common,
  sentenceIn: (fact) => JSON.parse(fact).content,
  cannotExpress(example) {
    const { edges, input = {}, expect = {} } = example;
    const hasVector = (id) => edges.find((edge) => edge.id === id).embedding?.length > 0;
    const inheritsVector = Object.entries(expect.merged ?? {}).some(
      ([drop, keep]) => hasVector(drop) > hasVector(keep),
    );
    if (edges.some(({ t_invalid }) => t_invalid !== undefined)) return "an item has a lease, and no end";
    if (inheritsVector) return "a survivor must have its own vector";
    return input.fold_text ? "a value never folds" : beyondSentences(example);
  },
  async open(options) {
    const service = await startOn(langGraphTables, { preset: "langgraph", namespaces: ["*"] }, options);
    const { sql } = service;
    return {
      service,
      async insert(prefix, edges) {
        const items = edges.map(({ id, fact, attributes, created_at }) => ({
          ...{ prefix, key: id, value: { ...attributes, content: fact } },
          ...{ created_at, updated_at: created_at },
        }));
        await insertRows(sql, "store", items);
        const vectors = edges.map(({ id, embedding }) => ({
          ...{ prefix, key: id, field_name: "content" },
          embedding: asVector(embedding),
        }));
        await insertRows(
          sql,
          "store_vectors",
          vectors.filter(({ embedding }) => embedding),
        );
      },
      async edit(prefix, key, { fact }) {
        const change = sql`value = value || ${sql.json({ content: fact })}`;
        return (await sql`update store set ${change} where prefix = ${prefix} and key = ${key}`).count > 0;
      },
      erase: (prefix, key) => sql`delete from store where prefix = ${prefix} and key = ${key}`,
      liveFacts: (prefix) => factsIn(sql`select key, value ->> 'content' from store where prefix = ${prefix}`),
      dump: async (prefix) => [
        ...(await sql`select s::text as item, v::text as vector from store s left join store_vectors v using (prefix, key)
          where prefix = ${prefix} order by key`),
      ],
    };
  },
});
