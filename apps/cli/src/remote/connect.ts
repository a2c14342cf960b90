import { CompactorClient } from "@compactor/client";
import { Environment } from "@compactor/runtime/environment";
import type { Context } from "../context.ts";
import { tell } from "../terminal/text.ts";

export interface RemoteFlags {
  url?: string;
}

/** With `signal`, every call ends when it aborts. */
export function connect({ url }: RemoteFlags, { env }: Context, signal?: AbortSignal): CompactorClient {
  const settings = new Environment({ ...env, "--url": url });
  return new CompactorClient({
    url: settings.httpUrl(url === undefined ? "COMPACTOR_URL" : "--url") ?? "http://127.0.0.1:8080",
    apiKey: settings.token("COMPACTOR_API_KEY"),
    async fetch(request) {
      const response = await fetch(request, {
        signal: AbortSignal.any(signal ? [request.signal, signal] : [request.signal]),
      });
      const warning = response.headers.get("compactor-warning");
      if (warning) tell(`warning: ${warning}`);
      return response;
    },
  });
}
