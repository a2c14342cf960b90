import { TASK_QUEUE } from "@compactor/contract";
import { requireMigrated } from "@compactor/ledger";
import { Failure, type Logger, packageFile, type Settings } from "@compactor/runtime";
import type { StoreSource } from "@compactor/store";
import { NativeConnection, Worker, type WorkerOptions } from "@temporalio/worker";
import { createActivities, createScanActivities } from "./activities/index.ts";
import type { Limits } from "./limits.ts";
import { serveHealth } from "./operations/health.ts";
import { letHeapDouble } from "./operations/heap.ts";
import { keepHouse } from "./operations/housekeeping.ts";
import { installTemporalRuntime } from "./operations/temporal-runtime.ts";
import { createServices, type Services } from "./services.ts";
import { CLAUDE_QUEUE, DELIVERY_QUEUE, LANES_PER_WORKER, SCAN_QUEUE, SWEEP_QUEUE } from "./workflows/proxies.ts";

export interface RunningWorker {
  /** Where it serves its health and metrics, if it does. */
  url?: string;
  /** Settles when the worker has stopped; rejects if it did so by itself. */
  stopped: Promise<void>;
  /** Gives activities a moment to finish, then hands them back to Temporal for another worker. */
  stop(): Promise<void>;
}

/** On each of two queues. An activity may hold a database connection of its own. */
const ACTIVITIES_AT_ONCE = 20;
const DELIVERIES_AT_ONCE = 10;

export async function startWorker(
  settings: Settings,
  store: StoreSource,
  logger: Logger,
  limits?: Partial<Limits>,
): Promise<RunningWorker> {
  letHeapDouble();
  const services = createServices(settings, store, logger, limits);
  const cleanUps: (() => Promise<unknown>)[] = [
    () => services.database.close(),
    async () => store.close?.(),
    () => services.temporal.connection.close(),
  ];
  const cleanUp = async (): Promise<void> => {
    for (const step of cleanUps.toReversed()) await step();
  };
  try {
    await services.database.transaction(requireMigrated);
    await store.open(services.database);
    const shutdown = new AbortController();
    const { host, workerPort: port } = settings;
    const health =
      port === undefined ? undefined : await serveHealth(services, { host, port }, () => !shutdown.signal.aborted);
    if (health) cleanUps.push(() => health.close());
    const { connection, workers } = await connect(services, settings);
    cleanUps.push(() => connection.close());

    const stopped = poll(services, workers, shutdown).finally(cleanUp);
    // A caller that only ever calls `stop` meets the error there.
    stopped.catch(() => {});
    const stop = (): Promise<void> => {
      shutdown.abort();
      return stopped;
    };
    return { url: health?.listeningOrigin, stopped, stop };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}

async function connect(
  services: Services,
  settings: Settings,
): Promise<{ connection: NativeConnection; workers: Worker[] }> {
  const { namespace, ...server } = settings.temporal;
  installTemporalRuntime(services.logger);
  let connection: NativeConnection | undefined;
  try {
    connection = await NativeConnection.connect({ ...server, metadata: { "temporal-namespace": namespace } });
    const options: Omit<WorkerOptions, "taskQueue"> = {
      connection,
      namespace,
      // Cancellation reaches an activity only in the reply to a heartbeat.
      maxHeartbeatThrottleInterval: "1 second",
      // Each open poll of a frozen worker swallows a task, which then has to time out.
      maxConcurrentActivityTaskPolls: 2,
      shutdownGraceTime: "5 seconds",
      shutdownForceTime: "25 seconds",
    };
    const { deliverAudit, ...activities } = createActivities(services);
    const runner = await Worker.create({
      ...options,
      taskQueue: TASK_QUEUE,
      workflowBundle: { codePath: packageFile("dist", "workflows.js") },
      activities,
      maxConcurrentActivityTaskExecutions: ACTIVITIES_AT_ONCE,
      maxCachedWorkflows: 200,
      // How long a run's next step waits for a worker that has died.
      stickyQueueScheduleToStartTimeout: "5 seconds",
    });
    const asker = await Worker.create({
      ...options,
      taskQueue: CLAUDE_QUEUE,
      activities,
      maxConcurrentActivityTaskExecutions: ACTIVITIES_AT_ONCE,
    });
    const scanner = await Worker.create({
      ...options,
      taskQueue: SCAN_QUEUE,
      activities: createScanActivities(services),
      maxConcurrentActivityTaskExecutions: 1,
      maxConcurrentActivityTaskPolls: 1,
    });
    const sweeper = await Worker.create({
      ...options,
      taskQueue: SWEEP_QUEUE,
      activities,
      maxConcurrentActivityTaskExecutions: LANES_PER_WORKER,
    });
    const courier = await Worker.create({
      ...options,
      taskQueue: DELIVERY_QUEUE,
      activities: { deliverAudit },
      maxConcurrentActivityTaskExecutions: DELIVERIES_AT_ONCE,
    });
    return { connection, workers: [runner, asker, scanner, sweeper, courier] };
  } catch (error) {
    await connection?.close().catch(() => {});
    throw new Failure(
      "temporal_unavailable",
      `Temporal at ${server.address} cannot be used with namespace "${namespace}": ${(error as Error).message}`,
    );
  }
}

/** Runs until the signal aborts or one of the workers fails, and then stops them all. */
async function poll(services: Services, workers: Worker[], shutdown: AbortController): Promise<void> {
  shutdown.signal.addEventListener("abort", () => {
    for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
  });
  const polling = workers.map((worker) => worker.run().finally(() => shutdown.abort()));
  services.logger.info("worker started");
  await Promise.allSettled([...polling, keepHouse(services, shutdown.signal)]);
  await Promise.all(polling);
}
