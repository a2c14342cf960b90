import { CompactorClient } from "@compactor/client";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { ndjson, scratchFolder } from "../support/command.ts";
import { withDefaults } from "../support/edges.ts";
import { postgresBinDir, temporalExecutable } from "../support/stack.ts";
import { messy, succeeded } from "./deployment.ts";
import { commandOf, releases, today } from "./release.ts";

async function startDev(installation: string, dataDir: string) {
  const { PATH, HOME } = process.env;
  const env = { PATH, HOME, COMPACTOR_POSTGRES_BIN: postgresBinDir(), COMPACTOR_TEMPORAL_BIN: temporalExecutable() };
  const args = [commandOf(installation), "dev", "--port", "0", "--data-dir", dataDir];
  const dev = execa(process.execPath, args, { env, extendEnv: false, forceKillAfterDelay: 60_000, reject: false });
  async function stop() {
    dev.kill();
    await dev;
  }
  onTestFinished(stop);
  let printed = "";
  dev.stdout.on("data", (text) => {
    printed += text;
  });
  const findUrl = () => /The API is at (\S+)\n/.exec(printed)?.[1];
  await expect.poll(() => findUrl() ?? dev.exitCode, { timeout: 240_000 }).not.toBeNull();
  if (!findUrl()) throw new Error(`compactor dev ended before it was ready: ${(await dev).stderr}`);
  return { stop, client: new CompactorClient({ url: findUrl() }) };
}

test.for(releases)("the folder that `compactor dev` of $name kept opens whole", async ({ release }) => {
  const dataDir = await scratchFolder();

  const old = await startDev(release, dataDir);
  await old.client.importEdges("p", ndjson(...withDefaults(messy)));
  const original = await old.client.edges("p").all();
  const applied = await old.client.compact({ project: "p" });
  await old.client.putSchedule("rare", { cron: "0 0 29 2 *", projects: ["p"] });
  await old.stop();

  const { client } = await startDev(today, dataDir);
  expect(await client.wait(await client.startUndo(applied.id))).toMatchObject(succeeded(1, 1, 0));
  expect(await client.edges("p").all()).toMatchObject(original);
  expect(await client.waitForSweep(await client.fireSchedule("rare"))).toMatchObject(succeeded(1, 1, 0));
});
