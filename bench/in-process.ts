import { type CompactionInput, parseCompactionInput } from "@compactor/contract";
import { startCompaction } from "@compactor/runs";
import { createLogger, readSettings } from "@compactor/runtime";
import { storeFor } from "../apps/cli/src/store.ts";
import { type CarryOutOptions, carryOutRun } from "../apps/worker/src/run/in-process.ts";
import { createServices } from "../apps/worker/src/services.ts";
import { createInProcessNamespace, inProcessRunsOf } from "../test/support/in-process.ts";

/** Carries runs out in this process, by the worker's own stages, so that a benchmark sees each phase begin. */
export async function startInProcess(env: Record<string, string>, limits = {}) {
  const { address, namespace } = createInProcessNamespace();
  const settings = readSettings({ ...env, TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace });
  const source = storeFor(settings);
  const services = {
    ...createServices(settings, source, createLogger("error"), limits),
    temporal: inProcessRunsOf(settings),
  };
  const { fingerprint } = await source.open(services.database);
  return {
    async compact(input: CompactionInput, report?: CarryOutOptions["report"]) {
      const { id } = await startCompaction(services, parseCompactionInput(input), {
        name: null,
        edgeTable: fingerprint,
      });
      const run = await carryOutRun(services, id, { signal: new AbortController().signal, report });
      if (run.status !== "succeeded") throw new Error(`A run ended as ${run.status}: ${run.error?.message}`);
      return run;
    },
    stop: () => services.database.close(),
  };
}
