// Records real histories into a folder named for the version, or for the argument. It never replaces one.

import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import {
  parseCompactionInput,
  parseNodeRunInput,
  parseScheduleInput,
  parseSweepInput,
  TASK_QUEUE,
} from "@compactor/contract";
import { Database } from "@compactor/ledger";
import {
  cancelRun,
  cancelSweep,
  requireRun,
  startApply,
  startCompaction,
  startSweep,
  startUndo,
} from "@compactor/runs";
import { createLogger, createTemporalClient, packageFile, readSettings } from "@compactor/runtime";
import { openEdgeTable, parseTableDescription } from "@compactor/store-postgres";
import { startWorker } from "@compactor/worker";
import { historyToJSON } from "@temporalio/common/lib/proto-utils";
import postgres from "postgres";
import { storeFor } from "../../apps/cli/src/store.ts";
import manifest from "../../package.json" with { type: "json" };
import { insertMemory, judge } from "../crashes/memory.ts";
import { startKillableServers } from "../crashes/servers.ts";
import { firm, firmNames, knowing } from "../nodes/memory.ts";
import { startClaudeStandIn } from "../support/claude-stand-in.ts";
import { insertEdges } from "../support/edges.ts";
import { startMemoryServiceStandIn } from "../support/memory-service-stand-in.ts";

const label = process.argv[2] ?? manifest.version;
if (!/^\w[\w.-]*$/.test(label)) throw new Error("Name the folder with letters, digits, dots and dashes.");
const folder = packageFile("test", "histories", label);
await mkdir(folder, { recursive: true });

const servers = await startKillableServers(process.env);
const [claude, memoryService] = await Promise.all([
  startClaudeStandIn({ judge, judgeNodes: knowing(firmNames) }),
  startMemoryServiceStandIn(),
]);
const settings = readSettings({
  ...servers.env,
  ANTHROPIC_API_KEY: claude.apiKey,
  ANTHROPIC_BASE_URL: claude.url,
  MEMORY_SERVICE_URL: memoryService.url,
});
// A memory of one person is scanned inline, and one of three in pieces.
const worker = await startWorker(settings, storeFor(settings), createLogger("silent"), {
  inlineScanBytes: 20_000,
  blockBytes: 20_000,
  smallProjectEdges: 10,
});
const sql = postgres(settings.databaseUrl);
const [database, temporal] = [new Database(settings.databaseUrl), createTemporalClient(settings.temporal)];
const context = { database, temporal, undoWindowDays: 1 };
const table = await database.transaction((tx) => openEdgeTable(tx, parseTableDescription(undefined)));
const requester = { name: null, edgeTable: table.fingerprint };

/** Leaves out what describes the recording machine. A replay reads none of it. */
function scrub(key: string, value) {
  if (/^(identity|stackTrace|binaryChecksum|workerVersion)$/.test(key)) return undefined;
  return key === "taskQueue" && value.normalName ? { ...value, name: "sticky" } : value;
}

async function save(name: string, workflowId: string) {
  const file = `${folder}/${name}.json`;
  if (existsSync(file)) return console.log(`kept      ${label}/${name}`);
  const { events } = JSON.parse(historyToJSON(await temporal.workflow.getHandle(workflowId).fetchHistory()), scrub);
  await writeFile(file, `{"events":[\n${events.map((event) => JSON.stringify(event)).join(",\n")}\n]}\n`, {
    flag: "wx",
  });
  console.log(`recorded  ${label}/${name}`);
}

async function saveEnded(name: string, workflowId: string) {
  await Promise.allSettled([temporal.workflow.getHandle(workflowId).result()]);
  await save(name, workflowId);
}

async function record(name: string, started) {
  const { id, workflow_id } = await started;
  await saveEnded(name, workflow_id);
  return database.transaction((tx) => requireRun(tx, id));
}

async function compact(project: string, input: object, people = 1) {
  await insertMemory(sql, project, people);
  return startCompaction(context, parseCompactionInput({ project, ...input }), requester);
}

try {
  const first = await record("tier-1", compact("a", {}));
  await saveEnded("delivery", `audit-${first.audit.id}`);
  await record("undo", startUndo(context, first, {}, requester));
  await record("tier-2", compact("b", { tier: 2 }));
  await record("tier-2-in-pieces", compact("c", { tier: 2 }, 3));
  const plan = await record("dry-run", compact("d", { tier: 2, dry_run: true }));
  await record("apply", startApply(context, plan, {}, requester));
  await record("failed", compact("e", { max_changes: 1 }));

  const release = claude.hold();
  const asked = claude.requests.length;
  const held = await compact("f", { tier: 2 });
  while (claude.requests.length === asked) await sleep(50);
  await save("in-flight", held.workflow_id);
  const start = (type: string, workflowId: string, ...args: unknown[]) =>
    temporal.workflow.start(type, { taskQueue: TASK_QUEUE, workflowId, args });
  await start("compactionWorkflow", "busy", { project: "f" });
  await saveEnded("busy", "busy");
  const sweep = (input: object) => startSweep(context, parseSweepInput(input), requester);
  await insertMemory(sql, "h", 1);
  const askedBefore = claude.requests.length;
  const stopped = await sweep({ projects: ["h"], input: { tier: 2 } });
  while (claude.requests.length === askedBefore) await sleep(50);
  await cancelSweep(context, stopped);
  await saveEnded("sweep-canceled", `sweep-${stopped.id}`);
  const canceled = await record(
    "canceled",
    cancelRun(context, await database.transaction((tx) => requireRun(tx, held.id))),
  );
  release();
  await temporal.workflow.getHandle(`audit-${canceled.audit.id}`).result();

  await insertEdges(sql, "firm", firm);
  await record("nodes", startCompaction(context, parseNodeRunInput({ project: "firm" }), requester));
  await saveEnded("sweep", `sweep-${(await sweep({ projects: ["a", "c", "h"] })).id}`);
  await start("firingWorkflow", "firing", parseScheduleInput("nightly", { cron: "@daily", projects: ["a"] }));
  await saveEnded("firing", "firing");

  while ((await sql`select from compactor.audits where delivery = 'pending'`).length > 0) await sleep(50);
  memoryService.next({ status: 422 });
  const { workflow_id } = await compact("g", {});
  const { audit_id } = await temporal.workflow.getHandle(workflow_id).result();
  await saveEnded("delivery-refused", `audit-${audit_id}`);
} finally {
  await worker.stop();
  await Promise.all([sql.end(), database.close(), temporal.connection.close(), claude.close(), memoryService.close()]);
  await servers.stop();
}
