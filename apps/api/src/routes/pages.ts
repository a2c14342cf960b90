import { existsSync } from "node:fs";
import { join } from "node:path";
import serveStatic from "@fastify/static";
import swaggerUi from "@fastify/swagger-ui";
import { openToPublic } from "../access/guard.ts";
import type { Api } from "./api.ts";

const OWN_ASSETS_ONLY =
  "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/** The dashboard, Swagger UI and the OpenAPI document. They hold no data, so they need no key. */
export async function pageRoutes(api: Api, dashboardFolder: string): Promise<void> {
  openToPublic(api);
  api.addHook("onRequest", async (_request, reply) => {
    reply.header("content-security-policy", OWN_ASSETS_ONLY).header("referrer-policy", "no-referrer");
  });

  api.get("/openapi.json", () => api.swagger());
  await api.register(swaggerUi, {
    routePrefix: "/docs",
    theme: { title: "compactor" },
    uiConfig: { layout: "BaseLayout" },
    // Swagger UI sets styles on its elements.
    staticCSP: `${OWN_ASSETS_ONLY}; style-src 'self' 'unsafe-inline'`,
  });

  if (existsSync(join(dashboardFolder, "index.html"))) {
    // Each file gets a route of its own, so that any other path gets the API's 404.
    await api.register(serveStatic, { root: dashboardFolder, wildcard: false });
  } else {
    api.get("/", (_request, reply) => reply.redirect("/docs"));
  }
}
