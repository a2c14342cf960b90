import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { CompactorClient, Run } from "@compactor/client";
import type { Sql } from "postgres";
import { CONTESTED, countRemoved, isOf, isWriters, memoryOf } from "./memory.ts";
import { persistently, waitUntil } from "./patience.ts";
import type { Store } from "./stores.ts";
import { Writer } from "./writer.ts";

export type Random = () => number;

export interface Work {
  client: CompactorClient;
  sql: Sql;
  store: Store;
  /** How many writes of the live writer were checked. */
  writes: number;
}

type Job = "tier 1" | "tier 2" | "nodes";
type Start = (options: { idempotencyKey: string }) => Promise<Run>;

/** A memory as it is seeded, and as each job leaves it when nothing disturbs it. */
export interface Reference {
  people: number;
  before: string[];
  after: Map<Job, string[]>;
}

export const pick = <Item>(random: Random, items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;

let projects = 0;

/** A new name for each try: one that seemed to fail may have committed. */
function seed({ store }: Work, people: number): Promise<string> {
  return persistently(async () => {
    const project = `fa${String(projects++).padStart(6, "0")}`;
    await store.insert(project, memoryOf(project, people));
    return project;
  });
}

/** Less what must differ between two projects: the name, and the live writer's edges. */
async function dump({ store }: Work, project: string): Promise<string[]> {
  const rows = await persistently(() => store.dump(project));
  return rows.flatMap((row) => (isWriters(row) ? [] : row.replaceAll(project, ""))).sort();
}

const tierOf = (job: Job) => (job === "tier 2" ? 2 : 1);

function starter({ client }: Work, job: Job, project: string, dry_run = false): Start {
  if (job === "nodes") return (options) => client.startNodes({ project, dry_run }, options);
  return (options) => client.start({ project, dry_run, tier: tierOf(job) }, options);
}

/** With `contested` of the live writer's copies merged. */
function countsFor(job: Job, people: number, contested: number) {
  if (job === "nodes") return { exact_deduped: 0, stale_gc: 0, semantic_merged: 0, nodes_merged: people };
  const semantic_merged = job === "tier 2" ? people : 0;
  return { exact_deduped: 2 * people + contested, stale_gc: people, semantic_merged, nodes_merged: 0 };
}

/** Watches the database: reading a run through the API would mend it, and hide whether the workers do. */
async function ended({ client, sql }: Work, id: string, mayBeCanceled = false) {
  const finished = () => sql`select from compactor.runs where id = ${id} and finished_at is not null`;
  await waitUntil(`run ${id} ends`, async () => (await persistently(finished)).length);
  const run = await persistently(() => client.run(id));
  const label = `${run.kind} ${id} in ${run.input.project}: ${run.status} ${JSON.stringify(run.error ?? run.details)}`;
  assert.ok(run.status === "succeeded" || (mayBeCanceled && run.status === "canceled"), label);
  const { exact_deduped, stale_gc, semantic_merged } = run.result as NonNullable<Run["result"]>;
  const counts = { exact_deduped, stale_gc, semantic_merged, nodes_merged: run.details.nodes_merged ?? 0 };
  return { ...run, label, counts };
}

async function perform(work: Work, start: Start, cancelAfterMs?: number) {
  const options = { idempotencyKey: randomUUID() };
  const { id } = await persistently(() => start(options));
  if (cancelAfterMs !== undefined) await sleep(cancelAfterMs).then(() => persistently(() => work.client.cancel(id)));
  return ended(work, id, cancelAfterMs !== undefined);
}

/** The first run of a schedule. It may fire again before it is deleted, and then finds nothing to do. */
async function performOnSchedule(work: Work, job: Job, project: string) {
  const { client, sql } = work;
  const schedule = { cron: "@every 5s", projects: [project], input: { tier: tierOf(job) } };
  await persistently(() => client.putSchedule(project, schedule));
  const first = () => sql`select id from compactor.runs where project = ${project} order by number limit 1`;
  const { id } = await waitUntil(`the schedule ${project} fires`, async () => (await persistently(first))[0]);
  const run = await ended(work, id);
  await persistently(() => client.deleteSchedule(project)).catch((error) => assert.equal(error.code, "not_found"));
  return run;
}

export async function runUndisturbed(work: Work, people: number): Promise<Reference> {
  const project = await seed(work, people);
  const reference: Reference = { people, before: await dump(work, project), after: new Map() };
  for (const job of ["tier 1", "tier 2", ...(work.store.mergesNodes ? ["nodes"] : [])] as Job[]) {
    const run = await perform(work, starter(work, job, project));
    assert.deepEqual(run.counts, countsFor(job, people, CONTESTED), run.label);
    reference.after.set(job, await dump(work, project));
    const undo = await perform(work, (options) => work.client.startUndo(run.id, {}, options));
    assert.deepEqual(await dump(work, project), reference.before, undo.label);
  }
  return reference;
}

/** Does a job on a new project: at once, by a dry run and its apply, or on a schedule. It may cancel, and undo. */
export async function exercise(work: Work, { people, before, after }: Reference, random: Random): Promise<void> {
  const { client, store } = work;
  const job = pick(random, [...after.keys()]);
  const way = pick(random, ["at once", "at once", "planned", "planned", job === "nodes" ? "at once" : "scheduled"]);
  const [cancelAfterMs, undoes] = [random() < 0.15 ? random() * 5000 : undefined, random() < 0.7];
  const project = await seed(work, people);
  const writer = new Writer(store, project, random);

  async function observe(performing: ReturnType<typeof ended>, mayReword = true) {
    const run = await writer.during(performing, mayReword);
    const live = await persistently(() => store.liveFacts(project));
    writer.check(live, run.label);
    const ids = Object.keys(live);
    const contested = CONTESTED - ids.filter(isOf("contested")).length;
    return { ...run, contested, removed: countRemoved(ids, people), rows: await dump(work, project) };
  }

  let start = starter(work, job, project);
  if (way === "planned") {
    const plan = await observe(perform(work, starter(work, job, project, true)));
    const planned = plan.counts.exact_deduped - 2 * people;
    assert.ok(job === "nodes" || (planned >= 0 && planned <= CONTESTED), plan.label);
    assert.deepEqual(
      [plan.counts, plan.contested, plan.rows],
      [countsFor(job, people, planned), 0, before],
      plan.label,
    );
    start = (options) => client.startApply(plan.id, {}, options);
  }
  const run = await observe(
    way === "scheduled" ? performOnSchedule(work, job, project) : perform(work, start, cancelAfterMs),
  );
  assert.deepEqual(run.counts, { ...run.removed, nodes_merged: run.counts.nodes_merged }, run.label);
  if (run.status === "succeeded") {
    assert.deepEqual([run.counts, run.rows], [countsFor(job, people, run.contested), after.get(job)], run.label);
  }
  if (undoes && way !== "scheduled") {
    const undoing = perform(work, (options) => client.startUndo(run.id, {}, options));
    const undo = await observe(undoing, false);
    assert.deepEqual([undo.counts, undo.contested, undo.rows], [run.counts, 0, before], undo.label);
  }
  work.writes += writer.written.size;
}
