import { runSql } from "../../../test/own-table/tables.ts";
import { allCases } from "../../../test/rules/cases.ts";
import { startService } from "../../../test/support/service.ts";
import { createMigratedDatabase } from "../../../test/support/stack.ts";
import { describeStore } from "../../store/test/conformance.ts";
import { randomCopies } from "../../store/test/random-copies.ts";

/** A table whose columns have the fields' own names. */
function usedBySql(service, table, isLive, rowOf = (edge) => edge) {
  const { sql } = service;
  const live = (project) => sql`project = ${project} and ${sql.unsafe(isLive)}`;
  return {
    service,
    insert(project, edges) {
      const rows = JSON.stringify(edges.map((edge) => ({ ...rowOf(edge), project })));
      return sql`insert into ${sql(table)} select * from json_populate_recordset(null::${sql(table)}, ${rows}::text::json)`;
    },
    edit: async (project, id, fields) =>
      (await sql`update ${sql(table)} set ${sql(fields)} where ${live(project)} and id = ${id}`).count > 0,
    erase: (project, id) => sql`delete from ${sql(table)} where project = ${project} and id = ${id}`,
    liveFacts: async (project) =>
      Object.fromEntries(await sql`select id, fact from ${sql(table)} where ${live(project)}`.values()),
    dump: async (project) => [
      ...(await sql`select t::text from ${sql(table)} t where project = ${project} order by id`),
    ],
  };
}

describeStore({
  name: "the built-in table",
  open: async (options) => usedBySql(await startService(options), "compactor.edges", "deleted_at is null"),
});

const others = [...allCases, ...randomCopies].flatMap(({ edges }) =>
  edges.flatMap(({ attributes = {} }) => Object.entries(attributes)),
);
function typeOf(column) {
  const values = others.flatMap(([name, value]) => (name === column && value !== null ? [value] : []));
  const areAll = (type) => values.every((value) => typeof value === type);
  if (areAll("string")) return column.endsWith("_at") ? "timestamptz" : "text";
  return areAll("boolean") ? "boolean" : areAll("number") ? "numeric" : "jsonb";
}

describeStore({
  name: "a user's table, with a column for each other field and no soft delete",
  cannotExpress: ({ edges }) => (edges.some((edge) => edge.deleted_at) ? "it has no deleted_at" : undefined),
  async open(options) {
    const types = {
      ...{ project: "text", id: "text", source: "text", target: "text", relation: "text", fact: "text" },
      ...{ t_valid: "timestamptz", t_invalid: "timestamptz", created_at: "timestamptz" },
      ...{ embedding: "real[]", provenance: "text[]" },
    };
    const all = { ...Object.fromEntries(others.map(([name]) => [name, typeOf(name)])), ...types };
    const DATABASE_URL = await createMigratedDatabase();
    const definitions = Object.entries(all).map(([name, type]) => `"${name}" ${type}`);
    await runSql(DATABASE_URL, `create table facts (${definitions.join()}, primary key (project, id))`);
    const columns = { ...Object.fromEntries(Object.keys(types).map((name) => [name, name])), deleted_at: null };
    const service = await startService({ ...options, env: { DATABASE_URL }, edgeTable: { table: "facts", columns } });
    return usedBySql(service, "facts", "true", (edge) => ({ ...edge.attributes, ...edge }));
  },
});
