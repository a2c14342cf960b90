import { OneOf, OrNull, ProjectName } from "@compactor/contract";
import { ping } from "@compactor/ledger";
import { callTemporal } from "@compactor/runs";
import { prometheusContentType } from "prom-client";
import Type from "typebox";
import { everyProject, projectsOfList } from "../access/subjects.ts";
import type { Metrics } from "../metrics.ts";
import type { Services } from "../services.ts";
import { SharedCalls } from "../shared-calls.ts";
import { answer } from "../spec/answers.ts";
import type { Api } from "./api.ts";

const Health = Type.Object({ status: OneOf(["ok"]) }, { title: "Health" });
const Caller = Type.Object(
  {
    name: OrNull(Type.String({ description: "Null where the API has no keys." })),
    access: OneOf(["read", "write"]),
    projects: OrNull(Type.Array(ProjectName, { description: "Null for all." })),
  },
  { title: "Caller" },
);
const ok = { status: "ok" } as const;

export function serviceRoutes(api: Api, services: Services, metrics: Metrics): void {
  const checks = new SharedCalls<unknown>(0);
  const { temporal } = services;
  const describeNamespace = (): Promise<unknown> =>
    temporal.workflowService.describeNamespace({ namespace: temporal.options.namespace });

  api.get("/healthz", {
    config: { access: "public" },
    schema: {
      operationId: "checkHealth",
      summary: "Whether the process is alive",
      response: { 200: answer("It is.", Health) },
    },
    handler: () => ok,
  });

  api.get("/readyz", {
    config: { access: "public" },
    schema: {
      operationId: "checkReadiness",
      summary: "Whether PostgreSQL and Temporal can be used",
      response: { 200: answer("Both can.", Health) },
      problems: ["database_unavailable", "temporal_unavailable", "not_migrated", "invalid_setting"],
    },
    async handler() {
      await Promise.all([
        checks.get("database", () => services.transaction(ping)),
        checks.get("temporal", () => callTemporal(temporal, describeNamespace)),
      ]);
      return ok;
    },
  });

  api.get("/caller", {
    config: { access: { needs: "read", to: projectsOfList } },
    schema: {
      operationId: "getCaller",
      summary: "What the key of this request may do",
      response: { 200: answer("The key's grant.", Caller) },
    },
    handler: ({ caller: { name, access, projects } }) => ({
      name,
      access,
      projects: projects === "all" ? null : [...projects],
    }),
  });

  api.get("/metrics", {
    config: { access: { needs: "read", to: everyProject } },
    schema: {
      operationId: "getMetrics",
      summary: "Metrics for Prometheus",
      description: "They sum over all projects, so they need a key for all projects.",
      response: { 200: { description: "The metrics.", content: { "text/plain": { schema: Type.String() } } } },
    },
    handler: async (_request, reply) => reply.type(prometheusContentType).send(await metrics.render()),
  });
}
