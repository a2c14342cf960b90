import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import {
  columns,
  dumpAll,
  edgeColumns,
  plainTable,
  runSql,
  startOn,
  startOnChangingTable,
} from "../own-table/tables.ts";

const references = [
  { table: "cites", column: "edge", optional: true },
  { table: "topics", column: "edges", delete_empty: true, optional: true },
  { table: "topics", column: "about.edges", optional: true },
];
const [removing, keeping] = await Promise.all([
  startOnChangingTable({ columns: { ...columns, deleted_at: null }, references, expendable: ["notes", "pins"] }),
  startOnChangingTable({ references }),
]);
afterAll(() => Promise.all([removing.stop(), keeping.stop()]));

/** 1 and 2 merge into 3, and 4 is stale. */
const edges = `${plainTable} insert into edges (id, invalid_at) values (1, null), (2, null), (3, null), (4, '2020-01-01');`;
const referring = `${edges}
  create table cites (id integer primary key, page text, edge integer, unique (page, edge));
  insert into cites values (1, 'a', 1), (2, 'b', 2), (3, 'b', 3), (4, 'c', 4);
  create table topics (name text primary key, edges integer[], about jsonb);
  insert into topics values ('all', '{1,9,2,3,4}', '{"edges": [2, 9, 1], "n": 1.50}'), ('old', '{4}', null), ('one', '{1}', '{"edges": ["1"]}');`;
const rowsOf = async (sql, table) => (await sql`select t::text from ${sql(table)} t order by 1`).map(({ t }) => t);

describe.for([
  ["rows that leave", removing],
  ["soft deletes", keeping],
])("with %s", ([, { sql, given, compact, undo }]) => {
  test("references follow a merge, let go of an erased edge, and come back", async () => {
    await given(referring);
    const before = await dumpAll(sql);
    const run = await compact();
    expect(await rowsOf(sql, "cites")).toEqual(["(1,a,3)", "(3,b,3)", "(4,c,)"]);
    expect([...(await sql`select name, edges, about -> 'edges' from topics order by 1`.values())]).toEqual([
      ["all", [9, 3], [3, 9]],
      ["one", [3], ["3"]],
    ]);
    expect((await undo(run)).counts).toEqual(run.counts);
    expect(await dumpAll(sql)).toEqual(before);
  });

  test("a row whose list loses its last id stays, unless the description says otherwise", async () => {
    await given(`${referring} insert into topics values ('aside', null, '{"edges": [4]}');`);
    await compact();
    expect(await sql`select about from topics where name = 'aside'`).toEqual([{ about: { edges: [] } }]);
  });

  test.for(["oldest", "newest"])("two runs that move one reference are undone, the %s first", async (first) => {
    await given(`${referring} insert into edges (id, body) values (5, 'Not yet.')`);
    const reword = (body) => sql`update edges set body = ${body} where id = 5`;
    const before = await dumpAll(sql);
    const runs = [await compact()];
    await reword("Ada works at Acme.");
    runs.push(await compact());
    expect(await rowsOf(sql, "cites")).toEqual(["(1,a,5)", "(3,b,5)", "(4,c,)"]);
    for (const run of first === "oldest" ? runs : runs.toReversed())
      expect((await undo(run)).counts).toEqual(run.counts);
    await reword("Not yet.");
    expect(await dumpAll(sql)).toEqual(before);
  });
});

test("a reference takes no other edge along, and moves in no other project", async () => {
  const { sql, compact, changes, stop } = await startOn(
    `create table edges (${edgeColumns}, follows integer not null default 0, primary key (tenant, id));
    insert into edges (id, body, invalid_at, follows) values (1, default, null, 0), (2, default, null, 0),
      (3, 'Ended.', '2020-01-01', 0), (4, 'True.', null, 3);
    insert into edges (tenant, id, follows) values ('other', 5, 1);`,
    { table: "public.edges", columns, references: [{ table: "edges", column: "follows", project: "tenant" }] },
  );
  onTestFinished(stop);
  expect(await changes(await compact({ project: "acme" }))).toMatchObject([
    { edge_id: "1", state: "applied" },
    { edge_id: "3", skip_reason: "constraint" },
  ]);
  const live = await sql`select id || ' follows ' || follows from edges where removed_at is null order by id`.values();
  expect([...live].flat()).toEqual(["2 follows 0", "3 follows 0", "4 follows 3", "5 follows 1"]);
});

