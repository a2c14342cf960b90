import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { runIdOf } from "@compactor/runs";
import { ScheduleNotFoundError, WorkflowNotFoundError } from "@temporalio/client";
import { defaultPayloadConverter } from "@temporalio/common";
import { faultOf } from "../../apps/worker/src/run/faults.ts";
import { carryOutRun } from "../../apps/worker/src/run/in-process.ts";
import { endRun } from "../../apps/worker/src/run/lifecycle.ts";
import { createServices } from "../../apps/worker/src/services.ts";

const needsTemporal = (what: string) => new Error(`${what} needs Temporal. Put this test in a file *.e2e.test.ts.`);

/**
 * Takes the place of Temporal's client in a `db` test. Where a run's workflow would start, the product's own
 * `carryOutRun` does the run in this process. Until a worker is started, runs stay queued. Audits are not delivered.
 */
class InProcessRuns {
  readonly options = { namespace: randomUUID() };
  readonly connection = { close: async () => {} };
  readonly workflowService = { describeNamespace: async () => ({}) };
  readonly withDeadline = (_, call) => call();
  private readonly runs = new Map();
  private services;

  readonly schedule = {
    list: () => [],
    create: () => Promise.reject(needsTemporal("A schedule")),
    getHandle: (id) => ({ describe: () => Promise.reject(new ScheduleNotFoundError("Not found.", id)) }),
  };

  readonly workflow = {
    start: async (type, { workflowId }) => {
      if (type === "deliveryWorkflow" || this.runs.has(workflowId)) return;
      const id = runIdOf(workflowId);
      if (!id) throw needsTemporal(type);
      const run = { status: "RUNNING", stop: new AbortController(), news: undefined, ended: undefined };
      this.runs.set(workflowId, run);
      if (this.services) run.ended = this.carryOut(id, run);
    },
    execute: (type) => Promise.reject(needsTemporal(type)),
    getHandle: (workflowId) => {
      const find = () =>
        this.runs.get(workflowId) ?? Promise.reject(new WorkflowNotFoundError("Not found.", workflowId));
      return {
        describe: async () => describe(await find()),
        cancel: async () => (await find()).stop.abort("canceled"),
        result: async () => (await find()).ended,
      };
    },
  };

  startWorker(settings, source, logger, limits) {
    const services = { ...createServices(settings, source, logger, limits), temporal: this };
    this.services = services;
    return {
      stop: async () => {
        this.services = undefined;
        for (const run of this.runs.values()) run.stop.abort("stopped");
        await Promise.all([...this.runs.values()].map((run) => run.ended));
        await Promise.all([services.database.close(), source.close?.()]);
      },
    };
  }

  /** Tries again in an outage, as Temporal would. */
  private async carryOut(id, run) {
    const { services } = this;
    const { signal } = run.stop;
    const report = (news) => {
      run.news = { ...(run.news?.stage === news.stage && run.news), ...news };
    };
    while (!signal.aborted) {
      const error = await carryOutRun(services, id, { signal, report }).then(
        () => undefined,
        (error) => error,
      );
      if (!error || !faultOf(error).isOutage) break;
      await sleep(50);
    }
    if (signal.reason === "canceled") await endRun(services, id, { status: "canceled" });
    run.status = "COMPLETED";
  }
}

/** As much of a workflow's description as the product reads. */
function describe({ status, news }) {
  const { stage, ...progress } = news ?? {};
  const beats = Object.keys(progress).length > 0 ? [{ done: 0, total: 0, ...progress }] : [];
  const heartbeatDetails = { payloads: beats.map((beat) => defaultPayloadConverter.toPayload(beat)) };
  const pendingActivities = stage ? [{ activityType: { name: stage }, heartbeatDetails }] : [];
  return { status: { name: status }, raw: { pendingActivities } };
}

const byNamespace = new Map<string, InProcessRuns>();

/** Settings for Temporal under which a test's API and its worker find each other. Nothing connects to the address. */
export function createInProcessNamespace() {
  const runs = new InProcessRuns();
  byNamespace.set(runs.options.namespace, runs);
  return { address: "in-process.invalid:1", namespace: runs.options.namespace };
}

/** Undefined if the settings name a real Temporal. */
export const inProcessRunsOf = (settings) => byNamespace.get(settings.temporal.namespace);
