import type { Audit, ScheduleInput, SweepInput } from "@compactor/contract";
import { findAudit, findSweep, type StoredRun, type SweepRow } from "@compactor/ledger";
import { findSchedule, nameTaken, type StoredSchedule } from "@compactor/runs";
import type { FastifyRequest } from "fastify";
import { notFound, Refusal } from "../http/problems.ts";
import { isUuid } from "../http/validation.ts";
import type { Services } from "../services.ts";
import { covers, type Subject } from "./guard.ts";
import type { Projects } from "./keys.ts";

const field = (part: unknown, name: string): string => String((part as Record<string, string>)[name]);

export const projectInPath: Subject = { projects: ({ params }) => [field(params, "project")] };

export const projectInBody: Subject = { projects: ({ body }) => [field(body, "project")] };

export const projectsInBody: Subject = { projects: ({ body }) => (body as SweepInput).projects };

export const everyProject: Subject = { projects: () => "all" };

/** The subject of a route that lists things. Its handler must show no more than `listedProjects`. */
export const projectsOfList: Subject = { projects: listedProjects };

/** The project that `?project=` names, or else all that the caller may see. */
export function listedProjects({ query, caller }: FastifyRequest): Projects {
  const { project } = query as { project?: string };
  return project === undefined ? caller.projects : [project];
}

/** A thing that belongs to projects, and that the path names. */
export interface Owned<Thing> extends Subject {
  /** Throws `not_found`. */
  find(request: FastifyRequest): Promise<Thing>;
}

function owned<Thing extends { project: string } | { projects: Projects }>(
  noun: string,
  lookUp: (request: FastifyRequest) => Promise<Thing | undefined> | undefined,
): Owned<Thing> {
  const missing = (): Error => notFound(`such ${noun}`);
  const find = async (request: FastifyRequest): Promise<Thing> => (await lookUp(request)) ?? Promise.reject(missing());
  const projectsOf = (thing: Thing): Projects => ("project" in thing ? [thing.project] : thing.projects);
  return { find, missing, projects: (request) => find(request).then(projectsOf) };
}

/** Requests that only read a run share one recent copy of it. A request that acts on it reads it anew. */
export const runInPath = ({ runs }: Services): Owned<StoredRun> =>
  owned("run", ({ params, method }) => {
    const id = field(params, "id").toLowerCase();
    if (method === "POST" || method === "PATCH") runs.forget(id);
    return isUuid(id) ? runs.find(id) : undefined;
  });

export const sweepInPath = (services: Services): Owned<SweepRow> =>
  owned("sweep", async ({ params }) => {
    const id = field(params, "id").toLowerCase();
    const sweep = isUuid(id) ? await services.transaction((tx) => findSweep(tx, { id })) : undefined;
    return sweep && { ...sweep, projects: sweep.definition.projects };
  });

export const auditInPath = (services: Services): Owned<Audit> =>
  owned("audit", ({ params }) => {
    const id = field(params, "audit_id").toLowerCase();
    return isUuid(id) ? services.transaction((tx) => findAudit(tx, id)) : undefined;
  });

export const scheduleInPath = ({ temporal }: Services): Owned<StoredSchedule> =>
  owned("schedule", ({ params }) => findSchedule(temporal, field(params, "name")));

/** The projects of the new definition. The key must also cover those of the one that it replaces. */
export const scheduleToPut = ({ temporal }: Services): Subject => ({
  async projects({ params, body, headers, caller }) {
    const name = field(params, "name");
    const { projects } = body as ScheduleInput;
    if (!covers(caller, projects) || covers(caller, (await findSchedule(temporal, name))?.projects ?? []))
      return projects;
    if (headers["if-none-match"] === "*") throw nameTaken(name);
    throw new Refusal("forbidden", `The name ${name} is taken by a schedule of projects that this key is not for.`);
  },
});
