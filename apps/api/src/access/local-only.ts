import { isIPv4 } from "node:net";
import { invalidSetting, type Settings } from "@compactor/runtime";
import type { FastifyInstance } from "fastify";
import { Refusal } from "../http/problems.ts";

function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith("127."));
}

/**
 * Guards an API that has no keys. Listening on loopback keeps other machines out, but not the pages in a local browser:
 * they can post to it, and can point a name of their own at it to read the answers.
 */
export function serveLocalOnly(app: FastifyInstance, { host, corsOrigins }: Settings): void {
  if (!isLoopback(host)) {
    throw invalidSetting("HOST", `may be ${host} only with API_KEYS_FILE; without keys the API serves loopback alone`);
  }
  app.addHook("onRequest", async ({ headers: { host = "", origin } }) => {
    if (!isLoopback(host.replace(/:\d*$/, ""))) {
      throw new Refusal("foreign_origin", "Without API_KEYS_FILE, the API answers only as localhost or 127.0.0.1.");
    }
    if (origin !== undefined && origin !== `http://${host}` && !corsOrigins.includes(origin)) {
      throw new Refusal("foreign_origin", "Pages of this origin may not call the API. Name it in CORS_ORIGINS.");
    }
  });
}
