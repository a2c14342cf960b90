import { randomBytes } from "node:crypto";
import { Database } from "@compactor/ledger";
import { builtInTable, examineDatabase, parseTableDescription, suggestDescription } from "@compactor/store-postgres";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createMigratedDatabase } from "../support/stack.ts";
import { clearPublicSchema, columns, edgeColumns, plainTable, runSql, trigger } from "./tables.ts";

const url = await createMigratedDatabase();
const database = new Database(url);
afterAll(() => database.close());

const description = parseTableDescription({ table: "public.edges", columns });
const inLines = (findings) => findings.map(({ level, check, what, fix }) => `${level} ${check}: ${what} | ${fix}`);
const notOk = (findings) => findings.filter(({ level }) => level !== "ok");

async function examine(statements: string, described = description) {
  await runSql(url, clearPublicSchema + statements);
  return inLines(await examineDatabase(database, described)).join("\n");
}

test("finds nothing amiss with the built-in table", async () => {
  expect(notOk(await examineDatabase(database, builtInTable))).toEqual([]);
});

test("reports every fault of a description, each with its fix", async () => {
  const wrong = { ...description, columns: { ...columns, fact: "BODY", t_valid: "note" } };
  const report = await examine(plainTable, wrong);
  expect(report).toContain('error table: there is no column "BODY" for fact | write "body"');
  expect(report).toContain('error table: "note" is text, which cannot serve as t_valid | map a timestamp');
});

test("warns of readers, cascades, triggers and indexes, and its statements mend the indexes", async () => {
  const report = await examine(`create table edges (${edgeColumns}, serial integer unique);
    create table cites (edge integer references edges (serial) on delete set default); ${trigger("after update or delete", "return null;")}`);
  expect(report).toMatch(/warning readers: .* \| .*"removed_at" IS NULL/);
  expect(report).toMatch(/warning deletes: the foreign key cites_edge_fkey .* \| .*allow_cascade/);
  expect(report).toMatch(/warning triggers: the trigger react fires on UPDATE, DELETE/);
  expect(report.match(/warning (id|indexes):/g)).toHaveLength(3);

  await runSql(url, report.match(/CREATE .*/g).join(";"));
  expect(inLines(await examineDatabase(database, description)).join()).not.toMatch(/warning (id|indexes):/);
});

test("names the bookkeeping that differs between exact copies, and ids that repeat, but no value", async () => {
  const report =
    await examine(`create table edges (${edgeColumns}, uuid json default '{}', hash text, content_hash text);
    insert into edges (id, tenant, hash, content_hash) values
      (1, 'acme', 'private', 'x'), (2, 'acme', null, 'x'), (2, 'acme', null, 'x'), (1, 'other', null, 'y');`);
  expect(report.match(/warning match_also: .*? groups/g)).toEqual([
    'warning match_also: "hash" differs within 1 of 1 groups',
  ]);
  expect(report).toContain('error id: values of "id" that repeat within a project, among all 4 rows: 1');
  expect(report).not.toMatch(/private|Ada|acme/);
});

test("reads a bounded part of a large table", async () => {
  // The view fails on its last row.
  const report = await examine(`create table rows (${edgeColumns}, primary key (tenant, id));
    insert into rows (id, body) select n, n from generate_series(1, 50001) n;
    create view edges as select *, 1 / (50001 - id) as access_count from rows;`);
  expect(report).toContain(
    "ok match_also: no column that is taken for bookkeeping differs between exact copies, among the first 50,000 rows",
  );
});

test("the grants that it asks for are enough, and it goes on past missing ones", async () => {
  const role = `role_${randomBytes(6).toString("hex")}`;
  await runSql(
    url,
    `${clearPublicSchema} ${plainTable} create schema types; create type types.mood as enum ('sure');
      alter table edges add mood types.mood; create role ${role} login password 'secret';
      grant usage on schema public to ${role}; grant select on edges to ${role}`,
  );
  const limited = new Database(Object.assign(new URL(url), { username: role, password: "secret" }).href);
  onTestFinished(() => limited.close());
  const errors = async () => (await examineDatabase(limited, description)).filter(({ level }) => level === "error");
  const grants = (await errors()).map(({ fix }) => fix).filter((fix) => fix.startsWith("GRANT"));
  expect(grants).toContain(`GRANT INSERT, UPDATE, DELETE ON public.edges TO ${role}`);
  expect(grants).toContain(`GRANT USAGE ON SCHEMA types TO ${role}`);
  await runSql(url, grants.join(";"));
  expect(await errors()).toEqual([]);
});

test("a suggestion guesses no end, keeps a second tenant key apart, and leaves blank what it cannot find", async () => {
  await runSql(
    url,
    `${clearPublicSchema} create table "Triples" (pk bigint primary key, "groupId" text, user_id uuid, subject_id uuid,
      source text, predicate text, object_id uuid, expired_at timestamptz, "createdAt" bigint)`,
  );
  const { description, notes } = await database.transaction((tx) => suggestDescription(tx, "Triples"));
  expect(description).toEqual({
    table: 'public."Triples"',
    columns: {
      ...{ id: "pk", project: "groupId", source: "subject_id", target: "object_id", relation: "predicate" },
      ...{ created_at: "", deleted_at: null },
    },
    match_also: ["user_id"],
  });
  expect(notes).toContain("Fill in: created_at.");
});
