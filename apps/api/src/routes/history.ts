import { ChangeStage, ChangeState, EdgeId, PageOf, ProjectChange } from "@compactor/contract";
import { listProjectChanges, searchTransaction } from "@compactor/ledger";
import Type from "typebox";
import { projectInPath } from "../access/subjects.ts";
import { pageOf, paging } from "../http/lists.ts";
import { Strict } from "../http/validation.ts";
import { searchText, wordsOf } from "../searches.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

export function historyRoutes(api: Api, services: Services): void {
  api.get(
    "/projects/:project/changes",
    {
      config: { access: { needs: "read", to: projectInPath } },
      schema: {
        operationId: "listProjectChanges",
        summary: "Search the changes of all of a project's runs, newest first",
        description: "Past a run's `undoable_until`, its changes are found only by their ids.",
        params: ProjectPath,
        querystring: Strict({
          q: searchText("Words that the id, nodes, relation and fact of the edge, or of its survivor, must hold."),
          edge_id: Type.Optional(EdgeId),
          survivor_id: Type.Optional(EdgeId),
          stage: Type.Optional(ChangeStage),
          state: Type.Optional(ChangeState),
          ...paging,
        }),
        response: { 200: answer("A page of changes.", PageOf(ProjectChange, "ProjectChangePage")) },
        problems: ["search_timed_out"],
      },
    },
    async (request, reply) => {
      const filter = { ...request.query, ...request.params, words: wordsOf(request.query.q) };
      await services.store();
      return pageOf(request, (paging) =>
        services.searches.run(reply, filter.words, (search) =>
          searchTransaction(services.database, search, (tx) => listProjectChanges(tx, filter, paging)),
        ),
      );
    },
  );
}
