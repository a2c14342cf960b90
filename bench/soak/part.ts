// The worker or the API, as the command starts them. The limits make a project of a few edges take many batches and pieces.
import { startApi } from "@compactor/api";
import { createLogger, readSettings } from "@compactor/runtime";
import { startWorker } from "@compactor/worker";
import { storeFor } from "../../apps/cli/src/store.ts";

const LIMITS = {
  batchChanges: 3,
  inlineScanBytes: 80_000,
  blockBytes: 50_000,
  // A sweep carries out the smaller memory's runs in process, and gives the larger one's workflows.
  smallProjectEdges: 60,
  laneTurnMs: 1000,
};

const settings = readSettings(process.env);
const given = [settings, storeFor(settings), createLogger(settings.logLevel)] as const;
if (process.argv[2] === "api") void startApi(...given).then(({ url }) => console.log(url));
else void startWorker(...given, LIMITS).then(() => console.log("The worker is ready."));
