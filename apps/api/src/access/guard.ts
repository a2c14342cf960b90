import type { FastifyInstance, FastifyRequest, RouteOptions } from "fastify";
import { Refusal } from "../http/problems.ts";
import type { Caller, Keys, Projects } from "./keys.ts";

/** Tells which projects a request is about. */
export interface Subject {
  /** Is called with validated input. The key must cover every project that it returns. */
  projects(request: FastifyRequest): Projects | Promise<Projects>;
  /** The error for a thing that does not exist. A key of other projects gets it too, so that it learns nothing. */
  missing?(request: FastifyRequest): Error;
}

/** Every route states this as `config.access`. */
export type Access = "public" | { needs: Caller["access"]; to: Subject };

declare module "fastify" {
  interface FastifyContextConfig {
    access?: Access;
  }
  interface FastifyRequest {
    caller: Caller;
  }
}

const anyone: Caller = { name: null, access: "write", projects: "all" };

export function covers({ projects: held }: Caller, wanted: Projects): boolean {
  return held === "all" || (wanted !== "all" && wanted.every((project) => held.includes(project)));
}

/** The one place that enforces keys. The app does not start while a route has not stated its access. */
export function guardRoutes(app: FastifyInstance, keys: Keys | undefined): void {
  const routes: RouteOptions[] = [];
  app.addHook("onRoute", (route) => void routes.push(route));
  app.addHook("onReady", async () => {
    const open = routes.find((route) => !route.config?.access);
    if (open) throw new Error(`The route ${open.method} ${open.url} must state its access in config.access.`);
  });

  app.decorateRequest("caller");
  // The key is checked before any body is read.
  app.addHook("onRequest", async (request) => {
    const { access } = request.routeOptions.config;
    if (!access || access === "public") return;
    const caller = keys ? keys.callerOf(request.headers.authorization) : anyone;
    if (!caller) throw new Refusal("unauthorized", "Send a valid API key, as Authorization: Bearer KEY.");
    if (access.needs === "write" && caller.access !== "write")
      throw new Refusal("forbidden", "This key may only read.");
    request.caller = caller;
  });
  app.addHook("preHandler", async (request) => {
    const { access } = request.routeOptions.config;
    if (!access || access === "public" || request.caller.projects === "all") return;
    const projects = await access.to.projects(request);
    if (covers(request.caller, projects)) return;
    const wanted = projects === "all" ? "all projects" : projects.length > 1 ? "all of these projects" : "this project";
    throw access.to.missing?.(request) ?? new Refusal("forbidden", `This key is not for ${wanted}.`);
  });
}

/** Opens every route of a plugin that cannot state its access itself. */
export function openToPublic(scope: FastifyInstance): void {
  scope.addHook("onRoute", (route) => {
    route.config = { ...route.config, access: "public" };
  });
}
