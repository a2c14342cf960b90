import { Database, query } from "@compactor/ledger/sql";
import { sql } from "drizzle-orm";
import { afterAll, expect, test } from "vitest";
import { createEmptyDatabase } from "../../../test/support/stack.ts";
import { jsonForms } from "../src/table/json-path.ts";

const database = new Database(await createEmptyDatabase());
afterAll(() => database.close());

test.for([
  ["2025-03-01T10:00:00.000001-08:00", "2025-03-01 18:00:00.000001+00"],
  ["2025-03-01T10:00:00.5+05:30", "2025-03-01 04:30:00.5+00"],
  ["2025-03-01T10:00:00.5-00:30", "2025-03-01 10:30:00.5+00"],
  ["2025-03-01T10:00:00.123456789+00:00", "2025-03-01 10:00:00.123457+00"],
  ["2025-03-01T10:00:00.0123456+00:00", "2025-03-01 10:00:00.012346+00"],
  ["2025-03-01 10:00Z", "2025-03-01 10:00:00+00"],
  ["2024-02-29", "2024-02-29 00:00:00+00"],
  ...["2025-02-29", "2025-00-00", "0000-01-01", "25-1-1"].map((day) => [`${day}T00:00:00.100000+00:00`, null]),
  ...["25:00:00.100000+00:00", "10:00:00.100000+99:00", "10:00:00.1+00:00 or so"].map((clock) => [
    `2025-03-01T${clock}`,
    null,
  ]),
  ...["now", "", 1740823200, ["2025-03-01"], null].map((other) => [other, null]),
])("the JSON %j is read as the time %s", async ([given, expected]) => {
  const json = sql`${JSON.stringify(given)}::text::jsonb`;
  const time = jsonForms.time.decode(sql`json`, sql`(json #>> '{}')`);
  const rows = await database.transaction((tx) =>
    query(tx, sql`select ${time}::text as time from ${sql`unnest(array[${json}])`} json`),
  );
  expect(rows).toEqual([{ time: expected }]);
});
