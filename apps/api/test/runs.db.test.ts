import { afterAll, describe, expect, test } from "vitest";
import { startTestApi } from "../../../test/support/api.ts";
import { dumpEdges, insertEdges, liveIds, withDefaults } from "../../../test/support/edges.ts";
import { newProject, startService } from "../../../test/support/service.ts";
import { ndjson, textOf } from "./alone.ts";

const service = await startService();
const api = await startTestApi(service.env);
const [client, sql] = [api.client, service.sql];
afterAll(async () => {
  await api.stop();
  await service.stop();
});

async function projectOf(edges) {
  const project = newProject();
  await insertEdges(sql, project, edges);
  return project;
}

const messy = [
  { id: "a", provenance: ["ep1"] },
  { id: "b" },
  { id: "c", embedding: [1, 0] },
  { id: "old", fact: "=Ada lived in Oslo.", t_invalid: -90 },
];

describe("a run", () => {
  test("is planned, applied and undone over HTTP", async () => {
    const project = await projectOf(messy);
    const before = await dumpEdges(sql, project);
    const started = await api.call("POST /compactions", { json: { project, dry_run: true } });
    expect(started.status).toBe(202);
    const { body: plan } = await api.call(`GET ${started.headers.get("location")}?wait=60`);
    expect(plan).toMatchObject({ status: "succeeded", result: { exact_deduped: 2, stale_gc: 1 }, stage: null });
    expect((await client.project(project)).counts).toEqual({
      live: 4,
      soft_deleted: 0,
      stale: 1,
      without_embedding: 3,
    });

    const applied = await client.wait((await api.call(`POST /compactions/${plan.id}/apply`)).body);
    expect(applied).toMatchObject({ kind: "apply", parent_id: plan.id, result: { exact_deduped: 2, stale_gc: 1 } });
    expect(await client.project(project)).toMatchObject({ counts: { live: 1, soft_deleted: 2 }, last_run: applied });
    expect(await client.edge(project, "a")).toMatchObject({ merged_into: "c", resolved_id: "c" });
    expect(await client.edge(project, "c")).toMatchObject({ provenance: ["ep1"], resolved_id: null });
    expect(await client.audit(applied.result.audit_id)).toMatchObject({ compaction_id: applied.id, dry_run: false });

    const headers = { "content-type": "application/json" };
    const undone = await client.wait((await api.call(`POST /compactions/${applied.id}/undo`, { headers })).body);
    expect(await dumpEdges(sql, project)).toEqual(before);
    expect(await client.runs({ project, limit: 1 }).all()).toEqual([undone, applied, plan]);

    const { body: metrics } = await api.call("GET /metrics");
    expect(metrics).toContain('compactor_edges_removed_total{stage="exact"} 2\n');
    expect(metrics).toContain('compactor_edges_restored_total{stage="stale"} 1\n');
    expect(metrics).toContain('compactor_runs{kind="apply",status="succeeded"} 1\n');
    expect(metrics).toMatch(/_count{method="POST",route="\/compactions\/:id\/undo",status="202"} 1\n/);
    expect(metrics).not.toContain(project);
  });

  test("lists, filters and exports its changes, and hides their content when its window closes", async () => {
    const { id } = await client.compact({ project: await projectOf(messy) });
    const changes = await client.changes(id, { limit: 1 }).all();
    expect(changes).toMatchObject([
      { stage: "exact", edge_id: "b", state: "applied", survivor: { id: "c", fact: "Ada works at Acme." } },
      { stage: "exact", edge_id: "a", edge: { source: "ada", created_at: "2025-01-01T00:00:00Z" } },
      { stage: "stale", edge_id: "old", survivor_id: null, survivor: null },
    ]);
    expect(await client.changes(id, { stage: "exact", edge_id: "a" }).all()).toEqual([changes[1]]);
    expect(await client.changes(id, { state: "planned" }).all()).toEqual([]);
    expect(await textOf(client.exportChanges(id, "ndjson"))).toBe(ndjson(changes));
    expect(await textOf(client.exportChanges(id, "csv", { stage: "stale" }))).toMatch(
      /^stage,.*\r\nstale,.*'=Ada.*\r\n$/,
    );

    await sql`update compactor.runs set undoable_until = now() where id = ${id}`;
    expect(await client.changes(id).all()).toEqual(
      changes.map((change) => ({ ...change, edge: null, survivor: null })),
    );
    await expect(client.startUndo(id)).rejects.toMatchObject({ status: 409, code: "undo_window_closed" });
  });

  test("says why it cannot be applied or undone, and why a change was skipped", async () => {
    const { id } = await client.compact({ project: await projectOf(messy), dry_run: true });
    await expect(client.startUndo(id)).rejects.toMatchObject({ status: 409, code: "not_undoable" });
    await expect(client.startApply(id, { exclude_edge_ids: ["z"] })).rejects.toMatchObject({
      code: "unknown_edge_ids",
    });
    const applied = await client.wait(await client.startApply(id, { exclude_edge_ids: ["a"] }));
    expect(await client.changes(applied.id, { state: "skipped" }).all()).toMatchObject([{ reason: "excluded" }]);
    await expect(client.startApply(applied.id)).rejects.toMatchObject({ status: 409, code: "not_applicable" });
  });
});

