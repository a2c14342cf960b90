import { expect, test } from "vitest";
import { startOn } from "./tables.ts";

test.for([
  ["number", 1],
  ["memory_id", 1],
  ["patient_id", 0],
  ["locale", 0],
])("of two copies whose ids differ in %s, %i goes", async ([name, merged]) => {
  const service = await startOn(
    `create table notes (tenant text, ${name} text, body text, at timestamptz default now(), primary key (tenant, ${name}));
    insert into notes values ('acme', 'a', 'Is allergic to nuts.'), ('acme', 'b', 'Is allergic to nuts.');`,
    {
      table: "notes",
      columns: { id: ["tenant", name], project: "tenant", fact: "body", created_at: "at", deleted_at: null },
    },
  );
  const run = await service.compact({ project: "acme" }).finally(() => service.stop());
  expect(run).toMatchObject({ status: "succeeded", counts: { exact_deduped: merged } });
});
