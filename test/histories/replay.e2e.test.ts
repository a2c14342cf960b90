// A failure here means that runs in flight would be stranded by an upgrade. See docs/failures.md.
import { readdirSync, readFileSync } from "node:fs";
import { createLogger, packageFile } from "@compactor/runtime";
import { Worker } from "@temporalio/worker";
import { expect, test } from "vitest";
import { installTemporalRuntime } from "../../apps/worker/src/operations/temporal-runtime.ts";

const folder = packageFile("test", "histories");
const recorded = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".json"))
  .map((name) => {
    const history = JSON.parse(readFileSync(`${folder}/${name}`, "utf8"));
    return { name, history, ...history.events[0].workflowExecutionStartedEventAttributes };
  });

test("every workflow has a recorded history", () => {
  const exported = readFileSync(packageFile("apps/worker/src/workflows/index.ts"), "utf8").match(/\w+Workflow\b/g);
  expect(new Set(recorded.map(({ workflowType }) => workflowType.name))).toEqual(new Set(exported));
});

test("today's workflows replay every recorded history", async () => {
  installTemporalRuntime(createLogger("silent"));
  const workflowBundle = { codePath: packageFile("dist", "workflows.js") };
  const outcomes = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle }, recorded)) {
    outcomes.push({ name: recorded[outcomes.length].name, error: error?.message });
  }
  expect(outcomes).toEqual(recorded.map(({ name }) => ({ name, error: undefined })));
});
