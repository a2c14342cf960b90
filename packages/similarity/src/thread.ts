import { parentPort, workerData } from "node:worker_threads";
import { type Sketches, steps } from "./steps.ts";

parentPort?.on("message", ({ step, sketches }: { step: keyof typeof steps; sketches: Sketches }) => {
  parentPort?.postMessage(steps[step](workerData, sketches));
});
