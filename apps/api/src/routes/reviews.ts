import { Decision, DecisionInput, InvalidInput, PageOf, Review, Subject } from "@compactor/contract";
import {
  holdAgainstForgetting,
  NODE,
  readDecisions,
  recordDecisions,
  recordFoldings,
  type Tx,
} from "@compactor/ledger";
import { Decisions, type Edge, foldingOf, type Version } from "@compactor/rules";
import type { EdgeStore } from "@compactor/store";
import Type from "typebox";
import { projectInPath } from "../access/subjects.ts";
import { consequencesOf } from "../consequences.ts";
import { pageOf, paging } from "../http/lists.ts";
import { notFound, Refusal } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import { CurrentNodes } from "../nodes.ts";
import { listOpenReviews } from "../open-reviews.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

export function reviewRoutes(api: Api, services: Services): void {
  api.get("/projects/:project/reviews", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "listReviews",
      summary: "List the pairs that await a person",
      description:
        "Of both subjects, unless one is named. A pair is listed while both of its edges or nodes are live, unchanged and undecided.",
      params: ProjectPath,
      querystring: Strict({ subject: Type.Optional(Subject), ...paging }),
      response: { 200: answer("A page of pairs.", PageOf(Review, "ReviewPage")) },
    },
    handler: (request) =>
      pageOf(request, (paging) => listOpenReviews(services, request.params.project, paging, request.query.subject)),
  });

  api.post("/projects/:project/reviews", {
    config: { access: { needs: "write", to: projectInPath } },
    schema: {
      operationId: "decidePair",
      summary: "Decide any pair of edges or nodes",
      description: "The decision holds from the next run on, until the content of either edge changes.",
      params: ProjectPath,
      querystring: Strict({
        dry_run: Type.Optional(
          Type.Boolean({ description: "Store nothing, and show what would follow. Default: false." }),
        ),
      }),
      body: DecisionInput,
      response: { 200: answer("The decision, which replaces any earlier one on the pair.", Decision) },
      problems: [
        "not_found",
        "compaction_in_progress",
        "cannot_end",
        "cannot_merge_nodes",
        "end_before_start",
        "supersedes_ring",
      ],
    },
    async handler({ params: { project }, query, body, caller }) {
      const { keep_id, drop_id, verdict } = body;
      if (keep_id === drop_id) throw new InvalidInput("drop_id", "must differ from keep_id");
      const { keep, drop, foldings, ...consequences } = await describeDecision(await services.store(), project, body);
      if (verdict === "supersedes") await services.transaction((tx) => refuseRing(tx, project, keep, drop));
      const [receipt = { id: null, decided_by: caller.name, decided_at: new Date().toISOString() }] = query.dry_run
        ? []
        : await services.transaction(async (tx) => {
            await holdAgainstForgetting(tx, project);
            await recordFoldings(tx, project, foldings);
            return recordDecisions(tx, project, [{ keep, drop, verdict }], caller.name);
          });
      return { ...receipt, ...body, ...consequences };
    },
  });
}

async function refuseRing(tx: Tx, project: string, keep: Version, drop: Version): Promise<void> {
  if (!new Decisions(await readDecisions(tx, project)).closesRing(keep, drop)) return;
  throw new Refusal(
    "supersedes_ring",
    "By earlier decisions, drop_id replaced a fact that in turn replaced keep_id, so all of them would end. Withdraw one of those decisions first.",
  );
}

/** What a decision is about, and what would follow from it. */
async function describeDecision(store: EdgeStore, project: string, decision: DecisionInput) {
  const { subject = "edges", keep_id, drop_id, verdict } = decision;
  if ((subject === "nodes") !== (verdict === "same" || verdict === "different")) {
    throw new InvalidInput("verdict", 'must be same or different with subject "nodes", and only then');
  }
  if (subject === "nodes") {
    const consequences = await CurrentNodes.consequencesOf(store, project, decision);
    return { keep: { id: keep_id, hash: NODE }, drop: { id: drop_id, hash: NODE }, foldings: [], ...consequences };
  }
  const edges = await store.readEdges(project, [keep_id, drop_id]);
  const pair = { keep: pick(edges, keep_id), drop: pick(edges, drop_id) };
  return { ...pair, foldings: [pair.keep, pair.drop].map(foldingOf), ...consequencesOf(verdict, pair, store) };
}

function pick(edges: Edge[], id: string): Edge {
  const edge = edges.find((candidate) => candidate.id === id);
  if (!edge) throw notFound(`edge ${JSON.stringify(id)} in this project`);
  return edge;
}
