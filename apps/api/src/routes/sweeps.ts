import {
  Outcome,
  PageOf,
  parseSweepInput,
  RunStatus,
  ScheduleName,
  Sweep,
  type SweepDefinition,
  SweepFollowUpInput,
  SweepInput,
  SweptProject,
  Text,
} from "@compactor/contract";
import { listSweeps, type SweepRow } from "@compactor/ledger";
import { cancelSweep, type Requester, startFollowUp, startSweep } from "@compactor/runs";
import { requirePrice } from "@compactor/runtime";
import { nodesOf, requireFit } from "@compactor/store";
import type { FastifyReply, FastifyRequest } from "fastify";
import Type from "typebox";
import { projectsInBody, projectsOfList, sweepInPath } from "../access/subjects.ts";
import { pageOf, paging } from "../http/lists.ts";
import { polled, polling, starting } from "../http/polling.ts";
import type { ProblemCode } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import { requesterOf } from "../requester.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { listSweptProjects, presentSweep, SweepWatcher } from "../sweep-watcher.ts";
import type { Api } from "./api.ts";

const SweepPath = Type.Object({ id: Text({ description: "The sweep." }) });

export const startingSweep = starting("sweep", "The sweep.", Sweep);

const whenStarting: ProblemCode[] = ["idempotency_key_reused", "temporal_unavailable"];
const whenFollowingUp: ProblemCode[] = ["not_found", "compaction_in_progress", "undo_window_closed", "table_mismatch"];

export async function acceptSweep(
  services: Services,
  request: FastifyRequest,
  reply: FastifyReply,
  start: (requester: Requester) => Promise<SweepRow>,
): Promise<Sweep> {
  const sweep = await start(await requesterOf(services, request));
  const { id, kind, schedule } = sweep;
  services.logger.info({ sweep_id: id, kind, schedule, requested_by: request.caller.name }, "Accepted a sweep");
  reply.code(202).header("location", `/sweeps/${id}`);
  return presentSweep(services, sweep);
}

/** Refuses what would fail in every project. */
export async function requireFeasible(services: Services, definition: SweepDefinition): Promise<void> {
  const { input, merge_nodes, nodes_only, max_total_cost_usd } = definition;
  if (merge_nodes || nodes_only) nodesOf(await services.store());
  if (input.scope === "same_nodes" || input.end_replaced) requireFit(await services.store(), input);
  if (input.tier === 2 || merge_nodes || nodes_only) {
    requirePrice(services.claude, { max_total_cost_usd, max_cost_usd: input.max_cost_usd });
  }
}

export function sweepRoutes(api: Api, services: Services): void {
  const sweeps = new SweepWatcher(services);
  const sweep = sweepInPath(services);

  api.post("/sweeps", {
    config: { access: { needs: "write", to: projectsInBody } },
    schema: {
      ...startingSweep,
      operationId: "startSweep",
      summary: "Compact many projects in one operation",
      description: "Each project gets its own run, plan and audit. A dry sweep surveys a store.",
      body: SweepInput,
      problems: [...whenStarting, "cannot_merge_nodes", "price_unknown"],
    },
    async handler(request, reply) {
      const definition = parseSweepInput(request.body);
      await requireFeasible(services, definition);
      return acceptSweep(services, request, reply, (requester) => startSweep(services, definition, requester));
    },
  });

  api.get("/sweeps", {
    config: { access: { needs: "read", to: projectsOfList } },
    schema: {
      operationId: "listSweeps",
      summary: "List sweeps, newest first",
      description: "A key sees those whose projects are all its own.",
      querystring: Strict({ schedule: Type.Optional(ScheduleName), status: Type.Optional(RunStatus), ...paging }),
      response: { 200: answer("A page of sweeps.", PageOf(Sweep, "SweepPage")) },
      problems: ["temporal_unavailable"],
    },
    async handler(request) {
      const { schedule, status } = request.query;
      const filter = { within: request.caller.projects, schedule, status };
      const page = await pageOf(request, (paging) => services.transaction((tx) => listSweeps(tx, filter, paging)));
      const items: Sweep[] = [];
      for (const stored of page.items) {
        const seen = await sweeps.observe(stored);
        if (!status || seen.status === status) items.push(await sweeps.present(seen));
      }
      return { ...page, items };
    },
  });

  api.get("/sweeps/:id", {
    config: { access: { needs: "read", to: sweep } },
    schema: {
      ...polling("sweep", Sweep),
      operationId: "getSweep",
      summary: "Poll a sweep, or wait for it to end",
      params: SweepPath,
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const hasLeft = (): boolean => request.socket.destroyed;
      const seen = await sweeps.waitFor(await sweep.find(request), request.query.wait ?? 0, hasLeft);
      return polled(request, reply, await sweeps.present(seen));
    },
  });

  api.get("/sweeps/:id/projects", {
    config: { access: { needs: "read", to: sweep } },
    schema: {
      operationId: "listSweptProjects",
      summary: "List how a sweep's projects fared, most removed first",
      params: SweepPath,
      querystring: Strict({
        outcome: Type.Optional(Outcome),
        has_reviews: Type.Optional(Type.Boolean({ description: "Whether pairs wait for a person now." })),
        ...paging,
      }),
      response: { 200: answer("A page of projects.", PageOf(SweptProject, "SweptProjectPage")) },
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler(request) {
      const found = await sweep.find(request);
      return pageOf(request, (paging) => listSweptProjects(services, found, request.query, paging));
    },
  });

  const followUps = [
    { kind: "apply", summary: "Carry out a sweep's unapplied plans", problem: "not_applicable" },
    { kind: "undo", summary: "Revert a sweep's changes", problem: "not_undoable" },
  ] as const;
  for (const { kind, summary, problem } of followUps) {
    api.post(`/sweeps/:id/${kind}`, {
      config: { access: { needs: "write", to: sweep } },
      schema: {
        ...startingSweep,
        operationId: `${kind}Sweep`,
        summary,
        description: `Starts a new sweep, over the projects that have something to ${kind}.`,
        params: SweepPath,
        body: SweepFollowUpInput,
        problems: [...whenStarting, ...whenFollowingUp, problem],
      },
      async handler(request, reply) {
        const parent = await sweep.find(request);
        const start = (requester: Requester) => startFollowUp(services, kind, parent, request.body, requester);
        return acceptSweep(services, request, reply, start);
      },
    });
  }

  api.post("/sweeps/:id/cancel", {
    config: { access: { needs: "write", to: sweep } },
    schema: {
      operationId: "cancelSweep",
      summary: "Start no more projects, and cancel the runs under way",
      description: "What was applied stays, is counted, and can be undone. A sweep that has ended is left as it is.",
      params: SweepPath,
      response: { 202: answer("The sweep, which may take a moment to end.", Sweep) },
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const canceled = await cancelSweep(services, await sweep.find(request));
      services.logger.info({ sweep_id: canceled.id, requested_by: request.caller.name }, "Asked a sweep to stop");
      return reply.code(202).send(await sweeps.present(canceled));
    },
  });
}
