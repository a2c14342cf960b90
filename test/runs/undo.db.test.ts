import { afterAll, expect, test } from "vitest";
import { forgetExpiredRuns } from "../../apps/worker/src/operations/housekeeping.ts";
import { daysFromNow, dumpEdges, insertEdges, mergesIn } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService();
const { sql, compact, apply, undo } = service;
afterAll(() => service.stop());
service.claude.judge = (keep) => (keep.fact.includes("rival") ? "conflict" : "duplicate");

const edit = (project, id, fields) =>
  sql`update compactor.edges set ${sql(fields)} where project = ${project} and id = ${id}`;

test.concurrent("skips what the user has since ended, deleted or replaced", async () => {
  const project = newProject();
  const names = ["ended", "deleted", "erased", "redeleted", "plain"];
  await insertEdges(sql, project, [
    ...names.flatMap((fact) => [
      { id: fact, fact },
      { id: `${fact}+`, fact },
    ]),
    { id: "reused", t_invalid: -40 },
  ]);
  const run = await compact({ project });
  await edit(project, "ended+", { t_invalid: daysFromNow(-1) });
  await edit(project, "deleted+", { deleted_at: daysFromNow(0) });
  await edit(project, "redeleted", { deleted_at: daysFromNow(1) });
  await sql`delete from compactor.edges where project = ${project} and id = 'erased+'`;
  await insertEdges(sql, project, [{ id: "reused", fact: "Something new." }]);
  const before = await dumpEdges(sql, project);

  const undone = await undo(run);
  const changes = await service.changes(undone);
  expect(Object.fromEntries(changes.map(({ edge_id, state, skip_reason }) => [edge_id, skip_reason ?? state]))).toEqual(
    {
      ended: "survivor_ended",
      deleted: "survivor_deleted",
      erased: "survivor_missing",
      redeleted: "edge_changed",
      reused: "id_taken",
      plain: "undone",
    },
  );
  expect(undone.counts).toMatchObject({ exact_deduped: 1, stale_gc: 0 });
  expect(await dumpEdges(sql, project)).toEqual({
    ...before,
    plain: { ...before.plain, deleted_at: null, merged_into: null },
  });
});

test.concurrent("takes back what a survivor inherited, and none of the user's later edits", async () => {
  const project = newProject();
  await insertEdges(sql, project, [
    { id: "a", t_valid: "2019-01-01T00:00:00Z", provenance: ["old"], embedding: [1, 0] },
    { id: "b", t_valid: "2024-01-01T00:00:00Z", provenance: ["own"] },
  ]);
  const run = await compact({ project });
  const theirs = { t_valid: "2015-01-01T00:00:00Z", embedding: [0, 1], fact: "Edited." };
  await edit(project, "b", { ...theirs, provenance: ["own", "old", "later"] });
  await undo(run, { edge_ids: ["a"], force: true });
  expect((await dumpEdges(sql, project)).b).toMatchObject({ ...theirs, provenance: ["own", "later"] });
});

test.concurrent("keeps single undone merges apart from then on, until an edge's content changes", async () => {
  const project = newProject();
  await insertEdges(sql, project, [
    { id: "a", fact: "Acme employs Ada.", embedding: [1, 0] },
    { id: "b", embedding: [1, 0.1] },
    { id: "c", fact: "Bo sings." },
    { id: "d", fact: "Bo sings." },
  ]);
  const merges = async () => mergesIn(await dumpEdges(sql, project));
  await undo(await compact({ project, tier: 2 }));
  const earlierPlan = await compact({ project, tier: 2, dry_run: true });
  const run = await compact({ project, tier: 2 });
  expect(await merges()).toEqual({ a: "b", c: "d" });

  await undo(run, { edge_ids: ["a", "c"] });
  const again = await compact({ project, tier: 2 });
  expect((await service.keptPairs(again)).map(({ reason }) => reason)).toEqual([
    "decided_distinct",
    "decided_distinct",
  ]);
  expect((await apply(earlierPlan)).details.skipped).toBe(2);
  expect(await merges()).toEqual({});

  await edit(project, "a", { fact: "Ada is with Acme." });
  await compact({ project, tier: 2 });
  expect(await merges()).toEqual({ a: "b" });
});

test.concurrent("keeps undone copies apart from each other, and from a later copy", async () => {
  const project = newProject();
  await insertEdges(sql, project, [{ id: "a" }, { id: "b" }, { id: "c" }]);
  await undo(await compact({ project }), { edge_ids: ["a", "b"] });
  await insertEdges(sql, project, [{ id: "d", created_at: 0 }]);
  await compact({ project });
  expect(mergesIn(await dumpEdges(sql, project))).toEqual({ c: "d" });
});

test.concurrent("is refused for a dry run and for an undo, and finds nothing the second time", async () => {
  const project = newProject();
  await insertEdges(sql, project, [{ id: "a" }, { id: "b" }]);
  await expect(undo(await compact({ project, dry_run: true }))).rejects.toMatchObject({ code: "not_undoable" });
  const run = await compact({ project });
  await expect(undo(await undo(run))).rejects.toMatchObject({ code: "not_undoable" });
  expect(await undo(run)).toMatchObject({
    counts: { exact_deduped: 0 },
    warnings: { nothing_to_undo: expect.any(String) },
  });
});

test("after the window, no copy of an edge's content is left in the service's tables", async () => {
  const project = newProject();
  const secret = (id, fields) => ({
    id,
    source: "SECRET",
    fact: `SECRET ${id[0]}`,
    provenance: [`SECRET ${id}`],
    attributes: { note: "SECRET" },
    t_valid: "1987-06-05T00:00:00Z",
    ...fields,
  });
  await insertEdges(sql, project, [
    secret("a", { embedding: [1, 0] }),
    secret("a+", {}),
    secret("b", { embedding: [1, 0.1] }),
    secret("c", { embedding: [1, 0.2], fact: "SECRET rival" }),
    secret("d", { t_invalid: -40 }),
  ]);
  const applied = await apply(await compact({ project, tier: 2, dry_run: true }));
  expect(applied.counts).toEqual({ exact_deduped: 1, stale_gc: 1, semantic_merged: 1 });
  await undo(applied, { edge_ids: ["a"] });
  await sql`update compactor.verdicts set reason = 'Both say SECRET.'
    where run in (select number from compactor.runs where project = ${project})`;

  async function tablesWithContent() {
    const tables = await sql`select tablename from pg_tables where schemaname = 'compactor' and tablename <> 'edges'`;
    const found = [];
    for (const { tablename } of tables) {
      const rows = await sql`select from compactor.${sql(tablename)} t where t::text ~ 'SECRET|1987-06'`;
      if (rows.length > 0) found.push(tablename);
    }
    return found.sort();
  }
  await forgetExpiredRuns(service.context);
  expect(await tablesWithContent()).toEqual(["changes", "kept_pairs", "verdicts"]);

  await sql`update compactor.runs set undoable_until = now() where project = ${project}`;
  await expect(undo(applied)).rejects.toMatchObject({ code: "undo_window_closed" });
  await forgetExpiredRuns(service.context);
  expect(await tablesWithContent()).toEqual([]);
  expect((await service.changes(applied)).map(({ edge_id }) => edge_id)).toEqual(["a", "d", "a+"]);
});
