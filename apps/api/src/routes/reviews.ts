import { Decision, DecisionInput, InvalidInput, type Notice, PageOf, Review } from "@compactor/contract";
import { type EdgeToDecide, listOpenReviews, readEdgesToDecide, recordDecisions } from "@compactor/database";
import { barredByTime } from "@compactor/rules";
import { projectInPath } from "../access/subjects.ts";
import { defaultPolicy } from "../default-policy.ts";
import { pageOf, paging } from "../http/lists.ts";
import { notFound } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

export function reviewRoutes(api: Api, services: Services): void {
  api.get(
    "/projects/:project/reviews",
    {
      config: { access: { needs: "read", to: projectInPath } },
      schema: {
        operationId: "listReviews",
        summary: "List the pairs that await a person",
        description: "A pair is listed while both of its edges are live, unchanged and undecided.",
        tags: ["Reviews"],
        params: ProjectPath,
        querystring: Strict(paging),
        response: { 200: answer("A page of pairs.", PageOf(Review, "ReviewPage")) },
      },
    },
    (request) =>
      pageOf(request, (stretch) =>
        services.transaction((tx, table) => listOpenReviews(tx, table, request.params.project, stretch)),
      ),
  );

  api.post(
    "/projects/:project/reviews",
    {
      config: { access: { needs: "write", to: projectInPath } },
      schema: {
        operationId: "decidePair",
        summary: "Decide any pair of edges",
        description: "The decision holds from the next run on, until the content of either edge changes.",
        tags: ["Reviews"],
        params: ProjectPath,
        body: DecisionInput,
        response: { 200: answer("The decision, which replaces any earlier one on the pair.", Decision) },
        problems: ["not_found"],
      },
    },
    ({ params: { project }, body, caller }) => {
      const { keep_id, drop_id, verdict } = body;
      if (keep_id === drop_id) throw new InvalidInput("drop_id", "must differ from keep_id");
      return services.transaction(async (tx, table) => {
        const edges = await readEdgesToDecide(tx, table, project, [keep_id, drop_id]);
        const [keep, drop] = [pick(edges, keep_id), pick(edges, drop_id)];
        const decided_at = await recordDecisions(tx, project, [{ keep, drop, verdict }], caller.name);
        return { ...body, decided_at, warnings: verdict === "duplicate" ? obstaclesToMerge(keep, drop) : [] };
      });
    },
  );
}

function pick(edges: EdgeToDecide[], id: string): EdgeToDecide {
  const edge = edges.find((candidate) => candidate.id === id);
  if (!edge) throw notFound(`edge ${JSON.stringify(id)} in this project`);
  return edge;
}

/** A person outranks Claude, but not these. */
function obstaclesToMerge(keep: EdgeToDecide, drop: EdgeToDecide): Notice[] {
  const policy = defaultPolicy();
  const obstacles: Notice[] = [];
  if (barredByTime(keep, drop, policy)) {
    const hint = barredByTime(drop, keep, policy) ? "" : " Swap keep_id and drop_id to merge them the other way.";
    const message = `No run will merge these: drop_id is true at a time when keep_id is not.${hint}`;
    obstacles.push({ code: "would_shorten", message });
  }
  if (keep.match !== drop.match) {
    obstacles.push({ code: "match_also_differs", message: "No run will merge these: they differ in match_also." });
  }
  if (!keep.live || !drop.live) {
    obstacles.push({ code: "edge_deleted", message: "No run will merge these while one of them is deleted." });
  }
  return obstacles;
}
