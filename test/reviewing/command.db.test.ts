import { Command } from "commander";
import { expect, test, vi } from "vitest";
import { addRemoteCommands } from "../../apps/cli/src/commands/remote.ts";
import { MIXED } from "./edges.ts";
import { useService } from "./service.ts";

const started = useService();

/** What the command prints. */
async function compactor(line: string) {
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const program = new Command().exitOverride();
  addRemoteCommands(program, { env: { COMPACTOR_URL: started.api.url }, interrupted: new AbortController().signal });
  try {
    await program.parseAsync(line.split(" "), { from: "user" });
    return stdout.mock.calls.map(([text]) => text).join("");
  } finally {
    stdout.mockRestore();
  }
}

test("a reviewer reads the riskiest first, excludes by a filter, applies what was read, and traces an edge", async () => {
  const project = await started.projectOf(MIXED);
  const report = await compactor(`compact -p ${project} --tier 2 --dry-run --ignore-fields user_id`);
  expect(report).toMatch(/\n\nRewordings: 3\n {2}- Tomato .*\n.*\n.*\n {2}! joins other nodes; loses a name/);
  expect(report.indexOf("Rewordings")).toBeLessThan(report.indexOf("Exact copies"));
  expect(report).toContain('! user_id differs: "r1" gives way to "r2"');
  const [, plan] = /compactor changes (\S+)/.exec(report);

  expect(await compactor(`changes ${plan} --limit 1`)).toMatch(
    /^The first 1 of 6 changes, riskiest first.\n\n- Tomato/,
  );
  expect(await compactor(`changes ${plan} --flag chain`)).toContain("which merges too, into Bo has a cat. [has-cat]");
  const { changes, total } = JSON.parse(await compactor(`changes ${plan} --max-similarity 0.95 --search graz --json`));
  expect([total, changes[0].edge_id]).toEqual([1, "sings"]);

  await expect(compactor(`exclude ${plan}`)).rejects.toThrow("either edge ids, or a filter");
  expect(await compactor(`exclude ${plan} --flag loses_words --keep-apart`)).toMatch(
    /out 1 change\. Stored 1 decision/,
  );
  await expect(compactor(`apply ${plan} --expected-changes 6`)).rejects.toMatchObject({ code: "plan_changed" });
  expect(await compactor(`apply ${plan} --expected-changes 5`)).toContain("5 edges removed");

  expect(await compactor(`history copy -p ${project}`)).toMatch(
    /dry run .*\n {2}exact, planned .*\n.* apply .*\n {2}exact, applied .*\nNow: \+ Bo has a cat\. \[has-cat]\n$/,
  );
  expect(await compactor(`history ended -p ${project}`)).toContain("Now: no live edge holds this fact.");
  await expect(compactor(`history misspelt -p ${project}`)).rejects.toMatchObject({ code: "not_found" });
});
