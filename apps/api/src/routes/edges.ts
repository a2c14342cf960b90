import { Edge, EdgeId, PageOf, ResolvedEdge, wordsOf } from "@compactor/contract";
import { edgesToCsv, edgesToNdjson } from "@compactor/formats";
import type { Paging, Slice } from "@compactor/ledger";
import Type from "typebox";
import { projectInPath } from "../access/subjects.ts";
import { CSV, exportTypeOf, NDJSON, paging, sendPageOrExport, warnInHeader } from "../http/lists.ts";
import { notFound } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import { searchText } from "../searches.ts";
import type { Services } from "../services.ts";
import { answer, pageOrExport } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

export function edgeRoutes(api: Api, services: Services): void {
  api.get("/projects/:project/edges", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "listEdges",
      summary: "List, search or export a project's edges, by id",
      params: ProjectPath,
      querystring: Strict({
        q: searchText("Words that an edge's id, nodes, relation and fact must together hold, in any case."),
        include_deleted: Type.Optional(Type.Boolean({ description: "Also soft-deleted edges. Default: false." })),
        ...paging,
      }),
      response: { 200: pageOrExport(PageOf(Edge, "EdgePage")) },
      problems: ["search_timed_out"],
    },
    async handler(request, reply) {
      const store = await services.store();
      const isExport = exportTypeOf(request) !== undefined;
      const filter = { project: request.params.project, includeDeleted: request.query.include_deleted, isExport };
      const leftOut = isExport ? await store.explainUnexported?.(filter) : undefined;
      if (leftOut) warnInHeader(reply, leftOut);
      const words = wordsOf(request.query.q);
      const read = async (paging: Paging): Promise<Slice<Edge>> => {
        if (words.length === 0) return store.listEdges(filter, paging);
        return services.searches.run(reply, words, (search) => store.listEdges({ ...filter, search }, paging));
      };
      return sendPageOrExport(request, reply, read, { [NDJSON]: edgesToNdjson, [CSV]: edgesToCsv });
    },
  });

  api.get("/projects/:project/edges/:id", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "getEdge",
      summary: "Get an edge, and the live edge that it merged into",
      params: Type.Object({ ...ProjectPath.properties, id: EdgeId }),
      response: { 200: answer("The edge, live or not.", ResolvedEdge) },
      problems: ["not_found"],
    },
    async handler({ params: { project, id } }) {
      const edge = await (await services.store()).findEdge(project, id);
      if (!edge) throw notFound(`edge ${JSON.stringify(id)} in this project`);
      return edge;
    },
  });
}
