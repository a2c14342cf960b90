import type { Logger } from "@compactor/runtime";
import { DefaultLogger, makeTelemetryFilterString, Runtime } from "@temporalio/worker";

/** Activities log their own failures, with the run's id; and two of the queues have no workflows by design. */
const needless = /^(Activity failed|No workflows registered)/;

let installed = false;

/** Sends the SDK's warnings to our log, and leaves signals to the entry point. A process has one such runtime. */
export function installTemporalRuntime(logger: Logger): void {
  if (installed) return;
  installed = true;
  Runtime.install({
    shutdownSignals: [],
    logger: new DefaultLogger("WARN", ({ level, message, meta = {} }) => {
      if (needless.test(message)) return;
      logger[level === "ERROR" ? "error" : "warn"]({ err: meta.error, workflow_id: meta.workflowId }, message);
    }),
    telemetryOptions: { logging: { filter: makeTelemetryFilterString({ core: "WARN", other: "ERROR" }), forward: {} } },
  });
}
