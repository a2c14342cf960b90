import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { CompactorClient } from "@compactor/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { ndjson, scratchFolder, startCommand } from "../support/command.ts";

// These start whole services, which takes minutes on an overloaded machine.
vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

test("dev comes back with its data after kill -9, and SIGTERM stops what it started", async () => {
  const dataDir = await scratchFolder();
  async function startDev() {
    // A namespace without an address is meant for some other Temporal.
    const dev = startCommand(["dev", "--port", "0", "--data-dir", dataDir], { env: { TEMPORAL_NAMESPACE: "other" } });
    onTestFinished(async () => void (await dev.signal("SIGKILL")));
    const [, url] = await dev.printed(/The API is at (\S+)\n/);
    return { dev, client: new CompactorClient({ url }) };
  }

  const first = await startDev();
  const edge = { source: "ada", target: "acme", fact: "Ada works at Acme." };
  await first.client.importEdges("p", ndjson(edge, edge));
  await first.dev.signal("SIGKILL");

  const { dev, client } = await startDev();
  expect(await client.compact({ project: "p" })).toMatchObject({ status: "succeeded", result: { exact_deduped: 1 } });
  const postmaster = Number.parseInt(await readFile(join(dataDir, "postgres/cluster/postmaster.pid"), "utf8"), 10);
  expect((await dev.signal("SIGTERM")).code).toBe(0);
  expect(() => process.kill(postmaster, 0)).toThrow("ESRCH");
});
