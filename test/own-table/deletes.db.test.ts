import { afterAll, describe, expect, test } from "vitest";
import { columns, dump, edgeColumns, plainTable, startOnChangingTable, trigger } from "./tables.ts";

const withoutSoftDelete = { columns: { ...columns, deleted_at: null } };
const [careful, cascading] = await Promise.all([
  startOnChangingTable({ ...withoutSoftDelete, match_also: ["note"] }),
  startOnChangingTable({ ...withoutSoftDelete, allow_cascade: true }),
]);
afterAll(() => Promise.all([careful.stop(), cascading.stop()]));

/** 1 and 2 merge into 3, and 4 is stale. */
const rows = "insert into edges (id, invalid_at) values (1, null), (2, null), (3, null), (4, '2020-01-01');";
const citation = (action, table = "edges") =>
  `create table citations (edge integer references ${table} ${action}); insert into citations values (1);`;
const underView = (selected) => `create table rows (${edgeColumns}, secret text default 'kept', primary key (id));
  create view edges as select ${selected} from rows;`;
const allButSecret = edgeColumns.split(",").map((column) => column.trim().split(" ")[0]);

describe("unless cascades are allowed", () => {
  const { sql, given, compact, undo, fates, liveIds } = careful;

  test.for([
    ["a foreign key", plainTable + rows + citation("")],
    ["a deferred foreign key", plainTable + rows + citation("deferrable initially deferred")],
    [
      "a trigger that swallows",
      plainTable + rows + trigger("before delete", "return case when old.id <> 1 then old end;"),
    ],
    [
      "a trigger that deletes from another table",
      `${plainTable} ${rows} create table notes as select 1 as edge;
        ${trigger("after delete", "delete from notes where edge = old.id; return null;")}`,
    ],
  ])("a row held by %s is skipped alone", async ([, table]) => {
    await given(table);
    expect(await fates(await compact())).toEqual({ 1: "constraint", 2: "applied", 4: "applied" });
    expect(await liveIds()).toEqual([1, 3]);
  });

  test("a foreign key that undo could not take back stops every delete, and the dry run says so", async () => {
    await given(plainTable + rows + citation("on delete set default"));
    for (const dry_run of [true, false]) {
      const run = await compact({ dry_run });
      expect(await fates(run)).toEqual({ 1: "would_cascade", 2: "would_cascade", 4: "would_cascade" });
      expect(run.counts).toEqual({ exact_deduped: 0, stale_gc: 0, semantic_merged: 0 });
      expect(run.warnings.would_cascade).toMatch(
        /citations_edge_fkey of citations is ON DELETE SET DEFAULT.*allow_cascade/,
      );
    }
    expect(await liveIds()).toEqual([1, 2, 3, 4]);
    expect(await sql`table citations`).toHaveLength(1);
  });

  test("a cascade that is added while a run is applied loses no row", async () => {
    await given(plainTable + rows);
    const migration = await sql.reserve();
    await migration.unsafe(`begin; ${citation("on delete cascade")}`);
    const run = compact();
    const waiting = () => sql`select from pg_locks where relation = 'edges'::regclass and not granted`;
    await expect.poll(waiting).toHaveLength(1);
    await migration.unsafe("commit").finally(() => migration.release());
    expect(await fates(await run)).toMatchObject({ 1: "would_cascade", 2: "applied" });
    expect(await sql`table citations`).toHaveLength(1);
  });

  test("stale rows that refer to each other go, and come back, in whatever order works", async () => {
    await given(`${plainTable} alter table edges add replaces integer references edges;
      insert into edges (id, invalid_at, replaces) values
        (1, '2020-01-01', 2), (2, '2020-01-01', 3), (3, '2020-01-01', null), (4, '2020-01-01', null), (5, null, 4);`);
    const before = await dump(sql);
    const run = await compact();
    expect(await liveIds()).toEqual([4, 5]);
    await undo(run);
    expect(await dump(sql)).toEqual(before);
  });

  test("undo does not restore a row whose insert trigger would end a current fact", async () => {
    await given(plainTable + rows);
    const run = await compact();
    const supersede = "if new.id = 4 then update edges set invalid_at = now() where src = new.src; end if; return new;";
    await sql.unsafe(trigger("before insert", supersede));
    expect(await fates(await undo(run))).toEqual({ 1: "undone", 2: "undone", 4: "constraint" });
    expect(await sql`select from edges where invalid_at is not null`).toEqual([]);
  });

  test("match_also keeps tenants apart in both tiers, and when a plan is applied", async () => {
    await given(`${plainTable} insert into edges (id, note, body, vec) values
      (1, 'ada', 'Likes tea.', '{1,0}'), (2, 'bo', 'Likes tea.', '{1,0}'), (3, 'cy', 'Enjoys tea.', '{1,0}'),
      (4, '', 'Likes tea.', null), (5, null, 'Likes tea.', null), (6, null, 'Likes tea.', null), (7, 'ada', 'Likes tea.', null);`);
    careful.claude.judge = () => "duplicate";
    const plan = await compact({ tier: 2, dry_run: true });
    expect(await fates(plan)).toEqual({ 1: "planned", 5: "planned" });
    expect(careful.claude.requests).toEqual([]);
    await sql`update edges set note = 'di' where id = 7`;
    expect(await fates(await careful.apply(plan))).toEqual({ 1: "match_also_differs", 5: "applied" });
  });
});

describe("with allow_cascade", () => {
  const { sql, given, compact, fates, liveIds } = cascading;

  test("deletes cascade, but never to a survivor", async () => {
    await given(`${plainTable} ${rows} ${citation("on delete cascade")}
      alter table edges add replaces integer references edges on delete cascade; update edges set replaces = 2 where id < 4;`);
    expect(await fates(await compact())).toEqual({ 1: "applied", 2: "constraint", 4: "applied" });
    expect(await liveIds()).toEqual([2, 3]);
    expect(await sql`table citations`).toEqual([]);
  });

  test("no row is deleted through a view that leaves out a column", async () => {
    await given(underView(allButSecret) + rows);
    const run = await compact();
    expect(run.warnings.would_cascade).toContain('the view leaves out "secret" of public.rows');
    expect(await liveIds()).toEqual([1, 2, 3, 4]);
  });
});
