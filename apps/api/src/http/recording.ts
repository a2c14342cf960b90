import { Readable } from "node:stream";
import type { Logger } from "@compactor/runtime";
import type { FastifyInstance } from "fastify";
import type { Metrics } from "../metrics.ts";

/** Counts and logs requests by their route, never by the URL as it was sent. */
export function recordRequests(app: FastifyInstance, metrics: Metrics, logger: Logger): void {
  app.addHook("onResponse", ({ method, routeOptions, params }, { statusCode: status, elapsedTime: ms }, done) => {
    const route = routeOptions.url ?? "unknown";
    const run_id = route.startsWith("/compactions/") ? (params as { id: string }).id : undefined;
    metrics.countRequest({ method, route, status }, ms);
    logger.debug({ method, route, status, ms: Math.round(ms), run_id }, "Answered a request");
    done();
  });
  // Once an export has begun, its failure can only cut the connection, and never reaches the error handler.
  app.addHook("onSend", ({ routeOptions }, _reply, payload, done) => {
    if (payload instanceof Readable) {
      payload.once("error", (error) => logger.warn({ route: routeOptions.url, error }, "A download broke off"));
    }
    done();
  });
}
