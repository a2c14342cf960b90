import { parseCompactionInput, parseNodeRunInput } from "@compactor/contract";
import { Database } from "@compactor/ledger";
import { requireRun, resultOf, startApply, startCompaction, startUndo } from "@compactor/runs";
import { createLogger, readSettings } from "@compactor/runtime";
import { openEdgeTable, parseTableDescription } from "@compactor/store-postgres";
import { startWorker } from "@compactor/worker";
import { type TestContext, vi } from "vitest";
import { storeFor } from "../../apps/cli/src/store.ts";
import { message } from "../support/claude-stand-in.ts";
import { startApiProcess, startWorkerProcess } from "../support/processes.ts";
import { startProxy } from "../support/proxy.ts";
import { createPatientTemporal, createSurroundings, newProject } from "../support/service.ts";
import { installGates, PATIENCE_MS, type Point, until } from "./gates.ts";
import { countRemoved, countsFor, insertMemory, judge, readMemory } from "./memory.ts";

vi.setConfig({ testTimeout: PATIENCE_MS });

export const PEOPLE = 3;

/** One undisturbed run of each size serves all the tests of a file. */
const references = new Map();

/**
 * A database, a namespace and processes for one test. It watches runs in the database alone: reading one through
 * the API would mend it, and hide whether the workers do.
 */
export async function createWorld({ expect, onTestFinished }: TestContext, overrides = {}) {
  const surroundings = await createSurroundings(overrides);
  const { env, sql, claude, memoryService } = surroundings;
  claude.judge = judge;
  const settings = readSettings(env);
  // The test's own calls are patient, so that a loaded machine fails none of them.
  const [database, temporal] = [new Database(settings.databaseUrl, PATIENCE_MS), createPatientTemporal(settings)];
  const context = { database, temporal, undoWindowDays: settings.undoWindowDays };
  onTestFinished(() => Promise.all([database.close(), temporal.connection.close(), surroundings.close()]));
  const table = await database.transaction((tx) => openEdgeTable(tx, parseTableDescription(undefined)));
  const requester = { name: null, edgeTable: table.fingerprint };

  const owned =
    (start) =>
    async (variables = {}) => {
      const started = await start({ ...env, ...variables });
      onTestFinished(started.kill);
      return started;
    };
  const read = ({ id }) => database.transaction((tx) => requireRun(tx, id));
  const audited = async (run, condition) => {
    await until(async () => (await sql`select from compactor.audits where run_id = ${run.id} and ${condition}`).length);
    return read(run);
  };
  const ended = (run) => audited(run, sql`true`);
  const start = (project, input = {}) =>
    startCompaction(context, parseCompactionInput({ project, tier: 2, ...input }), requester);

  const closeGate = await installGates(sql);
  const requestsOf = (project) => claude.requests.filter(({ pairs }) => pairs[0].keep.source.startsWith(project));

  async function seed(people = PEOPLE) {
    const project = newProject();
    await insertMemory(sql, project, people);
    return project;
  }

  async function runUndisturbed(people: number) {
    const project = await seed(people);
    const before = await readMemory(sql, project);
    await ended(await start(project));
    const after = await readMemory(sql, project);
    expect(countRemoved(after, people)).toEqual(countsFor(people));
    return { before, after, counts: countsFor(people) };
  }

  /** Checks what must hold however a run ends: one audit, delivered, and a free project. */
  async function settled(started) {
    const run = await audited(started, sql`delivery <> 'pending'`);
    const posted = memoryService.audits.filter(({ body }) => body.compaction_id === run.id);
    expect(new Set(posted.map(({ headers }) => headers["idempotency-key"]))).toEqual(new Set([run.audit.id]));
    for (const { body } of posted) expect(body).toMatchObject({ ...resultOf(run.audit), status: run.status });
    expect(await sql`select from compactor.runs where project = ${run.project} and finished_at is null`).toHaveLength(
      0,
    );
    const { audit_id, duration, ...counts } = resultOf(run.audit);
    return { ...run, counts, memory: await readMemory(sql, run.project) };
  }

  return {
    ...surroundings,
    context,
    startWorker: owned(startWorkerProcess),
    startApi: owned(startApiProcess),
    /** For a worker that no signal is sent to. It starts in a fraction of the time. */
    async startWorkerHere(variables = {}) {
      const its = readSettings({ ...env, ...variables });
      const worker = await startWorker(its, storeFor(its), createLogger(settings.logLevel));
      onTestFinished(worker.stop);
    },
    /** A connection that the test can cut. */
    async lineTo(server: "DATABASE_URL" | "TEMPORAL_ADDRESS") {
      const line = await startProxy(env[server]);
      onTestFinished(line.close);
      return { ...line, env: { [server]: line.address } };
    },
    requestsOf,
    closeGate,
    seed,
    start,
    startNodes: (project) => startCompaction(context, parseNodeRunInput({ project }), requester),
    startApply: (run) => startApply(context, run, {}, requester),
    startUndo: (run) => startUndo(context, run, {}, requester),
    workflowOf: (run) => temporal.workflow.getHandle(run.workflow_id),
    read,
    ended,
    settled,

    /** Starts a run, by default a compaction of a new project, and resolves once it waits at this commit. */
    async park(point: Point, project?: string, begin = start) {
      project ??= await seed();
      const gate = await closeGate(project, point);
      const run = await begin(project);
      await gate.reached();
      return { run, gate };
    },

    /** Claude answers each project's first requests. The rest wait until the returned function is called. */
    holdClaude(answered = 0) {
      let release = () => {};
      const released = new Promise<void>((resolve) => {
        release = resolve;
      });
      claude.otherwise = async (verdicts, request) => {
        const [project] = request.pairs[0].keep.source.split("/");
        if (requestsOf(project).indexOf(request) >= answered) await released;
        return message({ verdicts });
      };
      return release;
    },

    /** Starts a compaction of a new project, and resolves once it has asked Claude. */
    async startUntilAsking() {
      const run = await start(await seed());
      await until(() => requestsOf(run.project).length > 0);
      return run;
    },

    /** A memory as it is seeded, and as a run leaves it that nothing disturbs. */
    undisturbed: (people = PEOPLE) =>
      references.get(people) ?? references.set(people, runUndisturbed(people)).get(people),

    /** The table, the audit and the workflow's result are those of the undisturbed run. */
    async expectSameAs({ before, after, counts }, started, label?: string) {
      const run = await settled(started);
      expect(run, label).toMatchObject({ status: "succeeded", error: null, counts, details: { skipped: 0 } });
      expect(run.memory, label).toEqual(run.kind === "undo" ? before : after);
      expect(await temporal.workflow.getHandle(run.workflow_id).result(), label).toEqual(resultOf(run.audit));
      return run;
    },
  };
}

export type World = Awaited<ReturnType<typeof createWorld>>;
