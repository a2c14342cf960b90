import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** Parsed, or undefined if it is not JSON. */
  // biome-ignore lint/suspicious/noExplicitAny: each stand-in checks the shape itself
  body: any;
}

/** A string body is sent as it is, any other as JSON. The three words are faults of the connection. */
export type HttpReply =
  { status?: number; headers?: Record<string, string>; body?: unknown } | "silence" | "stalled_body" | "hang_up";

function parsed(body: string) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

function send(response: ServerResponse, reply: HttpReply) {
  const json = { "content-type": "application/json" };
  if (reply === "silence") return;
  if (reply === "hang_up") response.destroy();
  else if (reply === "stalled_body") response.writeHead(200, json).write("{");
  else {
    const { status = 200, headers, body = {} } = reply;
    response.writeHead(status, { ...json, ...headers }).end(typeof body === "string" ? body : JSON.stringify(body));
  }
}

/** Serves on a free loopback port. */
export async function serve(handle: (request: Received) => HttpReply | Promise<HttpReply>) {
  const server = createServer(async (request, response) => {
    const { method = "", url: path = "", headers } = request;
    const body = await text(request).catch(() => undefined);
    // A client that died while sending has asked nothing.
    if (body !== undefined) send(response, await handle({ method, path, headers, body: parsed(body) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
