import { cancelRun } from "@compactor/runs";
import { afterAll, describe, expect, test } from "vitest";
import { daysFromNow, dumpEdges, insertEdges, liveIds, mergesIn } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService({ limits: { batchChanges: 10 } });
const { sql, compact, apply, undo } = service;
afterAll(() => service.stop());

const statesOf = async (run) =>
  Object.fromEntries(
    (await service.changes(run)).map((change) => [change.edge_id, change.skip_reason ?? change.state]),
  );
const copiesOf = (name, older = {}, newer = {}) => [
  { id: name, fact: name, ...older },
  { id: `${name}+`, fact: name, ...newer },
];

describe.concurrent("applying a plan", () => {
  test("checks each change again, and says why it skips one", async () => {
    const project = newProject();
    const edits = {
      reworded: ["reworded", { fact: "other" }, "edge_changed"],
      relinked: ["relinked", { target: "globex" }, "edge_changed"],
      ended: ["ended", { t_invalid: daysFromNow(-1) }, "edge_changed"],
      deleted: ["deleted", { deleted_at: daysFromNow(0) }, "edge_deleted"],
      moved: ["moved", { project: newProject() }, "edge_missing"],
      heirReworded: ["heirReworded+", { relation: "OTHER" }, "survivor_changed"],
      heirEnded: ["heirEnded+", { t_invalid: daysFromNow(9) }, "survivor_changed"],
      heirDeleted: ["heirDeleted+", { deleted_at: daysFromNow(0) }, "survivor_deleted"],
      heirMoved: ["heirMoved+", { project: newProject() }, "survivor_missing"],
      heirPostponed: ["heirPostponed+", { t_valid: daysFromNow(9) }, "would_shorten"],
      sourced: ["sourced", { provenance: ["late"] }, "applied"],
    };
    const stale = ["revived", "rewritten", "stale"].map((id) => ({ id, fact: id, t_invalid: -40 }));
    await insertEdges(sql, project, [...Object.keys(edits).flatMap((name) => copiesOf(name)), ...stale]);
    const plan = await compact({ project, dry_run: true });

    const all = {
      ...edits,
      revived: ["revived", { t_invalid: null }, "no_longer_stale"],
      rewritten: ["rewritten", { fact: "other" }, "edge_changed"],
    };
    for (const [id, fields] of Object.values(all)) {
      await sql`update compactor.edges set ${sql(fields)} where project = ${project} and id = ${id}`;
    }
    const { stale: _, sourced, "sourced+": heir, ...untouched } = await dumpEdges(sql, project);
    const run = await apply(plan);

    const states = { stale: "applied", ...Object.fromEntries(Object.entries(all).map(([id, edit]) => [id, edit[2]])) };
    const counts = { exact_deduped: 1, stale_gc: 1, semantic_merged: 0 };
    expect([await statesOf(run), await statesOf(plan)]).toEqual([states, states]);
    expect(run).toMatchObject({
      kind: "apply",
      parent_id: plan.id,
      counts,
      details: { skipped: 12 },
    });
    expect(run.warnings).toHaveProperty("changes_skipped");
    expect(await dumpEdges(sql, project)).toEqual({
      ...untouched,
      sourced: { ...sourced, deleted_at: expect.any(String), merged_into: "sourced+" },
      "sourced+": { ...heir, provenance: ["late"] },
    });
  });

  test("carries out only that plan, less what is excluded, and only once", async () => {
    const project = newProject();
    await insertEdges(sql, project, [...copiesOf("a"), ...copiesOf("b")]);
    const plan = await compact({ project, dry_run: true });
    await insertEdges(sql, project, copiesOf("later"));
    await expect(apply(plan, { exclude_edge_ids: ["typo"] })).rejects.toMatchObject({ code: "unknown_edge_ids" });

    const run = await apply(plan, { exclude_edge_ids: ["b"] });
    expect(await statesOf(plan)).toEqual({ a: "applied", b: "excluded" });
    expect(mergesIn(await dumpEdges(sql, project))).toEqual({ a: "a+" });

    await undo(run);
    expect(await statesOf(plan)).toEqual({ a: "undone", b: "excluded" });
    expect((await apply(plan)).warnings).toHaveProperty("nothing_to_apply");
    expect(mergesIn(await dumpEdges(sql, project))).toEqual({});
  });

  test("overrules max_changes, which stops a run before it changes anything", async () => {
    const project = newProject();
    await insertEdges(sql, project, [...copiesOf("a"), ...copiesOf("b"), { id: "c", t_invalid: -40 }]);
    const before = await dumpEdges(sql, project);
    expect((await compact({ project, max_changes: 2, dry_run: true })).status).toBe("succeeded");
    const run = await compact({ project, max_changes: 2 });
    expect(run).toMatchObject({ status: "failed", error: { code: "too_many_changes" }, counts: { exact_deduped: 0 } });
    expect(await dumpEdges(sql, project)).toEqual(before);

    const applied = await apply(run);
    expect(applied.counts).toEqual({ exact_deduped: 2, stale_gc: 1, semantic_merged: 0 });
    await undo(applied);
    expect((await compact({ project, max_changes: 3 })).counts).toEqual(applied.counts);
  });

  test("is refused for a plan that was made on another table", async () => {
    const project = newProject();
    await insertEdges(sql, project, copiesOf("a"));
    const plan = await compact({ project, dry_run: true });
    await sql`update compactor.runs set edge_table = 'other' where id = ${plan.id}`;
    await expect(apply({ ...plan, edge_table: "other" })).rejects.toMatchObject({ code: "table_mismatch" });
  });
});

