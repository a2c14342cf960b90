// Kills parts of the service at random while it works, and checks every run. See docs/failures.md.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { CompactorClient } from "@compactor/client";
import { createTemporalClient, readSettings } from "@compactor/runtime";
import postgres from "postgres";
import { startKillableServers } from "../../test/crashes/servers.ts";
import { startClaudeStandIn } from "../../test/support/claude-stand-in.ts";
import { startMemoryServiceStandIn } from "../../test/support/memory-service-stand-in.ts";
import { type Part, startFleet } from "./fleet.ts";
import { judge, judgeNodes } from "./memory.ts";
import { persistently, waitUntil } from "./patience.ts";
import { buildQuickly } from "./quick-build.ts";
import { STORES } from "./stores.ts";
import { exercise, pick, type Random, runUndisturbed } from "./work.ts";

const { values } = parseArgs({
  options: {
    store: { type: "string", default: "built-in" },
    kills: { type: "string", default: "250" },
    minutes: { type: "string", default: "Infinity" },
    "as-shipped": { type: "boolean", default: false },
    seed: { type: "string", default: "1" },
  },
});
const [wanted, openStore] = [Number(values.kills), STORES[values.store]];
assert.ok(Number.isInteger(wanted) && wanted > 0, "--kills must be a whole number above 0.");
assert.ok(Number(values.minutes) > 0, "--minutes must be a number above 0.");
assert.ok(openStore, `--store must be one of ${Object.keys(STORES).join(", ")}.`);

const CALLERS = 10;
/** The larger takes a split scan, and two requests to Claude. */
const PEOPLE = [2, 8];

