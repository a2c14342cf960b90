import { randomUUID } from "node:crypto";
import { parseCompactionInput, parseSweepInput } from "@compactor/contract";
import { Database } from "@compactor/ledger";
import {
  requireRun,
  requireSweep,
  resultOf,
  startApply,
  startCompaction,
  startFiring,
  startUndo,
} from "@compactor/runs";
import { createLogger, createTemporalClient, readSettings } from "@compactor/runtime";
import postgres from "postgres";
import { storeFor } from "../../apps/cli/src/store.ts";
import { startClaudeStandIn } from "./claude-stand-in.ts";
import { createInProcessNamespace, inProcessRunsOf } from "./in-process.ts";
import { startMemoryServiceStandIn } from "./memory-service-stand-in.ts";
import { createMigratedDatabase, createNamespace, hasTemporal } from "./stack.ts";

export const newProject = () => randomUUID();

/** A database, a namespace and both stand-ins, with the variables that point a process at them. */
export async function createSurroundings(overrides = {}) {
  const [databaseUrl, { address, namespace }, claude, memoryService] = await Promise.all([
    overrides.DATABASE_URL ?? createMigratedDatabase(),
    hasTemporal() ? createNamespace() : createInProcessNamespace(),
    startClaudeStandIn(),
    startMemoryServiceStandIn({ token: "memory-token" }),
  ]);
  const env = {
    DATABASE_URL: databaseUrl,
    TEMPORAL_ADDRESS: address,
    TEMPORAL_NAMESPACE: namespace,
    ANTHROPIC_API_KEY: claude.apiKey,
    ANTHROPIC_BASE_URL: claude.url,
    MEMORY_SERVICE_URL: memoryService.url,
    MEMORY_SERVICE_TOKEN: "memory-token",
    LOG_LEVEL: process.env.TEST_LOG_LEVEL ?? "silent",
    PORT: "0",
    ...overrides,
  };
  const sql = postgres(databaseUrl, { max: 4, onnotice: () => {}, connection: { TimeZone: "UTC" } });
  const close = () => Promise.all([sql.end({ timeout: 1 }), claude.close(), memoryService.close()]);
  return { env, sql, claude, memoryService, close };
}

/** For a test's own calls: they have no deadline, so that a loaded machine fails none of them. */
export function createPatientTemporal(settings) {
  const temporal = createTemporalClient(settings.temporal);
  temporal.withDeadline = (_, call) => call();
  return temporal;
}

const NO_MEMORY_SERVICE = { MEMORY_SERVICE_URL: undefined, MEMORY_SERVICE_TOKEN: undefined };

/**
 * A worker in this process, and the calls that the API makes to start runs. Each resolves when its run has ended.
 * In a `db` test the runs are carried out in process, and in any other by workflows. A delivery is a second workflow
 * for each run, so audits are sent only if a test asks.
 */
export async function startService({
  env = {},
  limits = {},
  edgeTable = undefined,
  logger = undefined,
  source: given = undefined,
  delivers = false,
} = {}) {
  const surroundings = await createSurroundings({ ...(!delivers && NO_MEMORY_SERVICE), ...env });
  const { sql } = surroundings;
  const settings = { ...readSettings(surroundings.env), edgeTable };
  const source = given ?? storeFor(settings);
  const inProcess = inProcessRunsOf(settings);
  // Only a real worker is worth the time that Temporal's SDK takes to load.
  const workers = inProcess ?? (await import("@compactor/worker"));
  const worker = await workers.startWorker(settings, source, logger ?? createLogger(settings.logLevel), limits);
  const database = new Database(settings.databaseUrl);
  const temporal = inProcess ?? createPatientTemporal(settings);
  const settleBatch = (project) => source.settleBatch?.(database, project);
  const context = { database, temporal, undoWindowDays: settings.undoWindowDays, settleBatch };
  const store = await source.open(database);
  const requester = { name: null, edgeTable: store.fingerprint };

  /** `counts` are the audit's; `returned` is what the workflow, if there was one, gave its caller. */
  async function ended(started) {
    const { id, workflow_id } = await started;
    const returned = await temporal.workflow
      .getHandle(workflow_id)
      .result()
      .catch((error) => error);
    const run = await database.transaction((tx) => requireRun(tx, id));
    const { audit_id, duration, ...counts } = resultOf(run.audit);
    return { ...run, counts, returned };
  }
  const start = (input) => startCompaction(context, parseCompactionInput(input), requester);

  return {
    ...surroundings,
    settings,
    worker,
    context,
    store,
    /** As a restart of the API would, after the table was made anew. */
    async reopenTable() {
      const reopened = await source.open(database);
      requester.edgeTable = reopened.fingerprint;
    },
    start,
    ended,
    compact: (input) => ended(start(input)),
    apply: (run, options = {}) => ended(startApply(context, run, options, requester)),
    startUndo: (run) => startUndo(context, run, {}, requester),
    undo: (run, options = {}) => ended(startUndo(context, run, options, requester)),
    /** One firing of a schedule named `nightly`. It needs Temporal. */
    async fire(definition) {
      const { id } = await startFiring(context, "nightly", parseSweepInput(definition), requester);
      await temporal.workflow.getHandle(`sweep-${id}`).result();
      return database.transaction((tx) => requireSweep(tx, id));
    },
    changes: async (run) => [...(await sql`select * from compactor.changes where run = ${run.number} order by seq`)],
    keptPairs: async (run) => [
      ...(await sql`select * from compactor.kept_pairs where run = ${run.number} order by seq`),
    ],
    async stop() {
      await worker.stop();
      await Promise.all([database.close(), temporal.connection.close(), surroundings.close()]);
    },
  };
}
