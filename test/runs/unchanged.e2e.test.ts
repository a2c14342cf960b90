import { createHash } from "node:crypto";
import { parseCompactionInput, parseNodeRunInput } from "@compactor/contract";
import { afterAll, expect, test } from "vitest";
import { storeFor } from "../../apps/cli/src/store.ts";
import { isUnchanged } from "../../apps/worker/src/sweep/unchanged.ts";
import { seededRandom } from "../../bench/vectors.ts";
import { startTestApi } from "../support/api.ts";
import { daysFromNow, insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService();
const api = await startTestApi(service.env);
const [{ sql, claude, fire }, { client }] = [service, api];
afterAll(() => Promise.all([api.stop(), service.stop()]));

const STORIES = Number(process.env.TEST_STORIES ?? 6);

/** Any change in what Claude is shown can change its verdict. */
const fickle = (keep, drop) =>
  ["duplicate", "duplicate", "distinct", "unsure", "reverse"][
    createHash("sha1")
      .update(JSON.stringify([keep, drop]))
      .digest()[0] % 5
  ];

/** Whether a firing would pass over the project, at another time or under another model. */
async function wouldPass(project, definition, { days = 0, model = service.settings.claude.model } = {}) {
  const services = { ...service.context, store: storeFor(service.settings), judge: { model, concurrency: 1 } };
  const inputs = [parseCompactionInput({ ...definition.input, project })];
  if (definition.merge_nodes) inputs.push(parseNodeRunInput({ project }));
  return isUnchanged(services, "schedule:nightly", inputs, new AbortController().signal, daysFromNow(days));
}

async function firedOn(edges, definition = {}) {
  const project = newProject();
  await insertEdges(sql, project, edges);
  await fire({ projects: [project], skip_unchanged: true, ...definition });
  return project;
}

function storyOf(seed: number) {
  const [project, random] = [newProject(), seededRandom(seed)];
  const pick = (items) => items[Math.floor(random() * items.length)];
  const fact = () => `Story ${"s".repeat(seed % 1000)} says ${pick([..."abcdef"])}.`;
  const vector = () => pick([null, [1, 0, 0], [1, 0.1, 0], [0, 1, 0], [0, 1, 0.1], [0, 0, 1]]);
  const time = (...days) => pick([null, ...days.map((day) => daysFromNow(day).replace(/T.*/, "T00:00:00Z"))]);
  let count = 0;
  const edge = () => ({
    id: `e${++count}`,
    fact: fact(),
    embedding: vector(),
    t_valid: time(-300, -200, -100, 50),
    t_invalid: pick([null, null, time(-40, -10, 90)]),
    created_at: new Date(Date.UTC(2025, 0, 1, 0, 0, Math.floor(random() * 1e6))).toISOString(),
    provenance: [`episode ${count}`],
    attributes: { user_id: pick(["ada", "ada", "ada", "bo"]) },
  });
  const some = async () =>
    pick(await sql`select * from compactor.edges where project = ${project} and deleted_at is null order by id`);
  const update = async (fields) =>
    sql`update compactor.edges set ${sql(fields)} where project = ${project} and id = ${(await some())?.id ?? ""}`;
  const edits = [
    () => insertEdges(sql, project, [edge()]),
    () => update({ fact: fact() }),
    () => update({ embedding: vector() }),
    () => update({ t_valid: time(-400, -50) }),
    () => update({ t_invalid: time(-40, 90) }),
    () => update({ attributes: { user_id: pick(["ada", "bo"]) } }),
    async () => sql`delete from compactor.edges where project = ${project} and id = ${(await some())?.id ?? ""}`,
    () => sql`update compactor.edges set deleted_at = null, merged_into = null where project = ${project}`,
    async () => {
      const verdict = pick(["duplicate", "supersedes", "distinct"]);
      const json = { keep_id: (await some())?.id, drop_id: (await some())?.id, verdict };
      await api.call(`POST /projects/${project}/reviews`, { json });
    },
    () => sql`delete from compactor.decisions where project = ${project}`,
    async () => {
      const runs = await client.runs({ project }).all();
      const made = runs.filter(({ kind, input }) => kind === "compact" && !input.dry_run);
      if (made.length > 0) await client.wait(await client.startUndo(pick(made).id));
    },
  ];
  return { project, random, edge, edit: () => pick(edits)() };
}

test.for([
  [1000, { tier: 1 }],
  [2000, { tier: 2 }],
  [3000, { tier: 2, keep: "fullest", scope: "both", fold_text: true }],
] as const)(
  "never passes over a project in which a run finds something: %j",
  { timeout: 30_000 * STORIES },
  async ([seed, input]) => {
    claude.judge = fickle;
    const stories = Array.from({ length: STORIES }, (_, place) => storyOf(seed + place));
    for (const { project, edge } of stories) await insertEdges(sql, project, Array.from({ length: 10 }, edge));
    const projects = stories.map(({ project }) => project);
    const reviewsOf = async (project) =>
      (await client.reviews(project).all()).map(({ keep_id, drop_id }) => [keep_id, drop_id]);
    let passed = 0;

    for (let night = 0; night < 5; night++) {
      const late = await sql.reserve();
      await late`begin`;
      for (const { project, random, edge, edit } of stories) {
        if (night > 1 && random() < 0.6) await edit();
        if (random() < 0.1) await insertEdges(late, project, [edge()]);
      }
      const [{ last }] = await sql`select coalesce(max(number), 0) as last from compactor.runs`;
      const firing = await fire({ projects, input, skip_unchanged: true });
      const ran = (await sql`select project from compactor.runs where number > ${last}`).map(({ project }) => project);
      expect(firing.outcomes).toMatchObject({ done: ran.length, unchanged: STORIES - ran.length });

      for (const project of projects.filter((name) => !ran.includes(name))) {
        const reviews = await reviewsOf(project);
        const run = await service.compact({ project, ...input, dry_run: true });
        const found = [await service.changes(run), run.details.llm_calls ?? 0, await reviewsOf(project)];
        expect(found, `story ${seed + projects.indexOf(project)}, night ${night}`).toEqual([[], 0, reviews]);
        passed++;
      }
      await late`commit`;
      late.release();
    }
    expect(passed).toBeGreaterThan(0);
  },
);

const inherits = [
  { id: "copy", t_valid: -90, provenance: ["episode"], embedding: [1, 0] },
  { id: "kept", t_valid: -9 },
  { id: "reworded", fact: "Acme employs Ada.", t_valid: -5, embedding: [1, 0.1] },
  { id: "other", fact: "Bo sings.", embedding: [0, 1] },
  { id: "stale", fact: "Over.", t_invalid: -40 },
];

test("sets a run's own changes aside, but not another input, model or vector", async () => {
  claude.judge = () => "duplicate";
  const definition = { input: { tier: 2 } };
  const project = await firedOn(inherits, definition);
  expect((await client.runs({ project }).all())[0].result).toMatchObject({
    exact_deduped: 1,
    stale_gc: 1,
    semantic_merged: 1,
  });
  expect(await wouldPass(project, definition)).toBe(true);
  expect(await wouldPass(project, definition, { model: "claude-opus-5-6" })).toBe(false);
  expect(await wouldPass(project, { input: { tier: 2, similarity_threshold: 0.8 } })).toBe(false);
  expect(await wouldPass(project, { ...definition, merge_nodes: true })).toBe(false);
  await sql`update compactor.edges set embedding = '{1, 0}' where project = ${project} and id = 'other'`;
  expect(await wouldPass(project, definition)).toBe(false);
});

test.for([
  ["an end goes stale", [{ id: "a", t_invalid: -20 }], {}],
  ["a fact begins", [{ id: "a" }, { id: "b", t_valid: 10 }], {}],
  ["a merged edge may be purged", [{ id: "a" }, { id: "b" }], { purge_after_days: 10 }],
])("runs again on the day that %s", async ([, edges, input]) => {
  const project = await firedOn(edges, { input });
  expect([
    await wouldPass(project, { input }, { days: 9.9 }),
    await wouldPass(project, { input }, { days: 10.1 }),
  ]).toEqual([true, false]);
});

test("a dry firing plans again only once its last plan can no longer be applied, or has been", async () => {
  const definition = { input: { dry_run: true } };
  const expiring = await firedOn(inherits, definition);
  const applied = await firedOn(inherits, definition);
  const passes = () => Promise.all([expiring, applied].map((project) => wouldPass(project, definition)));
  expect(await passes()).toEqual([true, true]);
  await sql`update compactor.runs set undoable_until = now() where project = ${expiring}`;
  await client.wait(await client.startApply((await client.runs({ project: applied }).all())[0].id));
  expect(await passes()).toEqual([false, false]);
});

test.for([
  ["a pair without a verdict", { tier: 2, max_llm_calls: 0 }],
  ["a failure", { max_changes: 0 }],
])("runs again after %s", async ([, input]) => {
  const edges = inherits.map((edge) => ({ ...edge, source: "someone new" }));
  expect(await wouldPass(await firedOn(edges, { input }), { input })).toBe(false);
});

test.for([
  ["planned", "other", "fact = 'Ada works at Acme.'"],
  ["applied", "other", "t_invalid = '2020-01-01'"],
  ["applied", "kept", "fact = 'Bo sings.'"],
  ["applied", "kept", "embedding = '{0, 1}'"],
  ["applied", "copy", "deleted_at = null"],
])("runs again if, as a change was %s, someone gave the edge %s %s", async ([state, id, edit]) => {
  const [project, definition] = [newProject(), { input: { tier: 2 } }];
  await insertEdges(sql, project, [inherits[0], inherits[1], inherits[3]]);
  await sql.unsafe(`create function meddle() returns trigger language plpgsql as $$
      begin update compactor.edges set ${edit} where project = '${project}' and id = '${id}'; return null; end $$;
    create constraint trigger meddle after insert or update on compactor.changes initially deferred
      for each row when (new.state = '${state}') execute function meddle()`);
  await fire({ projects: [project], skip_unchanged: true, ...definition }).finally(
    () => sql`drop function meddle cascade`,
  );
  expect(await wouldPass(project, definition)).toBe(false);
});

test("a schedule that merges nodes shows how many projects its last firing passed over", async () => {
  const projects = [newProject(), newProject()];
  for (const project of projects) await insertEdges(sql, project, [{ id: "a" }]);
  const stored = await client.putSchedule("shown", {
    cron: "0 0 29 2 *",
    projects,
    merge_nodes: true,
    skip_unchanged: true,
  });
  expect(stored.skip_unchanged).toBe(true);
  for (const unchanged of [0, 1]) {
    await insertEdges(sql, projects[0], [{ id: `new ${unchanged}`, fact: `Fact ${unchanged}.` }]);
    await service.context.temporal.schedule.getHandle("compaction-shown").trigger();
    await expect
      .poll(async () => (await client.schedule("shown")).last_firing)
      .toMatchObject({ succeeded: 2 - unchanged, unchanged, cost_usd: 0 });
  }
});

test("runs again once a person has decided on a pair", async () => {
  const project = await firedOn([
    { id: "new", fact: "Ada sings." },
    { id: "old", fact: "Ada is a singer." },
  ]);
  expect(await wouldPass(project, {})).toBe(true);
  await api.call(`POST /projects/${project}/reviews`, {
    json: { keep_id: "new", drop_id: "old", verdict: "duplicate" },
  });
  expect(await wouldPass(project, {})).toBe(false);
});