describe("a row that a foreign key ties to a copy", () => {
  const { sql, given, compact, apply, fates } = removing;
  const tags = (action) => `${edges} create table tags (id serial primary key, edge integer references edges ${action},
    tag text, created_at timestamptz default clock_timestamp());
    insert into tags (edge, tag) values (1, 'urgent'), (1, 'work'), (2, 'work'), (3, 'work'), (4, 'old');`;

  test("keeps that copy from merging unless the survivor has an equal row, and the dry run says so", async () => {
    await given(tags("on delete cascade"));
    const plan = await compact({ dry_run: true });
    expect(await fates(plan)).toEqual({ 1: "would_cascade", 2: "planned", 4: "planned" });
    expect(plan.warnings.would_lose_rows).toMatch(/public.tags \(1\).*"references".*"expendable"/);
    await apply(plan);
    expect([...(await sql`select edge || ' ' || tag from tags order by id`.values())].flat()).toEqual([
      "1 urgent",
      "1 work",
      "3 work",
    ]);
  });

  test("is not cut loose either", async () => {
    await given(tags("on delete set null"));
    expect(await fates(await compact())).toEqual({ 1: "would_cascade", 2: "would_cascade", 4: "applied" });
  });

  test("is seen by the apply, if it was added after the plan", async () => {
    await given(tags("on delete cascade"));
    const plan = await compact({ dry_run: true });
    await sql`insert into tags (edge, tag) values (2, 'late')`;
    expect(await fates(await apply(plan))).toEqual({ 2: "would_cascade", 4: "applied" });
  });
});

describe("undo", () => {
  const { sql, env, given, compact, undo, fates } = removing;
  const cascading = `${edges} create table authors (id integer primary key); insert into authors values (1), (2);
    create table notes (id integer primary key, edge integer references edges on delete cascade,
      author integer references authors, body text default 'Kept.');
    create table replies (note integer references notes on delete cascade, at timestamptz default now());
    create table pins (id integer primary key, edge integer references edges on delete set null);
    insert into notes values (1, 1, 1), (2, 2, 2), (3, 3, 2); insert into replies values (1), (1), (3);
    insert into pins values (1, 1), (2, 4);`;

  test("restores what foreign keys took along, however deep, and what they cleared", async () => {
    await given(cascading);
    const before = await dumpAll(sql);
    const run = await compact();
    expect([await rowsOf(sql, "notes"), await rowsOf(sql, "pins")]).toEqual([["(3,3,2,Kept.)"], ["(1,)", "(2,)"]]);
    expect(await fates(await undo(run))).toEqual({ 1: "undone", 2: "undone", 4: "undone" });
    expect(await dumpAll(sql)).toEqual(before);
  });

  test("restores what hung on a row that held one id as JSON", async () => {
    await given(`${edges} create table cites (id integer primary key, edge jsonb not null);
      create table quotes (cite integer references cites on delete cascade);
      insert into cites values (1, '4'); insert into quotes values (1);`);
    const before = await dumpAll(sql);
    const run = await compact();
    expect(await rowsOf(sql, "quotes")).toEqual([]);
    await undo(run);
    expect(await dumpAll(sql)).toEqual(before);
  });

  test("is not needed where it could not restore what hangs on such a row", async () => {
    await given(`${edges} create table cites (id integer primary key, edge jsonb not null);
      create table quotes (cite integer references cites on delete set default);`);
    expect(Object.values(await fates(await compact()))).toEqual(Array(3).fill("would_cascade"));
  });

  test.for([
    ["a companion is refused", "delete from authors where id = 1", [1]],
    ["a companion's column is gone", "alter table notes drop body", [1, 2]],
    ["a companion's table is gone", "drop table replies", [1]],
    ["0.1.0 dropped it, and kept no companions", "update compactor.changes set companions = null", [1, 2, 4]],
    ["a cleared row is gone", "delete from pins where id = 2", [4]],
  ])("names each edge that is back only in part when %s", async ([, change, partial]) => {
    await given(cascading);
    const run = await compact();
    await runSql(env.DATABASE_URL, change);
    const undone = await undo(run);
    expect(await fates(undone)).toEqual(
      Object.fromEntries([1, 2, 4].map((id) => [id, partial.includes(id) ? "partly_restored" : "undone"])),
    );
    expect(undone.counts.exact_deduped + undone.counts.stale_gc).toBe(3 - partial.length);
    expect(undone.warnings).toHaveProperty("partly_restored");
    expect(await sql`table edges`).toHaveLength(4);
  });

  test("does not repeat an id that a writer has put back in a list", async () => {
    await given(referring);
    const run = await compact();
    await sql`update topics set edges = '{1,7}' where name = 'one'`;
    await undo(run);
    expect(await sql`select edges from topics where name = 'one'`).toEqual([{ edges: [1, 7] }]);
  });

  test("leaves what a writer has since done to a reference", async () => {
    await given(referring);
    const run = await compact();
    await sql.unsafe("update topics set edges = edges || 7 where name = 'one'; update cites set edge = 9 where id = 1");
    await undo(run);
    expect(await sql`select edges from topics where name = 'one'`).toEqual([{ edges: [1, 7] }]);
    expect(await sql`select edge from cites where id = 1`).toEqual([{ edge: 9 }]);
  });
});
