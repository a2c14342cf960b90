import { Audit, PageOf, ProjectName, Run, RunKind, RunStatus, ScheduleName, Text, Uuid } from "@compactor/contract";
import { listRuns } from "@compactor/ledger";
import Type from "typebox";
import { auditInPath, listedProjects, projectsOfList, runInPath } from "../access/subjects.ts";
import { pageOf, paging } from "../http/lists.ts";
import { polled, polling } from "../http/polling.ts";
import { Strict } from "../http/validation.ts";
import { presentRun } from "../run-watcher.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, RunPath } from "./api.ts";

export function runRoutes(api: Api, services: Services): void {
  const run = runInPath(services);
  const audit = auditInPath(services);

  api.get("/compactions", {
    config: { access: { needs: "read", to: projectsOfList } },
    schema: {
      operationId: "listRuns",
      summary: "List runs, newest first",
      querystring: Strict({
        project: Type.Optional(ProjectName),
        status: Type.Optional(RunStatus),
        kind: Type.Optional(RunKind),
        parent_id: Type.Optional(Uuid("Only the applies and undos of this run.")),
        schedule: Type.Optional(ScheduleName),
        ...paging,
      }),
      response: { 200: answer("A page of runs.", PageOf(Run, "RunPage")) },
      problems: ["temporal_unavailable"],
    },
    async handler(request) {
      const { status } = request.query;
      const filter = { ...request.query, projects: listedProjects(request) };
      const page = await pageOf(request, (paging) => services.transaction((tx) => listRuns(tx, filter, paging)));
      // Observing a run ends it if its workflow is gone, so its status may no longer fit the filter.
      const observed = await services.runs.observeAll(page.items);
      return { ...page, items: observed.filter((seen) => !status || seen.status === status).map(presentRun) };
    },
  });

  api.get("/compactions/:id", {
    config: { access: { needs: "read", to: run } },
    schema: {
      ...polling("run", Run),
      operationId: "getRun",
      summary: "Poll a run, or wait for it to end",
      params: RunPath,
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const hasLeft = (): boolean => request.socket.destroyed;
      const seen = await services.runs.waitFor(await run.find(request), request.query.wait ?? 0, hasLeft);
      return polled(request, reply, presentRun(seen));
    },
  });

  api.get("/audits/:audit_id", {
    config: { access: { needs: "read", to: audit } },
    schema: {
      operationId: "getAudit",
      summary: "Get the audit of a run that has ended",
      params: Type.Object({ audit_id: Text({ description: "From the run's `result`." }) }),
      response: { 200: answer("The audit.", Audit) },
      problems: ["not_found"],
    },
    handler: (request) => audit.find(request),
  });
}
