import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type CompactorClient, type Run } from "@compactor/client";
import type { Sql } from "postgres";
import { countRemoved, countsFor, insertMemory, readMemory } from "../../test/crashes/memory.ts";

export type Random = () => number;

export interface Work {
  client: CompactorClient;
  sql: Sql;
}

/** A memory as it is seeded, and as a run leaves it that nothing disturbs. */
export interface Reference {
  people: number;
  before: object;
  after: object;
}

export const PATIENCE_MS = 5 * 60_000;

export const pick = <Item>(random: Random, items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;

/** Repeats a call through an outage, as a caller must. Any other answer of the API is a fault. */
export async function persistently<Result>(call: () => Promise<Result>): Promise<Result> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(1000)) {
    try {
      return await call();
    } catch (error) {
      if ((error instanceof ApiError && error.status !== 503) || Date.now() > deadline) throw error;
    }
  }
}

async function seed({ sql }: Work, people: number): Promise<string> {
  // A new name for each try: one that seemed to fail may have committed.
  return persistently(async () => {
    const project = randomUUID();
    await insertMemory(sql, project, people);
    return project;
  });
}

export async function runUndisturbed(work: Work, people: number): Promise<Reference> {
  const project = await seed(work, people);
  const before = await readMemory(work.sql, project);
  await work.client.compact({ project, tier: 2 });
  const after = await readMemory(work.sql, project);
  assert.deepEqual(countRemoved(after, people), countsFor(people));
  return { people, before, after };
}

/** Compacts a new project, at once or by a dry run and its apply. Now and then it cancels, and undoes. */
export async function exercise(work: Work, { people, before, after }: Reference, random: Random): Promise<void> {
  const { client, sql } = work;
  const [planFirst, cancel, cancelAfterMs, undo] = [random() < 0.4, random() < 0.15, random() * 3000, random() < 0.6];
  const project = await seed(work, people);

  async function perform(start: (options: { idempotencyKey: string }) => Promise<Run>, mayCancel = false) {
    const options = { idempotencyKey: randomUUID() };
    const { id } = await persistently(() => start(options));
    if (mayCancel) await sleep(cancelAfterMs).then(() => persistently(() => client.cancel(id)));
    const run = await client.wait(id, { patienceMs: PATIENCE_MS, signal: AbortSignal.timeout(2 * PATIENCE_MS) });
    const label = `${run.kind} ${id}: ${run.status} ${JSON.stringify(run.error)}`;
    assert.ok(run.status === "succeeded" || (mayCancel && run.status === "canceled"), label);
    const { audit_id, duration, ...counts } = run.result as NonNullable<Run["result"]>;
    return { ...run, label, counts, memory: await persistently(() => readMemory(sql, project)) };
  }

  let start = (options: { idempotencyKey: string }): Promise<Run> => client.start({ project, tier: 2 }, options);
  if (planFirst) {
    const plan = await perform((options) => client.start({ project, tier: 2, dry_run: true }, options));
    assert.deepEqual([plan.counts, plan.memory], [countsFor(people), before], plan.label);
    start = (options) => client.startApply(plan.id, {}, options);
  }
  const run = await perform(start, cancel);
  assert.deepEqual(run.counts, countRemoved(run.memory, people), run.label);
  if (run.status === "succeeded") assert.deepEqual(run.memory, after, run.label);
  if (!undo) return;
  const undone = await perform((options) => client.startUndo(run.id, {}, options));
  assert.deepEqual([undone.counts, undone.memory], [run.counts, before], undone.label);
}
