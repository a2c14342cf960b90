import { packageFile, type Settings } from "@compactor/runtime";
import cors from "@fastify/cors";
import type { TypeBoxTypeProvider } from "@fastify/type-provider-typebox";
import fastify from "fastify";
import { guardRoutes } from "./access/guard.ts";
import { Keys } from "./access/keys.ts";
import { serveLocalOnly } from "./access/local-only.ts";
import { errorHandler, refuseUnknownRoute, refuseUnreadable } from "./http/errors.ts";
import { recordRequests } from "./http/recording.ts";
import { BODY_BYTES, validateStrictly } from "./http/validation.ts";
import { Metrics } from "./metrics.ts";
import type { Api } from "./routes/api.ts";
import { decisionRoutes } from "./routes/decisions.ts";
import { edgeRoutes } from "./routes/edges.ts";
import { historyRoutes } from "./routes/history.ts";
import { importRoutes } from "./routes/import.ts";
import { ledgerRoutes } from "./routes/ledger.ts";
import { pageRoutes } from "./routes/pages.ts";
import { projectRoutes } from "./routes/projects.ts";
import { reviewRoutes } from "./routes/reviews.ts";
import { runCommandRoutes } from "./routes/run-commands.ts";
import { runRoutes } from "./routes/runs.ts";
import { scheduleRoutes } from "./routes/schedules.ts";
import { serviceRoutes } from "./routes/service.ts";
import { sweepRoutes } from "./routes/sweeps.ts";
import type { Services } from "./services.ts";
import { describeRoutes } from "./spec/document.ts";

const routeGroups = [
  runCommandRoutes,
  runRoutes,
  ledgerRoutes,
  projectRoutes,
  importRoutes,
  edgeRoutes,
  historyRoutes,
  reviewRoutes,
  decisionRoutes,
  sweepRoutes,
  scheduleRoutes,
];

/** The whole API, not yet listening. Closing it closes the services. */
export async function buildApp(settings: Settings, services: Services): Promise<Api> {
  const keys = settings.apiKeys === undefined ? undefined : new Keys(settings.apiKeys);
  const answerError = errorHandler(services.logger);
  const app = fastify({
    bodyLimit: BODY_BYTES,
    // The schemas limit parameters, and name the one at fault.
    routerOptions: { maxParamLength: Number.MAX_SAFE_INTEGER },
    frameworkErrors: answerError,
    clientErrorHandler: refuseUnreadable,
    return503OnClosing: false,
  }).withTypeProvider<TypeBoxTypeProvider>();
  app.setErrorHandler(answerError).setNotFoundHandler(refuseUnknownRoute);
  // An unknown route is refused before its body is parsed, since an error in the body would hide the 404.
  app.addHook("preParsing", (request, reply, _payload, done) => {
    if (request.is404) refuseUnknownRoute(request, reply);
    done();
  });
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.addHook("onRequest", (_request, reply, done) => {
    reply.header("cache-control", "no-store").header("x-content-type-options", "nosniff");
    done();
  });

  if (!keys) serveLocalOnly(app, settings);
  if (settings.corsOrigins.length > 0) await allowOrigins(app, settings.corsOrigins);
  guardRoutes(app, keys);
  validateStrictly(app);
  stopGracefully(app, services);
  const metrics = new Metrics(services);
  recordRequests(app, metrics, services.logger);
  await describeRoutes(app);

  for (const addRoutes of routeGroups) app.register(async (scope) => addRoutes(scope, services));
  app.register(async (scope) => serviceRoutes(scope, services, metrics));
  app.register((scope) => pageRoutes(scope, packageFile("dist", "dashboard")));
  return app;
}

async function allowOrigins(app: Api, origins: string[]): Promise<void> {
  await app.register(cors, {
    origin: origins,
    methods: ["GET", "POST", "PUT", "PATCH", "DELETE"],
    exposedHeaders: ["etag", "location", "retry-after"],
    maxAge: 600,
    strictPreflight: false,
  });
}

function stopGracefully(app: Api, services: Services): void {
  let isStopping = false;
  app.addHook("preClose", async () => {
    isStopping = true;
    services.runs.stop();
  });
  // Without this, a connection that was busy when the stop began would be kept alive, and the stop would wait for it.
  app.addHook("onResponse", ({ socket }, _reply, done) => {
    if (isStopping) socket.end();
    done();
  });
  app.addHook("onClose", () => services.close());
}
