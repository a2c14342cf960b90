import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { message } from "../support/claude-stand-in.ts";
import { ndjson } from "../support/command.ts";
import { withDefaults } from "../support/edges.ts";
import { serve } from "../support/http-stand-in.ts";
import { startApiProcess, startWorkerProcess } from "../support/processes.ts";
import { createSurroundings } from "../support/service.ts";
import { createEmptyDatabase } from "../support/stack.ts";
import { commandOf } from "./release.ts";

/** Calls every pair a duplicate, however a release words its request. `hold` keeps replies back until it is released. */
async function startAgreeableClaude() {
  let gate: Promise<void> | undefined;
  const requests = [];
  const server = await serve(async ({ body }) => {
    requests.push(body);
    await gate;
    const { pairs } = JSON.parse(body.messages[0].content);
    return message({ verdicts: pairs.map(({ pair }) => ({ pair, verdict: "duplicate", reason: "The same." })) });
  });
  function hold() {
    let release = () => {};
    gate = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  }
  return { ...server, requests, hold };
}

/** An empty database and a namespace, on which the commands of a release run, and then today's. */
export async function createDeployment(release: string, variables = {}) {
  const { CompactorClient: ReleasedClient } = await import(join(release, "packages/client/src/index.ts"));
  const [DATABASE_URL, claude] = await Promise.all([createEmptyDatabase(), startAgreeableClaude()]);
  const overrides = { DATABASE_URL, ANTHROPIC_BASE_URL: claude.url, ...variables };
  const { env, sql, memoryService, close } = await createSurroundings(overrides);
  const processes = [];
  const tracked = (started) => processes[processes.push(started) - 1];
  return {
    env,
    sql,
    claude,
    memoryService,
    migrate: (installation) => promisify(execFile)(process.execPath, [commandOf(installation), "migrate"], { env }),
    startWorker: async (installation) => tracked(await startWorkerProcess(env, commandOf(installation))),
    /** Its `client` is the released one, whichever API it calls. */
    async startApi(installation) {
      const api = tracked(await startApiProcess(env, commandOf(installation)));
      const client = new ReleasedClient({ url: api.url });
      const edges = (project) => client.edges(project, { include_deleted: true }).all();
      return {
        ...api,
        client,
        edges,
        load: (project, given) => client.importEdges(project, ndjson(...withDefaults(given))),
        live: async (project) => (await client.edges(project).all()).map(({ id }) => id),
      };
    },
    async close() {
      await Promise.all(processes.map((started) => started.kill()));
      await Promise.all([close(), claude.close()]);
    },
  };
}

export const interrupted = { status: "failed", error: { code: "interrupted_by_upgrade" } };

/** Work for every stage, and something of each kind to inherit. */
export const messy = [
  {
    id: "copy",
    provenance: ["ep1"],
    t_valid: "2020-01-01T00:00:00.000001Z",
    embedding: [1, 0],
    attributes: { content_hash: "1" },
  },
  { id: "newer copy", provenance: ["ep2"], t_valid: "2022-01-01T00:00:00Z" },
  { id: "rewording", fact: "Ada works for Acme.", t_valid: "2023-01-01T00:00:00Z", embedding: [1, 0.1] },
  { id: "stale", fact: "Ada lived in Oslo.", t_invalid: -90, provenance: ["ep3"], embedding: [0, 1] },
];

export const succeeded = (exact_deduped, stale_gc, semantic_merged) => ({
  status: "succeeded",
  result: { exact_deduped, stale_gc, semantic_merged },
});
