import { once } from "node:events";
import { Agent, get } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { startClaudeStandIn } from "../test/support/claude-stand-in.ts";
import { startApiProcess } from "../test/support/processes.ts";
import { loadEdges } from "./edges.ts";
import { amount, type Figure, under } from "./figures.ts";
import type { Bench } from "./stack.ts";

const [DASHBOARDS, SECONDS] = [200, 5];
const [PREFACE_BYTES, FRAME_HEADER_BYTES, HEADERS_FRAME] = [24, 9, 1];

/** Passes gRPC on, and counts the calls: each opens with one HEADERS frame. */
async function countCallsTo(address: string): Promise<{ address: string; calls(): number; close(): void }> {
  let calls = 0;
  const [host, port] = address.split(":");
  const server = createServer((socket) => {
    const upstream = connect(Number(port), host);
    for (const side of [socket, upstream]) side.on("error", () => {});
    socket.pipe(upstream).pipe(socket);
    let [bytes, next] = [Buffer.alloc(0), PREFACE_BYTES];
    socket.on("data", (chunk) => {
      bytes = Buffer.concat([bytes, chunk]);
      for (; next + FRAME_HEADER_BYTES <= bytes.length; next += FRAME_HEADER_BYTES + bytes.readUIntBE(next, 3)) {
        if (bytes[next + 3] === HEADERS_FRAME) calls++;
      }
    });
  });
  await once(server.listen(0, host), "listening");
  return {
    address: `${host}:${(server.address() as AddressInfo).port}`,
    calls: () => calls,
    close: () => server.close(),
  };
}

/** Requests a second, from clients that each ask again as soon as they have an answer. Throws on any error. */
async function rateOf(url: string, seconds: number): Promise<number> {
  const agent = new Agent({ keepAlive: true });
  const end = performance.now() + seconds * 1000;
  let answers = 0;
  const dashboard = async (): Promise<void> => {
    for (; performance.now() < end; answers++) {
      const [response] = await once(get(url, { agent }), "response");
      if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
      await once(response.resume(), "end");
    }
  };
  await Promise.all(Array.from({ length: DASHBOARDS }, dashboard));
  agent.destroy();
  return Math.round(answers / seconds);
}

export async function* polling(bench: Bench): AsyncGenerator<Figure> {
  const claude = await startClaudeStandIn();
  const service = await bench.startService({ ANTHROPIC_BASE_URL: claude.url, ANTHROPIC_API_KEY: claude.apiKey });
  const temporal = await countCallsTo(service.env.TEMPORAL_ADDRESS);
  const api = await startApiProcess({ ...service.env, TEMPORAL_ADDRESS: temporal.address });
  await loadEdges(service.sql, "small", { count: 2, facts: 2 });
  await service.sql`update compactor.edges set embedding = '{1}', fact = '', source = id`;
  // The run lasts for as long as its verdict is held back.
  claude.hold();
  const { id } = await service.client.start({ project: "small", tier: 2 });

  const [health, run] = [`${api.url}/healthz`, `${api.url}/compactions/${id}`];
  for (const url of [health, run]) await rateOf(url, 1);
  const healthRate = await rateOf(health, SECONDS);
  const callsBefore = temporal.calls();
  const rate = await rateOf(run, SECONDS);
  const calls = temporal.calls() - callsBefore;
  if ((await service.client.run(id)).status !== "running") throw new Error("The run ended while it was polled.");
  temporal.close();
  await Promise.all([api.kill(), service.stop(), claude.close()]);
  yield {
    work: `${DASHBOARDS} dashboards polling a run, without an error`,
    measured: `${amount(rate)} a second`,
    baseline: `\`/healthz\`: ${amount(healthRate)}`,
    ratio: `${(rate / healthRate).toFixed(2)} of it`,
    target: "at least 0.25",
    met: rate >= healthRate / 4,
  };
  yield under("· calls to Temporal", calls / SECONDS, "a second", 6);
}
