import { Command } from "commander";
import { afterAll, expect, test, vi } from "vitest";
import { startTestApi } from "../../../test/support/api.ts";
import { insertEdges } from "../../../test/support/edges.ts";
import { createSurroundings } from "../../../test/support/service.ts";
import { addRemoteCommands } from "../src/commands/remote.ts";

const { env, sql, close } = await createSurroundings();
const api = await startTestApi(env);
afterAll(() => api.stop().then(close));

/** What the command writes to standard error. */
async function compactor(line: string) {
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockReturnValue(true),
  );
  const program = new Command().exitOverride();
  addRemoteCommands(program, { env: { COMPACTOR_URL: api.url }, interrupted: new AbortController().signal });
  try {
    await program.parseAsync(line.split(" "), { from: "user" });
    return stderr.mock.calls.map(([text]) => text).join("");
  } finally {
    for (const spy of [stdout, stderr]) spy.mockRestore();
  }
}

async function given(...projects: string[]) {
  await sql`truncate compactor.edges`;
  for (const project of projects) await insertEdges(sql, project, [{ id: "a" }]);
}

test.for(["reviews", "decisions", "find ada", "export", "compact", "merge-nodes", "decide a distinct b"])(
  "%s without --project names the projects, if none is `default`",
  async (line) => {
    await given("acme", "maya");
    await expect(compactor(line)).rejects.toThrow('Name one with --project: "acme", "maya".');
  },
);

test("a command says that it took `default` only where it could have meant another", async () => {
  await given("default");
  expect(await compactor("reviews")).toBe("");
  await given(..."a b c ca cb cc default".split(" "));
  expect(await compactor("reviews")).toContain('this is the project "default"');
  expect(await compactor("reviews -p default")).toBe("");
});
