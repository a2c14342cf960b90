import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startPostgres, startTemporal } from "@compactor/local-stack";
import { Client, Connection } from "@temporalio/client";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { postgresBinDir, temporalExecutable } from "../../../test/support/stack.ts";
import { checkPort } from "../src/server.ts";

const env = { COMPACTOR_POSTGRES_BIN: postgresBinDir(), COMPACTOR_TEMPORAL_BIN: temporalExecutable() };

async function privateFolder() {
  const folder = await mkdtemp(join(tmpdir(), "compactor it's $private-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

async function started(start) {
  const server = await start;
  onTestFinished(server.stop);
  return server;
}

async function query(url, text) {
  const sql = postgres(url, { max: 1 });
  return sql.unsafe(text).finally(() => sql.end());
}

async function withWorkflows(address, use) {
  const connection = await Connection.connect({ address });
  return use(new Client({ connection }).workflow).finally(() => connection.close());
}

async function spawnOwner(dataDir) {
  const script = fileURLToPath(new URL("owner.ts", import.meta.url));
  const owner = spawn(process.execPath, ["--import", "tsx", script, dataDir], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void owner.kill("SIGKILL"));
  const [line] = await once(owner.stdout, "data");
  const { url, ports } = JSON.parse(line);
  const isTaken = (port) =>
    checkPort("", port).then(
      () => 0,
      () => 1,
    );
  const runningServers = async () => (await Promise.all(ports.map(isTaken))).filter(Boolean).length;
  return { owner, runningServers, url };
}

test("PostgreSQL keeps its data, port and password across a restart, under a folder that stays private", async () => {
  const parent = await privateFolder();
  const dataDir = join(parent, "data");
  const first = await started(startPostgres({ dataDir, env, durable: false }));
  await query(first.url, "CREATE TABLE facts AS SELECT lower('ÉTÉ 夏') AS fact");
  await first.stop();

  const second = await started(startPostgres({ dataDir, env, port: first.port }));
  expect(second.url).toBe(first.url);
  expect(
    await query(
      second.url,
      "SELECT fact, current_setting('listen_addresses') AS on, current_setting('fsync') AS fsync FROM facts",
    ),
  ).toEqual([{ fact: "été 夏", on: "127.0.0.1", fsync: "on" }]);
  await expect(query(second.url.replace(/:\w+@/, ":wrong@"), "SELECT 1")).rejects.toThrow("password authentication");
  expect((await stat(parent)).mode & 0o777).toBe(0o700);
  expect((await stat(join(dataDir, "postgres", "password"))).mode & 0o777).toBe(0o600);
});

test("Temporal keeps its workflows across a restart, and names a port that is taken", async () => {
  const dataDir = await privateFolder();
  const first = await started(startTemporal({ dataDir, env }));
  await withWorkflows(first.address, (workflows) => workflows.start("idle", { workflowId: "kept", taskQueue: "none" }));
  await expect(startTemporal({ env, port: first.port })).rejects.toThrow(`port ${first.port} (EADDRINUSE)`);
  await first.stop();

  await started(startTemporal({ dataDir, env, port: first.port }));
  const kept = await withWorkflows(first.address, (workflows) => workflows.getHandle("kept").describe());
  expect(kept.status.name).toBe("RUNNING");
});

test("the servers serve one owner, die with it, come back, and outlast a Ctrl-C until they are stopped", async () => {
  const dataDir = await privateFolder();
  const first = await spawnOwner(dataDir);
  await query(first.url, "CREATE TABLE facts AS SELECT 'kept' AS fact");
  await Promise.all(
    [startPostgres, startTemporal].map((start) =>
      expect(start({ dataDir, env })).rejects.toThrow(`in use by process ${first.owner.pid}`),
    ),
  );
  expect(await first.runningServers()).toBe(2);
  first.owner.kill("SIGKILL");
  await expect.poll(first.runningServers).toBe(0);

  // As after a reboot: the recorded pid now belongs to a live process that is no server.
  await writeFile(join(dataDir, "postgres", "cluster", "postmaster.pid"), `${process.pid}\n`);
  const second = await spawnOwner(dataDir);
  expect(await query(second.url, "SELECT fact FROM facts")).toEqual([{ fact: "kept" }]);
  process.kill(-second.owner.pid, "SIGINT");
  expect(await once(second.owner, "exit")).toEqual([0, null]);
  expect(await second.runningServers()).toBe(0);
});

test("data of a version that is not installed is left alone, and one line says what to install", async () => {
  const dataDir = await privateFolder();
  const version = join(dataDir, "postgres", "cluster", "PG_VERSION");
  await mkdir(join(version, ".."), { recursive: true });
  await writeFile(version, "99\n");

  await expect(startPostgres({ dataDir, env: { HOME: dataDir } })).rejects.toThrow(
    /^Found no PostgreSQL 99, the version that made this data folder: .*apt install postgresql-99.*micromamba.*$/,
  );
  await expect(startPostgres({ dataDir, env })).rejects.toThrow(/holds PostgreSQL \d+: .* PostgreSQL 99/);
  expect(await readFile(version, "utf8")).toBe("99\n");
});

test("a setting that names no program is refused, not passed over", async () => {
  const dataDir = await privateFolder();
  const wrong = { COMPACTOR_POSTGRES_BIN: dataDir, COMPACTOR_TEMPORAL_BIN: dataDir };
  await expect(startPostgres({ dataDir, env: wrong })).rejects.toThrow(`COMPACTOR_POSTGRES_BIN is ${dataDir}`);
  await expect(startTemporal({ env: wrong })).rejects.toThrow(`COMPACTOR_TEMPORAL_BIN is ${dataDir}`);
});