test("a cancelled run counts what it applied, and the rest can be applied later", async () => {
  const project = newProject();
  await insertEdges(
    sql,
    project,
    Array.from({ length: 101 }, (_, n) => ({ id: `e${n}`, provenance: [`p${n}`] })),
  );
  const before = await dumpEdges(sql, project);
  // Locked rows hold up every batch from the second on.
  const holder = await sql.reserve();
  await holder`begin`;
  await holder`select from compactor.edges where project = ${project} and id like 'e%5' and id < 'e9' for update`;
  const started = await service.start({ project });
  await expect.poll(async () => liveIds(await dumpEdges(sql, project)).length).toBeLessThan(101);
  await cancelRun(service.context, { ...started, status: "running" });
  const run = await service.ended(started);
  await holder`rollback`;
  holder.release();

  const merged = Object.keys(mergesIn(await dumpEdges(sql, project))).length;
  expect(run).toMatchObject({ status: "canceled", counts: { exact_deduped: merged } });
  const rest = await apply(run);
  expect(rest.counts.exact_deduped).toBeGreaterThan(0);
  expect(rest.counts.exact_deduped + merged + run.details.skipped).toBe(100);
  await undo(rest);
  await undo(run);
  expect(await dumpEdges(sql, project)).toEqual(before);
});

test("purges only what this service soft-deleted long enough ago, and can undo that", async () => {
  const project = newProject();
  const names = ["old", "recent", "deletedAgain"];
  await insertEdges(sql, project, [...names.flatMap((name) => copiesOf(name)), { id: "theirs", deleted_at: -90 }]);
  const run = await compact({ project });
  const longAgo = daysFromNow(-11);
  await sql`update compactor.edges set deleted_at = ${longAgo} where project = ${project} and id in ('old', 'deletedAgain')`;
  await sql`update compactor.changes set applied_at = ${longAgo} where run = ${run.number} and edge_id = 'old'`;
  const before = await dumpEdges(sql, project);

  const purge = await compact({ project, purge_after_days: 10 });
  expect(purge).toMatchObject({ details: { purged: 1 }, counts: { stale_gc: 0 } });
  expect(Object.keys(await dumpEdges(sql, project))).toEqual(Object.keys(before).filter((id) => id !== "old"));
  await undo(purge);
  expect(await dumpEdges(sql, project)).toEqual(before);
});

test("warns of an empty project, and of ends that mean unset", async () => {
  const project = newProject();
  expect(await compact({ project })).toMatchObject({
    status: "succeeded",
    warnings: { empty_project: expect.any(String) },
  });
  await insertEdges(sql, project, [
    { id: "a", fact: "a", t_invalid: "0001-01-01T00:00:00Z" },
    { id: "b", fact: "b", t_invalid: "1970-01-01T00:00:00Z" },
  ]);
  const run = await compact({ project });
  expect(Object.keys(run.warnings)).toEqual(["unset_t_invalid"]);
  expect(run.counts.stale_gc).toBe(0);
});
