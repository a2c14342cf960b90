import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { CompactorClient, Run, Sweep } from "@compactor/client";
import type { Sql } from "postgres";
import { type Counts, INPUTS, type Job, NO_CHANGES, sumOf } from "./jobs.ts";
import { persistently, waitUntil } from "./patience.ts";

export interface Service {
  client: CompactorClient;
  sql: Sql;
}

/** What the service says that a run or a sweep did in one project. */
export interface Report {
  label: string;
  counts: Counts;
  /** False if the work was cancelled before its end. */
  isWhole: boolean;
}

export interface Ended {
  id: string;
  reportOn(project: string): Report;
}

type Options = { idempotencyKey: string };
export type Start = (options: Options) => Promise<{ id: string }>;

/** A run and a sweep offer the same operations, and must pass the same checks. */
export interface Operations {
  start(job: Job, projects: string[], dry_run: boolean): Start;
  apply(id: string): Start;
  undo(id: string): Start;
  cancel(id: string): Promise<unknown>;
  ended(id: string, mayBeCanceled: boolean): Promise<Ended>;
}

/** Watches the database: reading a run or a sweep through the API would mend it, and hide whether the workers do. */
async function waitForEnd(sql: Sql, table: "runs" | "sweeps", id: string): Promise<void> {
  const finished = () => sql`select from compactor.${sql(table)} where id = ${id} and finished_at is not null`;
  await waitUntil(`${id} in ${table} ends`, async () => (await persistently(finished)).length);
}

const labelOf = (noun: string, { kind, id, status, error, details }: Run | Sweep): string =>
  `${noun} ${id} (${kind}): ${status} ${JSON.stringify(error ?? details)}`;

function countsOf({ result, details }: Run | Sweep): Counts {
  const { exact_deduped, stale_gc, semantic_merged } = result as Sweep["result"];
  return { exact_deduped, stale_gc, semantic_merged, ended: details.ended, nodes_merged: details.nodes_merged };
}

const endedWell = ({ status }: Run | Sweep, mayBeCanceled: boolean): boolean =>
  status === "succeeded" || (mayBeCanceled && status === "canceled");

export const runsOf = ({ client, sql }: Service): Operations => ({
  start:
    (job, [project], dry_run) =>
    (options) => {
      const input = { ...INPUTS[job], project, dry_run };
      return job === "nodes" ? client.startNodes(input, options) : client.start(input, options);
    },
  apply: (id) => (options) => client.startApply(id, {}, options),
  undo: (id) => (options) => client.startUndo(id, {}, options),
  cancel: (id) => client.cancel(id),
  async ended(id, mayBeCanceled) {
    await waitForEnd(sql, "runs", id);
    const run = await persistently(() => client.run(id));
    const label = labelOf("run", run);
    assert.ok(endedWell(run, mayBeCanceled), label);
    return { id, reportOn: () => ({ label, counts: countsOf(run), isWhole: run.status === "succeeded" }) };
  },
});

export const sweepsOf = ({ client, sql }: Service): Operations => ({
  start: (job, projects, dry_run) => (options) =>
    client.startSweep({ projects, input: { ...INPUTS[job], dry_run }, nodes_only: job === "nodes" }, options),
  apply: (id) => (options) => client.startSweepApply(id, {}, options),
  undo: (id) => (options) => client.startSweepUndo(id, {}, options),
  cancel: (id) => client.cancelSweep(id),
  async ended(id, mayBeCanceled) {
    await waitForEnd(sql, "sweeps", id);
    const sweep = await persistently(() => client.sweep(id));
    const members = await persistently(() => client.sweptProjects(id).all());
    const fared = members.map(({ project, outcome, error }) => [project, outcome, error]);
    const label = `${labelOf("sweep", sweep)} ${JSON.stringify(fared)}`;
    assert.ok(endedWell(sweep, mayBeCanceled), label);

    for (const { outcome, runs } of members) {
      assert.ok(outcome === "done" || (outcome === "canceled" && sweep.status === "canceled"), label);
      assert.ok(runs.length <= 1 && runs.every((run) => endedWell(run, outcome === "canceled")), label);
    }
    for (const [outcome, count] of Object.entries(sweep.outcomes)) {
      assert.equal(count, members.filter((member) => member.outcome === outcome).length, label);
    }
    assert.deepEqual(countsOf(sweep), sumOf(members.flatMap(({ runs }) => runs.map(countsOf))), label);

    /** A project has no run if a cancel came first, or if an undo found nothing to take back in it. */
    function reportOn(project: string): Report {
      const member = members.find((each) => each.project === project);
      const run = member?.runs[0];
      const isWhole = sweep.status === "succeeded" || member?.outcome === "done";
      return { label, counts: run ? countsOf(run) : NO_CHANGES, isWhole };
    }
    return { id, reportOn };
  },
});

/** Starts a run or a sweep just once, however often the request has to be sent, and waits for its end. */
export async function perform(operations: Operations, start: Start, cancelAfterMs?: number): Promise<Ended> {
  const options = { idempotencyKey: randomUUID() };
  const { id } = await persistently(() => start(options));
  if (cancelAfterMs !== undefined) await sleep(cancelAfterMs).then(() => persistently(() => operations.cancel(id)));
  return operations.ended(id, cancelAfterMs !== undefined);
}

/** The first firing of a schedule. It may fire again before it is deleted, and then finds nothing to do. */
export async function performOnSchedule(service: Service, job: Job, projects: string[]): Promise<Ended> {
  const { client, sql } = service;
  const name = projects[0];
  await persistently(() => client.putSchedule(name, { cron: "@every 5s", projects, input: INPUTS[job] }));
  // A firing that is still queued may yet be refused, and be started anew.
  const first = () => sql`select id from compactor.sweeps
    where schedule = ${name} and status not in ('queued', 'failed') order by number limit 1`;
  const { id } = await waitUntil(`the schedule ${name} fires`, async () => (await persistently(first))[0]);
  const firing = await sweepsOf(service).ended(id, false);
  await persistently(() => client.deleteSchedule(name)).catch((error) => assert.equal(error.code, "not_found"));
  return firing;
}
