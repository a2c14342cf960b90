// The built-in table takes the suite in process. This one takes it through the workflows, whose results it also checks.
import { runSql } from "../../../test/own-table/tables.ts";
import { allCases } from "../../../test/rules/cases.ts";
import { startService } from "../../../test/support/service.ts";
import { createMigratedDatabase } from "../../../test/support/stack.ts";
import { describeStore } from "../../store/test/conformance.ts";
import { randomCopies } from "../../store/test/random-copies.ts";
import { usedBySql } from "./used-by-sql.ts";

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