describe("reviews", () => {
  test("hold a pair while both edges are live, unchanged and undecided", async () => {
    const pair = (name, more = {}) => [
      { id: `${name}1`, fact: name },
      { id: `${name}2`, fact: name, t_invalid: -1, ...more },
    ];
    const project = await projectOf(["edited", "deleted", "decided", "open"].flatMap((name) => pair(name)));
    await client.compact({ project });
    const run = await client.compact({ project });
    expect(await client.keptPairs(run.id, { reason: "would_shorten", limit: 3 }).all()).toHaveLength(4);
    expect(await client.reviews(project, { limit: 1 }).all()).toHaveLength(4);

    await sql`update compactor.edges set fact = 'new' where project = ${project} and id = 'edited1'`;
    await sql`update compactor.edges set deleted_at = now() where project = ${project} and id = 'deleted2'`;
    await client.decide(project, { keep_id: "decided1", drop_id: "decided2", verdict: "distinct" });
    expect(await client.reviews(project).all()).toMatchObject([
      { keep_id: "open2", drop: { id: "open1", fact: "open" }, reason: "would_shorten", compaction_id: run.id },
    ]);

    const barred = await client.decide(project, { keep_id: "open2", drop_id: "open1", verdict: "duplicate" });
    expect(barred.warnings).toMatchObject([{ code: "would_shorten", message: expect.stringContaining("Swap") }]);
    const allowed = await client.decide(project, { keep_id: "open1", drop_id: "open2", verdict: "duplicate" });
    expect(allowed.warnings).toEqual([]);
    await client.compact({ project });
    expect(await client.edge(project, "open2")).toMatchObject({ resolved_id: "open1" });
  });

  test("show Claude's reason for a conflict", async () => {
    service.claude.judge = () => "conflict";
    const project = await projectOf([
      { id: "a", embedding: [1, 0] },
      { id: "b", fact: "Ada does not work at Acme.", embedding: [1, 0.1] },
    ]);
    await client.compact({ project, tier: 2 });
    expect(await client.reviews(project).all()).toMatchObject([
      { stage: "semantic", reason: "conflict", explanation: expect.any(String), similarity: expect.closeTo(0.995) },
    ]);
  });
});

describe("importing after a run", () => {
  const file = withDefaults([
    { id: "a", provenance: ["ep1"], t_valid: "2020-01-01T00:00:00Z", embedding: [1, 2], deleted_at: null },
    { id: "b", provenance: ["ep2", "ep3"], t_valid: "2022-01-01T00:00:00Z", embedding: null, deleted_at: null },
  ]);
  async function compacted() {
    const project = newProject();
    await client.importEdges(project, ndjson(file));
    await client.compact({ project });
    return project;
  }

  test("leaves merges and what survivors inherited as they are, also once the merged edge is erased", async () => {
    const project = await compacted();
    const before = await dumpEdges(sql, project);
    expect(before.b).toMatchObject({ provenance: ["ep2", "ep3", "ep1"], t_valid: file[0].t_valid, embedding: [1, 2] });
    expect(await client.importEdges(project, ndjson(file))).toMatchObject({ updated: 0, unchanged: 2 });
    await sql`delete from compactor.edges where project = ${project} and id = 'a'`;
    expect(await client.importEdges(project, ndjson([file[1]]))).toMatchObject({ updated: 0, unchanged: 1 });
    expect(await dumpEdges(sql, project)).toEqual({ b: before.b });
  });

  test.for([{ fact: "Ada left Acme." }, { t_invalid: "2024-01-01T00:00:00Z" }])(
    "revives a merged edge in the file once its survivor has %j",
    async (change) => {
      const project = await compacted();
      const result = await client.importEdges(project, ndjson([file[0], { ...file[1], ...change }]));
      expect(result).toMatchObject({ updated: 2, unchanged: 0, warnings: [{ code: "survivor_changed" }] });
      expect(await client.edge(project, "a")).toMatchObject({ deleted_at: null, merged_into: null });
    },
  );

  test("changes what is a survivor's own, and warns when it now says something else", async () => {
    const project = await compacted();
    const edited = { ...file[1], provenance: ["ep3", "ep4"], fact: "Ada left Acme." };
    const { warnings } = await client.importEdges(project, ndjson([edited]));
    expect(warnings).toMatchObject([{ code: "survivor_changed" }]);
    expect(await client.edge(project, "b")).toMatchObject({ provenance: ["ep3", "ep1", "ep4"], fact: edited.fact });
  });

  test.for([{ fact: "Ada runs Acme." }, { t_invalid: "2099-01-01T00:00:00Z" }])(
    "revives a merged edge that changes: %j",
    async (change) => {
      const project = await compacted();
      await client.importEdges(project, ndjson([{ id: "a", source: "ada", target: "acme", ...change }]));
      expect(await client.edge(project, "a")).toMatchObject({ ...change, deleted_at: null, merged_into: null });
    },
  );

  test("or during one neither deadlocks nor loses a write", async () => {
    const edges = withDefaults(Array.from({ length: 1000 }, (_, n) => ({ id: `e${n}`, fact: `fact ${n % 50}` })));
    const project = await projectOf(edges);
    let isRunning = true;
    const run = client.compact({ project }).finally(() => {
      isRunning = false;
    });
    const rewrite = (attributes) => client.importEdges(project, ndjson(edges.map((edge) => ({ ...edge, attributes }))));
    for (let round = 0; isRunning; round++) await Promise.all([rewrite({ round }), rewrite({ round })]);
    await rewrite({ last: true });

    const { status, result } = await run;
    const dump = await dumpEdges(sql, project);
    expect(status).toBe("succeeded");
    expect(liveIds(dump)).toHaveLength(1000 - result.exact_deduped);
    expect(Object.values(dump).filter((edge) => edge.attributes.last)).toHaveLength(1000);
  });
});
