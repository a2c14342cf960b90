import { COUNTED_IN_LISTS, type EdgeCounts, ListedProject, PageOf, Project } from "@compactor/contract";
import { countEdges, countEdgesIfFew, listProjectNames, readLastRuns } from "@compactor/database";
import pLimit from "p-limit";
import { listedProjects, projectInPath, projectsOfList } from "../access/subjects.ts";
import { defaultPolicy } from "../default-policy.ts";
import { pageOf, paging } from "../http/lists.ts";
import { notFound } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import { presentRun } from "../run-watcher.ts";
import type { Services } from "../services.ts";
import { SharedCalls } from "../shared-calls.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

const PROJECTS_PER_STATEMENT = 20;
const FULL_COUNTS_AT_ONCE = 2;

export function projectRoutes(api: Api, services: Services): void {
  const fullCounts = new SharedCalls<EdgeCounts>(0);
  const inTurn = pLimit(FULL_COUNTS_AT_ONCE);

  async function describe(names: string[]): Promise<ListedProject[]> {
    const { staleBefore } = defaultPolicy();
    const counts: (EdgeCounts | null)[] = [];
    for (let start = 0; start < names.length; start += PROJECTS_PER_STATEMENT) {
      const some = names.slice(start, start + PROJECTS_PER_STATEMENT);
      counts.push(
        ...(await services.transaction((tx, table) => countEdgesIfFew(tx, table, some, staleBefore, COUNTED_IN_LISTS))),
      );
    }
    const runs = await services.runs.observeAll(await services.transaction((tx) => readLastRuns(tx, names)));
    const lastRuns = new Map(runs.map((run) => [run.project, presentRun(run)]));
    return names.map((project, i) => ({ project, counts: counts[i] ?? null, last_run: lastRuns.get(project) ?? null }));
  }

  /** This takes as long as the project is large, so it stays off the pool. */
  async function countInFull(project: string): Promise<EdgeCounts> {
    const table = await services.table();
    const count = (): Promise<EdgeCounts> =>
      services.database.longTransaction((tx) => countEdges(tx, table, project, defaultPolicy().staleBefore));
    return fullCounts.get(project, () => inTurn(count));
  }

  api.get(
    "/projects",
    {
      config: { access: { needs: "read", to: projectsOfList } },
      schema: {
        operationId: "listProjects",
        summary: "List the projects that have edges, by name",
        tags: ["Projects"],
        querystring: Strict(paging),
        response: { 200: answer("A page of projects.", PageOf(ListedProject, "ProjectPage")) },
        problems: ["temporal_unavailable"],
      },
    },
    async (request) => {
      const page = await pageOf(request, (stretch) =>
        services.transaction((tx, table) => listProjectNames(tx, table, listedProjects(request), stretch)),
      );
      return { ...page, items: await describe(page.items) };
    },
  );

  api.get(
    "/projects/:project",
    {
      config: { access: { needs: "read", to: projectInPath } },
      schema: {
        operationId: "getProject",
        summary: "Count a project's edges",
        tags: ["Projects"],
        params: ProjectPath,
        response: { 200: answer("The project.", Project) },
        problems: ["not_found", "temporal_unavailable"],
      },
    },
    async ({ params: { project } }) => {
      const [listed] = await describe([project]);
      const [counts, last_run] = [listed?.counts ?? (await countInFull(project)), listed?.last_run ?? null];
      if (counts.live + counts.soft_deleted === 0 && !last_run) throw notFound("edge and no run in this project");
      return { project, counts, last_run };
    },
  );
}
