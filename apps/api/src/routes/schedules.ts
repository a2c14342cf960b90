import { PageOf, parseScheduleInput, Schedule, ScheduleInput, ScheduleName } from "@compactor/contract";
import { type Paging, type Slice, sliceOf } from "@compactor/ledger";
import { deleteSchedule, findSchedule, listScheduleNames, putSchedule } from "@compactor/runs";
import { requirePrice } from "@compactor/runtime";
import { nodesOf } from "@compactor/store";
import type { FastifyRequest } from "fastify";
import Type from "typebox";
import { covers } from "../access/guard.ts";
import type { Caller } from "../access/keys.ts";
import { projectsOfList, scheduleInPath, scheduleToPut } from "../access/subjects.ts";
import { pageOf, paging } from "../http/lists.ts";
import { Strict } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import type { Api } from "./api.ts";

const SchedulePath = Type.Object({ name: ScheduleName });

export function scheduleRoutes(api: Api, services: Services): void {
  const schedule = scheduleInPath(services);
  const describe = async (request: FastifyRequest): Promise<Schedule> =>
    (await withEmptyProjects(services, [await schedule.find(request)]))[0] as Schedule;

  api.get(
    "/schedules",
    {
      config: { access: { needs: "read", to: projectsOfList } },
      schema: {
        operationId: "listSchedules",
        summary: "List schedules",
        description: "By name. A key sees those whose projects are all its own.",
        querystring: Strict(paging),
        response: { 200: answer("A page of schedules.", PageOf(Schedule, "SchedulePage")) },
        problems: ["temporal_unavailable"],
      },
    },
    async (request) => {
      const page = await pageOf(request, (paging) => listSchedules(services, request.caller, paging));
      return { ...page, items: await withEmptyProjects(services, page.items) };
    },
  );

  api.put(
    "/schedules/:name",
    {
      config: { access: { needs: "write", to: scheduleToPut(services) } },
      schema: {
        params: SchedulePath,
        operationId: "putSchedule",
        summary: "Create or replace a schedule",
        description: "Each firing compacts its projects a few at a time, and passes over those that are busy.",
        headers: Type.Object({
          "if-match": Type.Optional(Type.String({ description: "Only replace the schedule of this `revision`." })),
          "if-none-match": Type.Optional(Type.String({ description: "`*`: only create a schedule." })),
        }),
        body: ScheduleInput,
        response: { 200: answer("The schedule.", Schedule) },
        problems: ["cannot_merge_nodes", "name_taken", "schedule_changed", "price_unknown", "temporal_unavailable"],
      },
    },
    async (request) => {
      const { params, body, caller, headers } = request;
      if (body.merge_nodes) nodesOf(await services.store());
      const expected = { isNew: headers["if-none-match"] === "*", revision: headers["if-match"]?.replaceAll('"', "") };
      const definition = parseScheduleInput(params.name, body);
      const { input, merge_nodes, max_total_cost_usd } = definition;
      if (input.tier === 2 || merge_nodes)
        requirePrice(services.claude, { max_total_cost_usd, max_cost_usd: input.max_cost_usd });
      await putSchedule(services.temporal, definition, expected);
      services.logger.info({ schedule: params.name, requested_by: caller.name }, "Stored a schedule");
      return describe(request);
    },
  );

  api.get(
    "/schedules/:name",
    {
      config: { access: { needs: "read", to: schedule } },
      schema: {
        params: SchedulePath,
        operationId: "getSchedule",
        summary: "Read a schedule",
        response: { 200: answer("The schedule.", Schedule) },
        problems: ["not_found", "temporal_unavailable"],
      },
    },
    describe,
  );

  api.delete(
    "/schedules/:name",
    {
      config: { access: { needs: "write", to: schedule } },
      schema: {
        params: SchedulePath,
        operationId: "deleteSchedule",
        summary: "Delete a schedule",
        description: "A firing that is under way goes on.",
        response: { 204: Type.Null({ description: "It is gone." }) },
        problems: ["not_found", "temporal_unavailable"],
      },
    },
    async (request, reply) => {
      const { name } = await schedule.find(request);
      await deleteSchedule(services.temporal, name);
      services.logger.info({ schedule: name, requested_by: request.caller.name }, "Deleted a schedule");
      return reply.code(204).send(null);
    },
  );
}

/** Schedules live in Temporal, and can be read and written while the edges cannot. */
async function withEmptyProjects(services: Services, schedules: Schedule[]): Promise<Schedule[]> {
  const namesIn = ({ projects }: Schedule): string[] => (projects === "all" ? [] : projects);
  const names = schedules.flatMap(namesIn);
  const found = await services
    .store()
    .then((store) => store.listProjects(names, { limit: names.length }))
    .catch(() => undefined);
  if (!found) return schedules;
  const filled = new Set(found.items);
  return schedules.map((one) => ({ ...one, empty_projects: namesIn(one).filter((name) => !filled.has(name)) }));
}

async function listSchedules({ temporal }: Services, caller: Caller, paging: Paging): Promise<Slice<Schedule>> {
  const items: Schedule[] = [];
  for (const name of await listScheduleNames(temporal)) {
    if (items.length > paging.limit) break;
    const schedule = name > (paging.after ?? "") ? await findSchedule(temporal, name) : undefined;
    if (schedule && covers(caller, schedule.projects)) items.push(schedule);
  }
  return sliceOf(items, paging, ({ name }) => name);
}
