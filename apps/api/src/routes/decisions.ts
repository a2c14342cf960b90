import { type EdgeSummary, ListedDecision, PageOf, Text } from "@compactor/contract";
import {
  listDecisions,
  NODE,
  type Paging,
  positionOfDecision,
  type Slice,
  sliceOf,
  withdrawDecision,
} from "@compactor/ledger";
import { byId, type Version } from "@compactor/rules";
import Type from "typebox";
import { projectInPath } from "../access/subjects.ts";
import { pageOf, paging } from "../http/lists.ts";
import { notFound } from "../http/problems.ts";
import { isUuid, Strict } from "../http/validation.ts";
import { CurrentNodes } from "../nodes.ts";
import { summaryOf } from "../open-reviews.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

export function decisionRoutes(api: Api, services: Services): void {
  api.get("/projects/:project/decisions", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "listDecisions",
      summary: "List what people have decided, newest first",
      params: ProjectPath,
      querystring: Strict(paging),
      response: { 200: answer("A page of decisions.", PageOf(ListedDecision, "DecisionPage")) },
    },
    handler: (request) => pageOf(request, (paging) => listWithEdges(services, request.params.project, paging)),
  });

  api.delete("/projects/:project/decisions/:id", {
    config: { access: { needs: "write", to: projectInPath } },
    schema: {
      operationId: "withdrawDecision",
      summary: "Withdraw a decision",
      description: "Planned changes that rest on it are skipped. What was applied stays, until it is undone.",
      params: Type.Object({ ...ProjectPath.properties, id: Text({ description: "The decision." }) }),
      response: { 204: Type.Null({ description: "It is withdrawn." }) },
      problems: ["not_found"],
    },
    async handler({ params: { project, id } }, reply) {
      const wasThere = isUuid(id) && (await services.transaction((tx) => withdrawDecision(tx, project, id)));
      if (!wasThere) throw notFound("such decision in this project");
      return reply.code(204).send(null);
    },
  });
}

/** Each decision comes with its two edges, or nodes, while they are as they were decided. */
async function listWithEdges(services: Services, project: string, paging: Paging): Promise<Slice<ListedDecision>> {
  const decided = await services.transaction((tx) => listDecisions(tx, project, paging));
  const ids = decided.items.flatMap(({ keep, drop }) => [keep.id, drop.id]);
  const store = await services.store();
  const edges = byId(await store.readEdges(project, ids));
  const asDecided = (version: Version): EdgeSummary | null => {
    const edge = edges.get(version.id);
    return edge?.hash === version.hash ? summaryOf(edge) : null;
  };
  const items = decided.items.map(({ keep, drop, ...rest }) => ({
    ...rest,
    keep_id: keep.id,
    drop_id: drop.id,
    keep: asDecided(keep),
    drop: asDecided(drop),
  }));
  const ofNodes = new Set(items.filter((_, place) => decided.items[place]?.keep.hash === NODE));
  const nodes = await CurrentNodes.read(store, project, [...ofNodes]);
  for (const item of ofNodes) Object.assign(item, { subject: "nodes" }, nodes.sidesOf(item));
  const fitting = sliceOf(items, paging, positionOfDecision);
  return { items: fitting.items, next: fitting.next ?? decided.next };
}