/** The seed fixes each stream's choices. What a kill then hits depends on timing. */
function randomStream(name: string): Random {
  let drawn = 0;
  return () => createHash("sha256").update(`${values.seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
}

const tally = (names: string[]): string =>
  [...new Set(names)]
    .sort()
    .map((name) => `${name} ${names.filter((each) => each === name).length}`)
    .join(", ");

const [claude, memoryService, servers] = await Promise.all([
  startClaudeStandIn({ judge, judgeNodes, delayMs: 100 }),
  startMemoryServiceStandIn(),
  startKillableServers(process.env, values.store === "mem0"),
]);
const settings = readSettings(servers.env);
const sql = postgres(settings.databaseUrl, { max: 4, backoff: 0.2, connection: { TimeZone: "UTC" } });
const temporal = createTemporalClient(settings.temporal);
const store = await openStore(sql);
const fleet = await startFleet(servers, values["as-shipped"] ? undefined : await buildQuickly(values.store), {
  ...store.env,
  ANTHROPIC_API_KEY: claude.apiKey,
  ANTHROPIC_BASE_URL: claude.url,
  MEMORY_SERVICE_URL: memoryService.url,
  LOG_LEVEL: process.env.LOG_LEVEL ?? "silent",
});
const work = { client: new CompactorClient({ url: fleet.url }), sql, store, writes: 0 };
const kills: string[] = [];
let deadline: number;
let killing: Promise<void> | undefined;
const goesOn = (): boolean => kills.length < wanted && Date.now() < deadline;

const overdueRuns = () => sql`select * from (
    select id, kind, status, workflow_id, created_at, finished_at from compactor.runs
    union all select id, kind, status, 'sweep-' || id, created_at, finished_at from compactor.sweeps
  ) as runs_and_sweeps where finished_at is null and created_at < now() - interval '2 minutes'`;

async function explainOverdueRuns(): Promise<void> {
  for (const run of await overdueRuns()) {
    const { status, raw } = await temporal.workflow.getHandle(run.workflow_id).describe();
    console.error(
      JSON.stringify({ run, workflow: status.name, task: raw.pendingWorkflowTask, stages: raw.pendingActivities }),
    );
  }
}

async function killAtRandom(parts: Part[]): Promise<void> {
  const random = randomStream("kills");
  const lots = parts.flatMap((part) => Array<Part>(part.odds).fill(part));
  const restarts: Promise<void>[] = [];
  // A kill while a server is down would hit no work.
  const mayKill = () => {
    const down = parts.filter(({ isUp }) => !isUp);
    return down.length < 2 && down.every(({ kind }) => kind === "worker" || kind === "API");
  };
  while (goesOn()) {
    const { kind } = pick(random, lots);
    // Any worker that is up will do. Waiting for a particular one would kill it before it had work in hand.
    const targets = () => parts.filter((part) => part.kind === kind && part.isUp);
    await waitUntil("the parts are up", () => targets().length > 0 && mayKill(), 50);
    const part = pick(random, targets());
    // On a slow machine, kills could come faster than a stage can finish. A run that is stuck even so is a fault.
    await waitUntil("the oldest runs end", async () => (await persistently(overdueRuns)).length === 0);
    await sleep(random() * 1000);
    part.isUp = false;
    await part.kill();
    restarts.push(
      part.restart().then(() => {
        part.isUp = true;
      }),
    );
    if (kills.push(part.kind) % 10 === 0) console.log(`${kills.length} kills after ${Math.round(process.uptime())} s`);
  }
  await Promise.all(restarts);
}

/** Every run has ended and left nothing behind, and the memory service has its one audit. */
async function checkRuns() {
  const open = () => sql`select from compactor.runs r left join compactor.audits a on a.run_id = r.id
    where r.finished_at is null or a.delivery is distinct from 'delivered'
    union all select from compactor.sweeps where finished_at is null`;
  await waitUntil("every audit is delivered", async () => (await persistently(open)).length === 0);
  const runs =
    await sql`select r.*, a.id as audit_id, (a.exact_deduped + a.stale_gc + a.semantic_merged)::integer as removed
    from compactor.runs r join compactor.audits a on a.run_id = r.id order by number`;
  const received = memoryService.audits.map(
    ({ body, headers }) => `${body.compaction_id} ${headers["idempotency-key"]}`,
  );
  assert.deepEqual(new Set(received), new Set(runs.map(({ id, audit_id }) => `${id} ${audit_id}`)));
  for (const run of runs) {
    // A run may fail only by being refused, with a 503, while Temporal is down.
    assert.ok(run.status !== "failed" || run.as_of === null, `run ${run.id}: ${JSON.stringify(run.error)}`);
    const firedAgain = isScheduled(run) && runs.find(({ project }) => project === run.project) !== run;
    assert.ok(!firedAgain || run.removed === 0, `run ${run.id} counted again what its schedule had done`);
  }
  const leftovers = () => sql`select from compactor.unsettled_batches union all select from compactor.scan_pieces
    union all select from compactor.kept_events
    union all select from pg_locks where locktype = 'transactionid'`;
  await waitUntil("no batch, piece or lock is left", async () => (await leftovers()).length === 0);
  return runs;
}

/** Every project of every sweep has been settled. */
async function checkSweeps() {
  const sweeps = await sql`select s.*, array(select outcome from compactor.sweep_members where sweep_id = s.id) as fared
    from compactor.sweeps s order by number`;
  for (const { id, status, error, fared } of sweeps) {
    // Like a run, a sweep may fail only by being refused.
    assert.ok(status !== "failed" || error.code === "temporal_unavailable", `sweep ${id}: ${JSON.stringify(error)}`);
    assert.ok(status !== "failed" || fared.length === 0, `sweep ${id} began although it was refused`);
    assert.ok(!fared.includes("waiting") && !fared.includes("running"), `sweep ${id} left projects unsettled`);
  }
  return sweeps;
}

const isScheduled = (run): boolean => String(run.requested_by).startsWith("schedule:");

function describe(run): string {
  if (run.input.dry_run) return "dry run";
  if (run.kind !== "compact") return run.kind;
  return run.input.end_replaced ? "end_replaced" : `tier ${run.input.tier}`;
}

function describeSweep(sweep): string {
  if (sweep.schedule !== null) return "firing";
  return sweep.definition.input.dry_run ? "dry" : sweep.kind;
}

const endingsOf = (ended): string => tally(ended.map(({ status }) => (status === "failed" ? "refused" : status)));

/** An activity's name for each time that Temporal had to start it again. */
async function retriedIn(workflowId: string): Promise<string[]> {
  const events = (await temporal.workflow.getHandle(workflowId).fetchHistory()).events ?? [];
  return events.flatMap(({ activityTaskStartedEventAttributes: started }) => {
    if (!started) return [];
    const scheduled = events[Number(started.scheduledEventId) - 1]?.activityTaskScheduledEventAttributes;
    return Array(Number(started.attempt) - 1).fill(scheduled?.activityType?.name);
  });
}

try {
  const references = await Promise.all(PEOPLE.map((people) => runUndisturbed(work, people)));
  const parts = [...(await fleet.complete()), ...(store.server ? [store.server] : [])];
  const began = Date.now();
  deadline = began + Number(values.minutes) * 60_000;
  const lanes = Array.from({ length: CALLERS }, async (_, lane) => {
    const random = randomStream(`lane ${lane}`);
    while (goesOn()) await exercise(work, references, random);
  });
  killing = killAtRandom(parts);
  await Promise.all([killing, ...lanes]);
  const minutes = ((Date.now() - began) / 60_000).toFixed(1);

  const runs = await checkRuns();
  const sweeps = await checkSweeps();
  const retried: string[] = [];
  for (const { id, status } of sweeps) if (status === "succeeded") retried.push(...(await retriedIn(`sweep-${id}`)));
  for (const run of runs) if (run.workflow_run_id) retried.push(...(await retriedIn(run.workflow_id)));
  const resumed = await sql`select from compactor.sweep_members where claims > 1 and not is_large`;
  const skipped = runs.reduce((sum, { details }) => sum + (details.skipped ?? 0), 0);
  console.log(`${values.store}, seed ${values.seed}: ${kills.length} kills in ${minutes} minutes (${tally(kills)}).`);
  console.log(`Runs: ${runs.length} (${tally(runs.map(describe))}); ${endingsOf(runs)}.`);
  console.log(`Sweeps: ${sweeps.length} (${tally(sweeps.map(describeSweep))}); ${endingsOf(sweeps)}.`);
  console.log(`Projects that a sweep took up again halfway: ${resumed.length}.`);
  console.log(`Activities repeated: ${retried.length} (${tally(retried)}).`);
  console.log(`Live writes: ${work.writes}. Changes skipped for them: ${skipped}.`);
  console.log("Every check held.");
} catch (error) {
  console.error(error);
  console.error(`Failed after ${kills.length} kills (${tally(kills)}).`);
  await explainOverdueRuns().catch(console.error);
  process.exitCode = 1;
  // A server that is still coming back would outlive its folder.
  deadline = 0;
  await killing?.catch(() => {});
}
await Promise.all([servers.stop(), store.server?.stop()]);
// The workers and the API die with this process.
process.exit();
