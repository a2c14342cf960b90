import { afterAll, expect, test } from "vitest";
import { storeFor } from "../../apps/cli/src/store.ts";
import { forgetExpiredRuns } from "../../apps/worker/src/operations/housekeeping.ts";
import { pruneOldRuns, pruneUnusedCaches } from "../../apps/worker/src/operations/retention.ts";
import { startTestApi } from "../support/api.ts";
import { dumpEdges, insertEdges } from "../support/edges.ts";
import { startEmbeddingsStandIn } from "../support/embeddings-stand-in.ts";
import { newProject, startService } from "../support/service.ts";

const embeddings = await startEmbeddingsStandIn({ embed: () => [1, 0] });
const service = await startService({ env: { EMBEDDINGS_URL: embeddings.url, EMBEDDINGS_MODEL: "small" } });
const api = await startTestApi(service.env);
const [{ sql, compact, claude }, { client }] = [service, api];
afterAll(() => Promise.all([api.stop(), service.stop(), embeddings.close()]));

/** Moves all that has happened into the past, and does the housekeeping. */
async function letPass(days: number, settings: { retentionDays?: number } = { retentionDays: 30 }) {
  const back = (column) => sql`${sql(column)} = ${sql(column)} - ${days}::float8 * interval '1 day'`;
  await sql`update compactor.runs set ${back("finished_at")}, ${back("undoable_until")}`;
  await sql`update compactor.changes set ${back("applied_at")}`;
  await sql`update compactor.edges set ${back("deleted_at")}`;
  await sql`update compactor.verdicts set ${back("used_at")}`;
  await sql`update compactor.embeddings set ${back("used_at")}`;
  const keeper = { ...service.context, store: storeFor(service.settings), ...settings };
  for (const chore of [forgetExpiredRuns, pruneOldRuns, pruneUnusedCaches]) await chore(keeper);
}

const edgeIdsIn = async (run) => (await service.changes(run)).map(({ edge_id }) => edge_id);

test("an old run loses its changes, but for a soft delete until that is purged for good", async () => {
  const project = newProject();
  await insertEdges(sql, project, [{ id: "copy" }, { id: "kept" }, { id: "stale", fact: "Over.", t_invalid: -40 }]);
  const plan = await compact({ project, dry_run: true });
  const run = await service.apply(plan);
  await letPass(29);
  await letPass(2, {});
  expect(await client.changes(run.id).all()).toHaveLength(2);

  await letPass(0);
  expect([await edgeIdsIn(plan), await edgeIdsIn(run)]).toEqual([[], ["copy"]]);
  expect(await client.changes(run.id).all()).toEqual([]);
  expect(await client.run(run.id)).toMatchObject({ result: run.counts, warnings: [{ code: "past_retention" }] });
  expect(await client.audit(run.audit.id)).toMatchObject(run.counts);

  await service.undo(await compact({ project, purge_after_days: 30 }));
  await letPass(31);
  const purge = await compact({ project, purge_after_days: 30 });
  expect(Object.keys(await dumpEdges(sql, project))).toEqual(["kept"]);
  await letPass(31);
  expect([await edgeIdsIn(run), await edgeIdsIn(purge)]).toEqual([[], []]);
});

test("a run that can still be undone keeps all, and so do those after it", async () => {
  const project = newProject();
  await insertEdges(sql, project, [{ id: "stale", t_invalid: -40 }]);
  const first = await compact({ project });
  await sql`update compactor.runs set undoable_until = now() + interval '90 days' where id = ${first.id}`;
  await insertEdges(sql, project, [{ id: "later", t_invalid: -40 }]);
  const second = await compact({ project });
  await letPass(31);
  expect(await edgeIdsIn(second)).toEqual(["later"]);
  expect((await service.undo(first)).counts.stale_gc).toBe(1);
});

test("a review and a decision outlast the run that raised them", async () => {
  const project = newProject();
  const pair = (fact) => [
    { id: `${fact}-old`, fact },
    { id: `${fact}-new`, fact, t_invalid: 400 },
  ];
  await insertEdges(sql, project, [...pair("open"), ...pair("decided")]);
  const first = await compact({ project });
  await client.decide(project, { keep_id: "decided-new", drop_id: "decided-old", verdict: "distinct" });
  await letPass(31);
  expect(await client.keptPairs(first.id).all()).toEqual([]);
  expect(await client.reviews(project).all()).toMatchObject([{ drop_id: "open-old", reason: "would_shorten" }]);

  await compact({ project });
  await letPass(31);
  expect(await service.keptPairs(first)).toEqual([]);
  expect(await client.reviews(project).all()).toHaveLength(1);
  expect(await sql`select from compactor.decisions where project = ${project}`).toHaveLength(1);
});

test("the caches lose what no run has used for that long", async () => {
  const [used, idle] = [newProject(), newProject()];
  // Vectors also go when an undo window closes, so these windows stay open.
  const night = async (project) => {
    const run = await compact({ project, tier: 2 });
    await sql`update compactor.runs set undoable_until = now() + interval '1 year' where id = ${run.id}`;
    return run;
  };
  await insertEdges(sql, used, [{ id: "a" }, { id: "b", fact: "Acme employs Ada." }]);
  await insertEdges(sql, idle, [
    { id: "a", fact: "Bo sings." },
    { id: "b", fact: "Bo is a singer." },
  ]);
  await Promise.all([used, idle].map(night));
  await letPass(20);
  await night(used);
  await letPass(20);
  expect([...(await sql`select distinct project from compactor.scan_cache`)]).toEqual([{ project: used }]);

  const asked = () => [claude.requests.length, embeddings.textsAsked().length];
  expect((await night(used)).details).toMatchObject({ cached_verdicts: 1, vectors_compared: 0 });
  expect(asked()).toEqual([2, 4]);
  expect((await night(idle)).details).toMatchObject({ cached_verdicts: 0, candidate_pairs: 1 });
  expect(asked()).toEqual([3, 6]);
});
