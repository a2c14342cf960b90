/** Builds dist/. Arguments, if any, name the steps to run; `--without STEP` leaves one out. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildClient, buildCommand, buildScript, buildWorkflows, importsOf } from "./build/bundles.ts";
import { buildDashboard } from "./build/dashboard.ts";
import { filesIn, root, runStep, type Step } from "./build/step.ts";

const workflows = join(root, "apps/worker/src/workflows/index.ts");

const steps: Step[] = [
  {
    name: "command",
    build: (outDir) => buildCommand(join(root, "apps/cli/src/index.ts"), outDir),
  },
  {
    name: "parquet",
    build: (outDir) => buildScript(join(root, "packages/formats/src/parquet-decoder.ts"), outDir),
  },
  {
    name: "workflows",
    sources: () => importsOf(workflows),
    build: (outDir) => buildWorkflows(workflows, outDir),
  },
  {
    name: "similarity",
    sources: () => filesIn("packages/similarity"),
    build: async (outDir) => (await import("../packages/similarity/build.ts")).buildSimilarity(outDir),
  },
  {
    name: "client",
    sources: () => filesIn("packages/client"),
    build: (outDir) => buildClient(join(root, "packages/client"), join(outDir, "client")),
  },
  {
    name: "dashboard",
    build: (outDir) => buildDashboard(join(root, "apps/dashboard"), join(outDir, "dashboard")),
  },
];

const { positionals: wanted, values } = parseArgs({ allowPositionals: true, options: { without: { type: "string" } } });
const unknown = wanted.find((name) => !steps.some((step) => step.name === name));
if (unknown) throw new Error(`There is no step "${unknown}". The steps: ${steps.map(({ name }) => name).join(", ")}.`);

const isWanted = ({ name }: Step): boolean => name !== values.without && (wanted.length === 0 || wanted.includes(name));

for (const step of steps.filter(isWanted)) {
  await runStep(step).catch((error: Error) => {
    console.error(`Building the ${step.name} failed: ${error.message}`);
    process.exitCode = 1;
  });
}
