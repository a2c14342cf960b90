import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { packageFile } from "@compactor/runtime";
import { startServer } from "../../packages/local-stack/src/server.ts";

const { env } = process;

export type Product = "FalkorDB" | "Neo4j";
export const PRODUCTS = (env.TEST_GRAPH_PRODUCT ? [env.TEST_GRAPH_PRODUCT] : ["FalkorDB", "Neo4j"]) as Product[];

const cache = env.COMPACTOR_CACHE_DIR || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "compactor");

export function installTools() {
  execFileSync(packageFile("test", "graph", "tools", "install.sh"), { stdio: ["ignore", 2, 2] });
}

/** A path in what `tools/install.sh` installs. */
export const tool = (...path: string[]) => resolve(cache, "graph-tools", ...path);

/** It needs escaping in a URL. */
export const PASSWORD = "p@ss/word#1";

const plans = {
  FalkorDB: {
    scheme: "falkor://",
    ready: /Ready to accept connections/,
    // The limits are those of FalkorDB's Docker image.
    argv: (folder, port) => [
      ...[tool("falkordb", "redis", "bin", "redis-server"), "--dir", folder, "--bind", "127.0.0.1", "--port", port],
      ...["--requirepass", PASSWORD, "--save", "", "--appendonly", "yes", "--appendfsync", "always"],
      ...["--auto-aof-rewrite-percentage", "0", "--loadmodule", tool("falkordb", "falkordb.so")],
      ...["MAX_QUEUED_QUERIES", "25", "TIMEOUT", "1000", "RESULTSET_SIZE", "10000"],
    ],
  },
  Neo4j: {
    scheme: "bolt://neo4j",
    ready: /Neo4j is ready/,
    argv: (folder, port) => [
      ...[
        "java",
        "-Xmx1g",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        `${tool("neo4j")}:${tool("neo4j", "lib", "*")}`,
      ],
      ...["Neo4jServer", folder, port, PASSWORD],
    ],
  },
};

/** A server on loopback that dies with this process. Without `more` arguments, it loses no write that it has acknowledged. */
export async function startGraphServer(product: Product, more: string[] = []) {
  const { scheme, ready, argv } = plans[product];
  const folder = await mkdtemp(join(tmpdir(), "compactor-graph-"));
  const command = (port) => ({ argv: [...argv(folder, String(port)), ...more], env: { PATH: env.PATH } });
  const start = (port?: number) => startServer({ name: product, port, ready, command });
  let server = await start();
  const { port } = server;
  let isRunning = true;

  /** `kill -9`. */
  async function kill() {
    if (isRunning) process.kill(Number(server.pid), "SIGKILL");
    isRunning = false;
    await server.stop();
  }
  return {
    url: `${scheme}:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`,
    kill,
    async restart() {
      server = await start(port);
      isRunning = true;
    },
    async stop() {
      await kill();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
