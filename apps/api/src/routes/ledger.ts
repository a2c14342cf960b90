import {
  Blocker,
  ChangeCount,
  ChangeFilter,
  ChangePage,
  ChangeStage,
  ChangeState,
  EdgeId,
  KeptPair,
  KeptReason,
  OneOf,
  PageOf,
  wordsOf,
} from "@compactor/contract";
import { changesToCsv, changesToNdjson } from "@compactor/formats";
import {
  countChanges,
  countWantedChanges,
  listBlockers,
  listChanges,
  listKeptPairs,
  searchTransaction,
  type Work,
} from "@compactor/ledger";
import Type from "typebox";
import { runInPath } from "../access/subjects.ts";
import { CSV, NDJSON, pageOf, paging, sendPageOrExport } from "../http/lists.ts";
import { Strict } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { answer, pageOrExport } from "../spec/answers.ts";
import { type Api, RunPath } from "./api.ts";

const ChangeCounts = Type.Object({ counts: Type.Array(ChangeCount) }, { title: "ChangeCounts" });

const Blockers = Type.Object({ blockers: Type.Array(Blocker) }, { title: "Blockers" });

export function ledgerRoutes(api: Api, services: Services): void {
  const run = runInPath(services);

  api.get("/compactions/:id/changes", {
    config: { access: { needs: "read", to: run } },
    schema: {
      operationId: "listChanges",
      summary: "List or export a run's changes",
      params: RunPath,
      querystring: Strict({
        ...ChangeFilter.properties,
        state: Type.Optional(ChangeState),
        edge_id: Type.Optional(EdgeId),
        order: Type.Optional(
          OneOf(["plan", "risk"], {
            description: "`risk` puts those first that are likeliest wrong. Default: `plan`.",
          }),
        ),
        follow_survivors: Type.Optional(
          Type.Boolean({ deprecated: true, description: "Has no effect: `survivor_change` is always given." }),
        ),
        ...paging,
      }),
      response: { 200: pageOrExport(ChangePage) },
      problems: ["not_found", "search_timed_out"],
    },
    async handler(request, reply) {
      const { number } = await run.find(request);
      const words = wordsOf(request.query.q);
      const read = <Result>(work: Work<Result>): Promise<Result> =>
        words.length === 0
          ? services.transaction(work)
          : services.searches.run(reply, words, (search) => searchTransaction(services.database, search, work));
      return sendPageOrExport(
        request,
        reply,
        (paging) => read((tx) => listChanges(tx, number, request.query, paging)),
        { [NDJSON]: changesToNdjson, [CSV]: changesToCsv },
        () => read((tx) => countWantedChanges(tx, number, request.query)),
      );
    },
  });

  api.get("/compactions/:id/counts", {
    config: { access: { needs: "read", to: run } },
    schema: {
      operationId: "countChanges",
      summary: "Count a run's changes as they now stand",
      description: "A run's `result` is as it ended. These counts follow its exclusions, applies and undos.",
      params: RunPath,
      response: { 200: answer("The counts that are not 0.", ChangeCounts) },
      problems: ["not_found"],
    },
    async handler(request) {
      const { number } = await run.find(request);
      return { counts: await services.transaction((tx) => countChanges(tx, number)) };
    },
  });

  api.get("/compactions/:id/blockers", {
    config: { access: { needs: "read", to: run } },
    schema: {
      operationId: "listBlockers",
      summary: "List the later runs that stand in the way of an undo",
      description:
        "An undo would skip these changes with `later_change`. It checks the edges themselves only when it runs.",
      params: RunPath,
      querystring: Strict({ edge_id: Type.Optional(EdgeId) }),
      response: { 200: answer("Newest first.", Blockers) },
      problems: ["not_found"],
    },
    async handler(request) {
      const parent = await run.find(request);
      return {
        blockers: await services.database.longTransaction((tx) => listBlockers(tx, parent, request.query.edge_id)),
      };
    },
  });

  api.get("/compactions/:id/kept-pairs", {
    config: { access: { needs: "read", to: run } },
    schema: {
      operationId: "listKeptPairs",
      summary: "List the candidates that did not merge, and why",
      description: "A run keeps the first 10,000 of each reason.",
      params: RunPath,
      querystring: Strict({ stage: Type.Optional(ChangeStage), reason: Type.Optional(KeptReason), ...paging }),
      response: { 200: answer("A page of pairs.", PageOf(KeptPair, "KeptPairPage")) },
      problems: ["not_found"],
    },
    async handler(request) {
      const { number } = await run.find(request);
      return pageOf(request, (paging) =>
        services.transaction((tx) => listKeptPairs(tx, number, request.query, paging)),
      );
    },
  });
}
