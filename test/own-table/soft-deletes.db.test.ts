import { afterAll, expect, test } from "vitest";
import { hasPgvector } from "../support/stack.ts";
import { dump, edgeColumns, plainTable, startOnChangingTable, trigger } from "./tables.ts";

const service = await startOnChangingTable({});
const { sql, given, compact, undo, fates, liveIds } = service;
afterAll(() => service.stop());

/** 1 merges into 2, which inherits a start and a source. 3 merges into 4, which inherits nothing. */
const twoPairs = `insert into edges (id, body, valid_at, episodes) values
  (1, 'Likes tea', '2020-01-01', '{x}'), (2, 'Likes tea', '2021-01-01', '{y}'), (3, 'two', null, null), (4, 'two', null, null);`;

const onUpdate = (body) => plainTable + trigger("before update", `${body} return new;`);

test.for([
  ["a unique index refuses what the survivor inherits", `${plainTable} create unique index on edges (body, valid_at);`],
  ["a trigger swallows the soft delete", onUpdate("if old.id = 1 then return null; end if;")],
  ["a trigger raises an error", onUpdate("if old.id = 1 then raise 'no'; end if;")],
  ["a trigger blanks the dropped fact", onUpdate("if old.id = 1 then new.body = ''; end if;")],
  ["a trigger discards the inherited sources", onUpdate("new.episodes = old.episodes;")],
  ["a trigger ends the survivor", onUpdate("if old.id = 2 then new.invalid_at = now(); end if;")],
  [
    "a trigger soft-deletes another edge",
    `${plainTable} insert into edges (id, tenant) values (9, 'other');
      ${trigger("after update", "if old.id = 1 then update edges set removed_at = now() where id = 9; end if; return null;")}`,
  ],
  [
    "the survivor's end is computed from its start",
    `${plainTable} alter table edges drop invalid_at;
      alter table edges add invalid_at timestamp generated always as (timezone('UTC', valid_at) + '50 years') stored;`,
  ],
  [
    "the survivor would drop out of the view",
    `create table rows (${edgeColumns}); create view edges as select * from rows where id <> 2 or valid_at > '2020-06-01';`,
  ],
])("a merge is skipped alone when %s", async ([, table]) => {
  await given(table + twoPairs);
  const others = () => sql`select e::text from edges e where id <> 3 order by id`;
  const before = await others();
  const run = await compact();
  expect(await fates(run)).toEqual({ 1: "constraint", 3: "applied" });
  expect(run).toMatchObject({ status: "succeeded", counts: { exact_deduped: 1 } });
  expect(await others()).toEqual(before);
});

test("a merge is skipped only if it would have to write a computed column", async () => {
  await given(`${plainTable} alter table edges drop episodes;
    alter table edges add updated_at text, add episodes text[] generated always as (array[updated_at]) stored;
    insert into edges (id, body, updated_at) values (1, 'one', 'x'), (2, 'one', 'y'), (3, 'two', 'x'), (4, 'two', 'x');`);
  expect(await fates(await compact())).toEqual({ 1: "constraint", 3: "applied" });
});

test("a trigger that logs, and stamps each row with its own time, stops neither merges nor undo", async () => {
  const stamps =
    "insert into log values (old.id); if new.removed_at is not null then new.removed_at = clock_timestamp(); end if;";
  await given(`create table log (id integer); ${onUpdate(stamps)} ${twoPairs}`);
  const before = await dump(sql);
  const run = await compact();
  expect(await liveIds()).toEqual([2, 4]);
  await undo(run);
  expect(await dump(sql)).toEqual(before);
});

test("undo skips, alone, a row that a newer unique index refuses or that a trigger keeps deleted", async () => {
  await given(`${plainTable} ${twoPairs} insert into edges (id, body) values (5, 'three'), (6, 'three');`);
  const run = await compact();
  await sql.unsafe(`create unique index on edges (body) where removed_at is null and body = 'Likes tea';
    ${trigger("before update", "if old.id = 5 then return old; end if; return new;")}`);
  expect(await fates(await undo(run))).toEqual({ 1: "constraint", 3: "undone", 5: "constraint" });
  expect(await sql`select episodes from edges where id = 2`).toEqual([{ episodes: ["y", "x"] }]);
});

test("null nodes never merge, a null created_at is oldest, and null sources come back", async () => {
  await given(`${plainTable} insert into edges (id, src, inserted_at, episodes, vec) values
    (1, 'ada', now(), '{NULL,x}', '{1,0}'), (2, 'ada', null, '{"NULL",y}', '{1,0}'), (3, 'ada', null, '{NULL}', null),
    (4, null, now(), null, '{1,0}'), (5, null, now(), null, '{1,0}');
    insert into edges (id, body, inserted_at, vec) values (6, 'Acme employs Ada.', null, '{1,0.1}');
    insert into edges (id, tenant) values (7, null), (8, null);`);
  service.claude.judge = () => "duplicate";
  const before = await dump(sql);
  const run = await compact({ tier: 2 });
  expect(await liveIds()).toEqual([1, 4, 5, 7, 8]);
  expect(await sql`select episodes::text from edges where id = 1`).toEqual([{ episodes: '{NULL,x,"NULL",y}' }]);
  await undo(run);
  expect(await dump(sql)).toEqual(before);
});

test("a halfvec is compared, inherited and given back", async ({ skip }) => {
  skip(!hasPgvector(), "this PostgreSQL has no pgvector");
  await given(`create extension vector; ${plainTable} alter table edges alter vec type halfvec(2);
    insert into edges (id, body, vec) values (1, 'Ada is at Acme.', '[1,0.1]'), (2, 'Ada is with Acme.', '[1,0]'), (3, 'Ada is with Acme.', null);`);
  service.claude.judge = () => "duplicate";
  const before = await dump(sql);
  const run = await compact({ tier: 2 });
  expect(await sql`select id, vec::text from edges where removed_at is null`).toEqual([{ id: 3, vec: "[1,0]" }]);
  await undo(run);
  expect(await dump(sql)).toEqual(before);
});

test("a run fails before it plans if an id repeats in its project, and minds no other project's", async () => {
  await given(`create table edges (${edgeColumns}); ${twoPairs}
    insert into edges (id, tenant, body) values (1, 'twins', 'one'), (1, 'twins', 'unrelated'), (2, 'twins', 'one');`);
  const before = await dump(sql);
  expect(await compact({ project: "twins" })).toMatchObject({ status: "failed", error: { code: "id_not_unique" } });
  expect(await dump(sql)).toEqual(before);
  await compact();
  expect(await liveIds()).toEqual([1, 1, 2, 2, 4]);
});

test("an id that has come to repeat since the plan is left alone", async () => {
  await given(`create table edges (${edgeColumns}); ${twoPairs}`);
  const plan = await compact({ dry_run: true });
  await sql`insert into edges (id, body) values (1, 'one')`;
  expect(await fates(await service.apply(plan))).toEqual({ 1: "constraint", 3: "applied" });
});

test("a plan is not applied to another table that has taken its table's name", async () => {
  await given(plainTable + twoPairs);
  const plan = await compact({ dry_run: true });
  await sql.unsafe("alter table edges rename to old_edges; create table edges as table old_edges");
  expect(await service.apply(plan)).toMatchObject({ status: "failed", error: { code: "table_mismatch" } });
  expect(await liveIds()).toEqual([1, 2, 3, 4]);
});
