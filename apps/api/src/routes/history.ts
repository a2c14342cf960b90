import {
  ChangeFilter,
  ChangeStage,
  ChangeState,
  EdgeHistory,
  EdgeId,
  PageOf,
  ProjectChange,
  wordsOf,
} from "@compactor/contract";
import { listProjectChanges, listStepsOfEdge, notePlaces, searchTransaction } from "@compactor/ledger";
import Type from "typebox";
import { projectInPath } from "../access/subjects.ts";
import { findMovableIds, followFact } from "../edge-history.ts";
import { pageOf, paging } from "../http/lists.ts";
import { Strict } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

export function historyRoutes(api: Api, services: Services): void {
  api.get("/projects/:project/changes", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "listProjectChanges",
      summary: "Search the changes of all of a project's runs, newest first",
      description:
        "`q` also finds the merges of nodes that moved such an edge. Past a run's `undoable_until`, its changes are found only by their ids.",
      params: ProjectPath,
      querystring: Strict({
        q: ChangeFilter.properties.q,
        edge_id: Type.Optional(EdgeId),
        survivor_id: Type.Optional(EdgeId),
        stage: Type.Optional(ChangeStage),
        state: Type.Optional(ChangeState),
        ...paging,
      }),
      response: { 200: answer("A page of changes.", PageOf(ProjectChange, "ProjectChangePage")) },
      problems: ["search_timed_out"],
    },
    async handler(request, reply) {
      const { project } = request.params;
      const { q, edge_id, survivor_id } = request.query;
      await services.store();
      return pageOf(request, (paging) =>
        services.searches.run(reply, wordsOf(q), async (search) => {
          const movedIds = await findMovableIds(services, project, search);
          return searchTransaction(services.database, search, async (tx) => {
            if (edge_id !== undefined || survivor_id !== undefined) await notePlaces(tx, project);
            return listProjectChanges(tx, { ...request.query, project, movedIds }, paging);
          });
        }),
      );
    },
  });

  api.get("/projects/:project/edges/:id/history", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "getEdgeHistory",
      summary: "Tell what each run did to an edge, and where its fact is now",
      description: "Newest first, with the merges of nodes that moved it. `state_then` says what each run did.",
      params: Type.Object({ ...ProjectPath.properties, id: EdgeId }),
      querystring: Strict(paging),
      response: { 200: answer("A page of the edge's history.", EdgeHistory) },
      problems: ["search_timed_out"],
    },
    async handler(request, reply) {
      const { project, id } = request.params;
      await services.store();
      return services.searches.run(reply, [], async (search) => {
        await searchTransaction(services.database, search, (tx) => notePlaces(tx, project));
        const steps = await pageOf(request, (paging) =>
          searchTransaction(services.database, search, (tx) => listStepsOfEdge(tx, project, id, paging)),
        );
        return { ...steps, now: await followFact(services, project, id, search) };
      });
    },
  });
}
