import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCommand, scratchFolder } from "../support/command.ts";
import { createEmptyDatabase, createNamespace } from "../support/stack.ts";

const inLines = (findings) => findings.map(({ level, check, what, fix }) => `${level} ${check}: ${what} | ${fix}`);
const notOk = (findings) => findings.filter(({ level }) => level !== "ok");

test("the command goes on past wrong settings, a missing worker and missing migrations, and prints no secret", async () => {
  const API_KEYS_FILE = join(await scratchFolder(), "keys.json");
  await writeFile(API_KEYS_FILE, "cmp_secret");
  const { address, namespace } = await createNamespace();
  const DATABASE_URL = await createEmptyDatabase();
  const env = { DATABASE_URL, TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: namespace, API_KEYS_FILE };
  const { code, stdout, stderr } = await runCommand(["doctor", "--json"], {
    env: { ...env, ANTHROPIC_API_KEY: "sk-secret", LLM_CONCURRENCY: "0" },
  });
  expect(code).toBe(1);
  expect(inLines(notOk(JSON.parse(stdout).findings))).toEqual(
    [/settings: LLM_CONC/, /settings: API_KEYS_FILE/, /worker: no worker/, /migrations: .*compactor migrate/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  );
  expect(stdout + stderr).not.toContain("secret");
});

test("the command tells a missing namespace and a refused login apart, without the password", async () => {
  const DATABASE_URL = Object.assign(new URL(await createEmptyDatabase()), {
    username: "nobody",
    password: "secret",
  }).href;
  const { address } = await createNamespace();
  const env = { DATABASE_URL, TEMPORAL_ADDRESS: address, TEMPORAL_NAMESPACE: "absent" };
  const { code, stdout, stderr } = await runCommand(["doctor"], { env });
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /error +temporal .* has no namespace absent\n +fix: .*\nerror +postgres .*"nobody".*\n +fix: /,
  );
  expect(stdout + stderr).not.toContain("secret");
});
