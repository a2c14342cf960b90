import {
  ApplyInput,
  CompactionInput,
  Exclusions,
  ExclusionsInput,
  NodeRunInput,
  parseCompactionInput,
  parseNodeRunInput,
  Run,
  UndoInput,
} from "@compactor/contract";
import {
  cancelRun,
  changeExclusions,
  type ObservedRun,
  type Requester,
  startApply,
  startCompaction,
  startUndo,
} from "@compactor/runs";
import { requirePrice } from "@compactor/runtime";
import { nodesOf, requireFit } from "@compactor/store";
import type { FastifyReply, FastifyRequest } from "fastify";
import { projectInBody, runInPath } from "../access/subjects.ts";
import { starting } from "../http/polling.ts";
import type { ProblemCode } from "../http/problems.ts";
import { requesterOf } from "../requester.ts";
import { presentRun } from "../run-watcher.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, RunPath } from "./api.ts";

const startingRun = starting("run", "The new run.", Run);

const whenStarting: ProblemCode[] = ["compaction_in_progress", "idempotency_key_reused", "temporal_unavailable"];
const whenUsingPlan: ProblemCode[] = ["not_found", "undo_window_closed", "table_mismatch", "unknown_edge_ids"];
const whenFollowingUp: ProblemCode[] = [...whenStarting, ...whenUsingPlan];

export function runCommandRoutes(api: Api, services: Services): void {
  const run = runInPath(services);

  async function accept(
    request: FastifyRequest,
    reply: FastifyReply,
    start: (requester: Requester) => Promise<ObservedRun>,
  ): Promise<Run> {
    const started = await start(await requesterOf(services, request));
    const { id, kind, project, requested_by } = started;
    services.logger.info({ run_id: id, kind, project, requested_by }, "Accepted a run");
    reply.code(202).header("location", `/compactions/${id}`);
    return presentRun(started);
  }

  api.post("/compactions", {
    config: { access: { needs: "write", to: projectInBody } },
    schema: {
      ...startingRun,
      operationId: "startCompaction",
      summary: "Start a compaction",
      body: CompactionInput,
      problems: [...whenStarting, "price_unknown"],
    },
    async handler(request, reply) {
      const store = await services.currentStore();
      const input = parseCompactionInput(request.body, store);
      requireFit(store, input);
      if (input.tier === 2) requirePrice(services.claude, { max_cost_usd: input.max_cost_usd });
      return accept(request, reply, (requester) => startCompaction(services, input, requester));
    },
  });

  api.post("/compactions/nodes", {
    config: { access: { needs: "write", to: projectInBody } },
    schema: {
      ...startingRun,
      operationId: "startNodeRun",
      summary: "Start merging the nodes that are one thing under several names",
      description: "A merge moves edges and rewrites no fact. The next compaction finds the copies that it uncovers.",
      body: NodeRunInput,
      problems: [...whenStarting, "cannot_merge_nodes", "price_unknown"],
    },
    async handler(request, reply) {
      const input = parseNodeRunInput(request.body);
      requirePrice(services.claude, { max_cost_usd: input.max_cost_usd });
      nodesOf(await services.currentStore());
      return accept(request, reply, (requester) => startCompaction(services, input, requester));
    },
  });

  api.post("/compactions/:id/apply", {
    config: { access: { needs: "write", to: run } },
    schema: {
      ...startingRun,
      operationId: "applyRun",
      summary: "Carry out a run's unapplied plan",
      description: "Each change is checked again first. Claude is asked nothing. To take it back, undo the new run.",
      params: RunPath,
      body: ApplyInput,
      problems: [...whenFollowingUp, "not_applicable", "plan_changed"],
    },
    async handler(request, reply) {
      const parent = await run.find(request);
      return accept(request, reply, (requester) => startApply(services, parent, request.body, requester));
    },
  });

  api.patch("/compactions/:id/exclusions", {
    config: { access: { needs: "write", to: run } },
    schema: {
      operationId: "changeExclusions",
      summary: "Leave changes out of a plan, or put them back",
      description:
        "Exclusions are stored with the plan, and every apply of it honours them. A later dry run starts with them.",
      params: RunPath,
      body: ExclusionsInput,
      response: { 200: answer("The exclusions are stored.", Exclusions) },
      problems: ["compaction_in_progress", "not_applicable", ...whenUsingPlan],
    },
    async handler(request) {
      const requester = { name: request.caller.name, edgeTable: (await services.currentStore()).fingerprint };
      return changeExclusions(services, await run.find(request), request.body, requester);
    },
  });

  api.post("/compactions/:id/undo", {
    config: { access: { needs: "write", to: run } },
    schema: {
      ...startingRun,
      operationId: "undoRun",
      summary: "Revert a run, or some of its changes",
      params: RunPath,
      body: UndoInput,
      problems: [...whenFollowingUp, "not_undoable"],
    },
    async handler(request, reply) {
      const parent = await run.find(request);
      return accept(request, reply, (requester) => startUndo(services, parent, request.body, requester));
    },
  });

  api.post("/compactions/:id/cancel", {
    config: { access: { needs: "write", to: run } },
    schema: {
      operationId: "cancelRun",
      summary: "Stop a run between two batches",
      description: "What was applied stays, is counted, and can be undone. A run that has ended is left as it is.",
      params: RunPath,
      response: { 202: answer("The run, which may take a moment to end.", Run) },
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const canceled = await cancelRun(services, await run.find(request));
      services.runs.forget(canceled.id);
      services.logger.info({ run_id: canceled.id, requested_by: request.caller.name }, "Asked a run to stop");
      return reply.code(202).send(presentRun(canceled));
    },
  });
}
