import {
  Change,
  ChangeCount,
  ChangeStage,
  ChangeState,
  EdgeId,
  KeptPair,
  KeptReason,
  PageOf,
} from "@compactor/contract";
import { changesToCsv, changesToNdjson } from "@compactor/formats";
import { countChanges, followSurvivors, listChanges, listKeptPairs } from "@compactor/ledger";
import Type from "typebox";
import { runInPath } from "../access/subjects.ts";
import { CSV, NDJSON, pageOf, paging, sendPageOrExport } from "../http/lists.ts";
import { Strict } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { answer, pageOrExport } from "../spec/answers.ts";
import { type Api, RunPath } from "./api.ts";

const ChangeCounts = Type.Object({ counts: Type.Array(ChangeCount) }, { title: "ChangeCounts" });

export function ledgerRoutes(api: Api, services: Services): void {
  const run = runInPath(services);

  api.get(
    "/compactions/:id/changes",
    {
      config: { access: { needs: "read", to: run } },
      schema: {
        operationId: "listChanges",
        summary: "List or export a run's changes, in plan order",
        params: RunPath,
        querystring: Strict({
          stage: Type.Optional(ChangeStage),
          state: Type.Optional(ChangeState),
          edge_id: Type.Optional(EdgeId),
          excluded: Type.Optional(Type.Boolean()),
          follow_survivors: Type.Optional(
            Type.Boolean({ description: "Add `survivor_change` to a page. This is slower on a long plan." }),
          ),
          ...paging,
        }),
        response: { 200: pageOrExport(PageOf(Change, "ChangePage")) },
        problems: ["not_found"],
      },
    },
    async (request, reply) => {
      const { number } = await run.find(request);
      return sendPageOrExport(
        request,
        reply,
        (paging) =>
          services.transaction(async (tx) => {
            const slice = await listChanges(tx, number, request.query, paging);
            if (!request.query.follow_survivors) return slice;
            return { ...slice, items: await followSurvivors(tx, number, slice.items) };
          }),
        { [NDJSON]: changesToNdjson, [CSV]: changesToCsv },
      );
    },
  );

  api.get(
    "/compactions/:id/counts",
    {
      config: { access: { needs: "read", to: run } },
      schema: {
        operationId: "countChanges",
        summary: "Count a run's changes as they now stand",
        description: "A run's `result` is as it ended. These counts follow its exclusions, applies and undos.",
        params: RunPath,
        response: { 200: answer("The counts that are not 0.", ChangeCounts) },
        problems: ["not_found"],
      },
    },
    async (request) => {
      const { number } = await run.find(request);
      return { counts: await services.transaction((tx) => countChanges(tx, number)) };
    },
  );

  api.get(
    "/compactions/:id/kept-pairs",
    {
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
    },
    async (request) => {
      const { number } = await run.find(request);
      return pageOf(request, (paging) =>
        services.transaction((tx) => listKeptPairs(tx, number, request.query, paging)),
      );
    },
  );
}
