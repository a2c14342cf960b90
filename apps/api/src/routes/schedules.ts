import { PageOf, parseScheduleInput, Schedule, ScheduleInput, ScheduleName, sweepOf } from "@compactor/contract";
import { type Paging, type Slice, sliceOf } from "@compactor/ledger";
import {
  deleteSchedule,
  findSchedule,
  listScheduleNames,
  putSchedule,
  type StoredSchedule,
  setPaused,
  startFiring,
} from "@compactor/runs";
import type { FastifyRequest } from "fastify";
import Type from "typebox";
import { covers } from "../access/guard.ts";
import type { Caller } from "../access/keys.ts";
import { projectsOfList, scheduleInPath, scheduleToPut } from "../access/subjects.ts";
import { pageOf, paging } from "../http/lists.ts";
import { Refusal } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import { presentSchedules } from "../schedules.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import type { Api } from "./api.ts";
import { acceptSweep, requireFeasible, startingSweep } from "./sweeps.ts";

const SchedulePath = Type.Object({ name: ScheduleName });

export function scheduleRoutes(api: Api, services: Services): void {
  const schedule = scheduleInPath(services);
  const describe = async (request: FastifyRequest): Promise<Schedule> =>
    (await presentSchedules(services, [await schedule.find(request)]))[0] as Schedule;

  api.get("/schedules", {
    config: { access: { needs: "read", to: projectsOfList } },
    schema: {
      operationId: "listSchedules",
      summary: "List schedules",
      description: "By name. A key sees those whose projects are all its own.",
      querystring: Strict(paging),
      response: { 200: answer("A page of schedules.", PageOf(Schedule, "SchedulePage")) },
      problems: ["temporal_unavailable"],
    },
    async handler(request) {
      const page = await pageOf(request, (paging) => listSchedules(services, request.caller, paging));
      return { ...page, items: await presentSchedules(services, page.items) };
    },
  });

  api.put("/schedules/:name", {
    config: { access: { needs: "write", to: scheduleToPut(services) } },
    schema: {
      params: SchedulePath,
      operationId: "putSchedule",
      summary: "Create or replace a schedule",
      description:
        "Each firing is a sweep. A condition holds if the stored schedule already is as this request has it.",
      headers: Type.Object({
        "if-match": Type.Optional(Type.String({ description: "Only replace the schedule of this `revision`." })),
        "if-none-match": Type.Optional(Type.String({ description: "`*`: only create a schedule." })),
      }),
      body: ScheduleInput,
      response: { 200: answer("The schedule.", Schedule) },
      problems: ["cannot_merge_nodes", "name_taken", "schedule_changed", "price_unknown", "temporal_unavailable"],
    },
    async handler(request) {
      const { params, body, caller, headers } = request;
      const expected = { isNew: headers["if-none-match"] === "*", revision: headers["if-match"]?.replaceAll('"', "") };
      const definition = parseScheduleInput(params.name, body);
      await requireFeasible(services, definition);
      await putSchedule(services.temporal, definition, expected);
      services.logger.info({ schedule: params.name, requested_by: caller.name }, "Stored a schedule");
      return describe(request);
    },
  });

  api.get("/schedules/:name", {
    config: { access: { needs: "read", to: schedule } },
    schema: {
      params: SchedulePath,
      operationId: "getSchedule",
      summary: "Read a schedule",
      response: { 200: answer("The schedule.", Schedule) },
      problems: ["not_found", "temporal_unavailable"],
    },
    handler: describe,
  });

  api.delete("/schedules/:name", {
    config: { access: { needs: "write", to: schedule } },
    schema: {
      params: SchedulePath,
      operationId: "deleteSchedule",
      summary: "Delete a schedule",
      description: "A firing that is under way is cancelled.",
      response: { 204: Type.Null({ description: "It is gone." }) },
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const { name } = (await schedule.find(request)).definition;
      await deleteSchedule(services, name);
      services.logger.info({ schedule: name, requested_by: request.caller.name }, "Deleted a schedule");
      return reply.code(204).send(null);
    },
  });

  api.post("/schedules/:name/fire", {
    config: { access: { needs: "write", to: schedule } },
    schema: {
      ...startingSweep,
      params: SchedulePath,
      operationId: "fireSchedule",
      summary: "Fire a schedule now, even if it is paused",
      description: "If a firing is under way, no other starts, and the answer is that one.",
      problems: ["not_found", "compaction_in_progress", "idempotency_key_reused", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const { definition } = await schedule.find(request);
      return acceptSweep(services, request, reply, async (requester) => {
        const firing = await startFiring(services, definition.name, sweepOf(definition), requester);
        if (covers(request.caller, firing.definition.projects)) return firing;
        throw new Refusal("compaction_in_progress", "A firing from before the schedule was changed is under way.");
      });
    },
  });

  const switches = [
    { verb: "pause", summary: "Keep a schedule from firing. A firing that is under way goes on" },
    { verb: "resume", summary: "Let a paused schedule fire again" },
  ];
  for (const { verb, summary } of switches) {
    api.post(`/schedules/:name/${verb}`, {
      config: { access: { needs: "write", to: schedule } },
      schema: {
        params: SchedulePath,
        operationId: `${verb}Schedule`,
        summary,
        response: { 200: answer("The schedule.", Schedule) },
        problems: ["not_found", "temporal_unavailable"],
      },
      async handler(request) {
        const { name } = (await schedule.find(request)).definition;
        const paused = verb === "pause";
        await setPaused(services.temporal, name, paused);
        services.logger.info({ schedule: name, paused, requested_by: request.caller.name }, "Switched a schedule");
        return describe(request);
      },
    });
  }
}

async function listSchedules({ temporal }: Services, caller: Caller, paging: Paging): Promise<Slice<StoredSchedule>> {
  const items: StoredSchedule[] = [];
  for (const name of await listScheduleNames(temporal)) {
    if (items.length > paging.limit) break;
    const schedule = name > (paging.after ?? "") ? await findSchedule(temporal, name) : undefined;
    if (schedule && covers(caller, schedule.projects)) items.push(schedule);
  }
  return sliceOf(items, paging, ({ definition }) => definition.name);
}
