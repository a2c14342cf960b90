// Kills parts of the service at random while it works, and checks every run. See docs/failures.md.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { CompactorClient } from "@compactor/client";
import { createTemporalClient, readSettings } from "@compactor/runtime";
import postgres from "postgres";
import { judge } from "../../test/crashes/memory.ts";
import { startClaudeStandIn } from "../../test/support/claude-stand-in.ts";
import { startMemoryServiceStandIn } from "../../test/support/memory-service-stand-in.ts";
import { type Kind, type Part, startFleet } from "./fleet.ts";
import { exercise, PATIENCE_MS, persistently, pick, type Random, runUndisturbed } from "./work.ts";

const { values } = parseArgs({
  options: { kills: { type: "string", default: "200" }, seed: { type: "string", default: "1" } },
});
const wanted = Number(values.kills);
assert.ok(Number.isInteger(wanted) && wanted > 0, "--kills must be a whole number above 0.");

const PROJECTS_AT_ONCE = 10;
/** The largest takes several batches and some dozen requests to Claude. */
const PEOPLE = [3, 30, 300];
const odds: Record<Kind, number> = { worker: 12, API: 6, PostgreSQL: 1, Temporal: 1 };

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

async function waitUntil(what: string, check: () => unknown): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !(await check()); await sleep(500)) {
    assert.ok(Date.now() < deadline, `Gave up waiting until ${what}.`);
  }
}

const [claude, memoryService] = await Promise.all([startClaudeStandIn({ judge }), startMemoryServiceStandIn()]);
const fleet = await startFleet({
  ANTHROPIC_API_KEY: claude.apiKey,
  ANTHROPIC_BASE_URL: claude.url,
  MEMORY_SERVICE_URL: memoryService.url,
  LOG_LEVEL: process.env.LOG_LEVEL ?? "silent",
});
const settings = readSettings(fleet.env);
const sql = postgres(settings.databaseUrl, { max: 4, backoff: 0.2, connection: { TimeZone: "UTC" } });
const temporal = createTemporalClient(settings.temporal);
const work = { client: new CompactorClient({ url: fleet.url }), sql };

/** Times a run from its worker's death until a second worker, which is already up, asks Claude the same again. */
async function timeTakeover(): Promise<number> {
  const [first, second] = fleet.parts as [Part, Part];
  await second.kill();
  const [release, asked] = [claude.hold(), claude.requests.length];
  const run = runUndisturbed(work, 1);
  await waitUntil("a run asks Claude", () => claude.requests.length > asked);
  await second.restart();
  await first.kill();
  const killedAt = Date.now();
  await waitUntil("another worker takes the run over", () => claude.requests.length > asked + 1);
  const seconds = (Date.now() - killedAt) / 1000;
  release();
  await Promise.all([run, first.restart()]);
  return seconds;
}

const overdueRuns = () => sql`select id, kind, status, workflow_id from compactor.runs
  where finished_at is null and created_at < now() - interval '3 minutes'`;

async function explainOverdueRuns(): Promise<void> {
  for (const run of await overdueRuns()) {
    const { status, raw } = await temporal.workflow.getHandle(run.workflow_id).describe();
    console.error(
      JSON.stringify({ run, workflow: status.name, task: raw.pendingWorkflowTask, stages: raw.pendingActivities }),
    );
  }
}

async function killAtRandom(kills: Kind[]): Promise<void> {
  const random = randomStream("kills");
  const kinds = Object.entries(odds).flatMap(([kind, share]) => Array<Kind>(share).fill(kind as Kind));
  const restarts: Promise<void>[] = [];
  while (kills.length < wanted) {
    const kind = pick(random, kinds);
    const isTarget = (part: Part): boolean => part.kind === kind && part.isUp;
    await waitUntil(`a ${kind} is up`, () => fleet.parts.some(isTarget));
    // On a slow machine, kills could come faster than a stage can finish. A run that is stuck even so is a fault.
    await waitUntil("the oldest runs end", async () => (await persistently(overdueRuns)).length === 0);
    await sleep(500 + random() * 4000);
    const part = pick(random, fleet.parts.filter(isTarget));
    part.isUp = false;
    await part.kill();
    restarts.push(
      part.restart().then(() => {
        part.isUp = true;
      }),
    );
    if (kills.push(kind) % 10 === 0) console.log(`${kills.length} kills`);
  }
  await Promise.all(restarts);
}

/** Every run has ended, and the memory service has its one audit. */
async function checkAudits() {
  const open = () => sql`select from compactor.runs r left join compactor.audits a on a.run_id = r.id
    where r.finished_at is null or a.delivery is distinct from 'delivered'`;
  await waitUntil("every audit is delivered", async () => (await persistently(open)).length === 0);
  const runs = await sql`select r.*, a.id as audit_id from compactor.runs r join compactor.audits a on a.run_id = r.id`;
  const received = memoryService.audits.map(
    ({ body, headers }) => `${body.compaction_id} ${headers["idempotency-key"]}`,
  );
  assert.deepEqual(new Set(received), new Set(runs.map(({ id, audit_id }) => `${id} ${audit_id}`)));
  // A run may fail only by being refused, with a 503, while Temporal is down.
  for (const run of runs) assert.ok(run.status !== "failed" || run.workflow_run_id === null, `run ${run.id} failed`);
  return runs;
}

/** The activities that Temporal had to start more than once. */
async function retriedIn(workflowId: string): Promise<string[]> {
  const events = (await temporal.workflow.getHandle(workflowId).fetchHistory()).events ?? [];
  return events.flatMap(({ activityTaskStartedEventAttributes: started }) => {
    if (!started || Number(started.attempt) === 1) return [];
    return String(
      events[Number(started.scheduledEventId) - 1]?.activityTaskScheduledEventAttributes?.activityType?.name,
    );
  });
}

try {
  const references = await Promise.all(PEOPLE.map((people) => runUndisturbed(work, people)));
  console.log(`A killed worker's run went on after ${(await timeTakeover()).toFixed(1)} s.`);
  claude.delayMs = 100;
  const [kills, began] = [[] as Kind[], Date.now()];
  const lanes = Array.from({ length: PROJECTS_AT_ONCE }, async (_, lane) => {
    const random = randomStream(`lane ${lane}`);
    while (kills.length < wanted) await exercise(work, pick(random, references), random);
  });
  await Promise.all([killAtRandom(kills), ...lanes]);
  const minutes = (Date.now() - began) / 60_000;

  const runs = await checkAudits();
  const retried: string[] = [];
  for (const run of runs) if (run.workflow_run_id) retried.push(...(await retriedIn(run.workflow_id)));
  console.log(`Seed ${values.seed}: ${kills.length} kills in ${minutes.toFixed(1)} minutes (${tally(kills)}).`);
  console.log(`Runs: ${runs.length}, in ${new Set(runs.map(({ project }) => project)).size} projects.`);
  console.log(
    `Endings: ${tally(runs.map((run) => `${run.kind} ${run.status === "failed" ? "refused" : run.status}`))}.`,
  );
  console.log(`Activities retried: ${retried.length} (${tally(retried)}).`);
  console.log("Every check held.");
} catch (error) {
  console.error(error);
  await explainOverdueRuns().catch(console.error);
  process.exitCode = 1;
}
await fleet.stop();
// After a failure, the other projects' work is still under way.
process.exit();
