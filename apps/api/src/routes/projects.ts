import {
  ForgottenProject,
  InvalidInput,
  ListedProject,
  OneOf,
  PageOf,
  Project,
  ProjectState,
  Text,
} from "@compactor/contract";
import { readLastRuns } from "@compactor/ledger";
import { forgetProject } from "@compactor/runs";
import pLimit from "p-limit";
import Type from "typebox";
import { listedProjects, projectInPath, projectsOfList } from "../access/subjects.ts";
import { EdgeCounter } from "../edge-counter.ts";
import { pageOf, paging } from "../http/lists.ts";
import { notFound } from "../http/problems.ts";
import { Strict } from "../http/validation.ts";
import { listStandings, readStandings, type Standing } from "../project-states.ts";
import { presentRun } from "../run-watcher.ts";
import { searchText } from "../searches.ts";
import type { Services } from "../services.ts";
import { answer } from "../spec/answers.ts";
import { type Api, ProjectPath } from "./api.ts";

/** Only this many projects are forgotten at once, since each takes a connection of its own. */
const FORGOTTEN_AT_ONCE = 2;
/** Forgetting erases edges from this table, even where `EDGE_TABLE` describes it as a user's. */
const BUILT_IN_TABLE = "compactor.edges";

export function projectRoutes(api: Api, services: Services): void {
  const counter = new EdgeCounter(services);
  const inTurn = pLimit(FORGOTTEN_AT_ONCE);

  async function describe(standings: Standing[]): Promise<ListedProject[]> {
    const names = standings.map(({ project }) => project);
    const counts = await counter.countSmall(names);
    const runs = await services.runs.observeAll(await services.transaction((tx) => readLastRuns(tx, names)));
    const lastRuns = new Map(runs.map((run) => [run.project, presentRun(run)]));
    return standings.map(({ project, ...standing }) => ({
      project,
      ...standing,
      counts: counts.get(project) ?? null,
      last_run: lastRuns.get(project) ?? null,
    }));
  }

  api.get("/projects", {
    config: { access: { needs: "read", to: projectsOfList } },
    schema: {
      operationId: "listProjects",
      summary: "List the projects",
      description:
        "A project is listed while it has edges, or a run still holds a copy of one of its facts. With `state` or `order`, a page can be shorter than `limit`.",
      querystring: Strict({
        q: searchText("Text that the name must hold, in any case."),
        state: Type.Optional(ProjectState),
        order: Type.Optional(
          OneOf(["name", "attention"], {
            title: "ProjectOrder",
            description:
              "`attention`: those that failed, were cut short, or wait for review, then the rest. Default: `name`.",
          }),
        ),
        ...paging,
      }),
      response: { 200: answer("A page of projects.", PageOf(ListedProject, "ProjectPage")) },
      problems: ["search_timed_out", "temporal_unavailable"],
    },
    async handler(request, reply) {
      const { q, state, order } = request.query;
      const choice = { among: listedProjects(request), state, order };
      const page = await pageOf(request, (paging) =>
        q
          ? services.searches.run(reply, [q], (search) => listStandings(services, { ...choice, search }, paging))
          : listStandings(services, choice, paging),
      );
      return { ...page, items: await describe(page.items) };
    },
  });

  api.get("/projects/:project", {
    config: { access: { needs: "read", to: projectInPath } },
    schema: {
      operationId: "getProject",
      summary: "Count a project's edges",
      params: ProjectPath,
      response: { 200: answer("The project.", Project) },
      problems: ["not_found", "temporal_unavailable"],
    },
    async handler({ params: { project } }) {
      const listed = (await describe(await readStandings(services, [project])))[0] as ListedProject;
      const counts = listed.counts ?? (await counter.countInFull(project));
      const { last_run } = listed;
      const hasRun = last_run !== null && last_run.kind !== "forget";
      if (counts.live + counts.soft_deleted === 0 && !hasRun) throw notFound("edge and no run in this project");
      return { ...listed, counts };
    },
  });

  api.delete("/projects/:project", {
    config: { access: { needs: "write", to: projectInPath } },
    schema: {
      operationId: "forgetProject",
      summary: "Forget a project, for good",
      description:
        "Erases its edges in the built-in table, and every copy of their words and vectors in the service's tables. " +
        "Your own store is never touched. Its runs can no longer be applied or undone. Audits stay, and so do " +
        "the decisions that keep apart edges or nodes that stay.",
      params: ProjectPath,
      querystring: Strict({ confirm: Text({ description: "The project's name again." }) }),
      response: { 200: answer("It is forgotten.", ForgottenProject) },
      problems: ["not_found", "compaction_in_progress", "temporal_unavailable"],
    },
    async handler({ params: { project }, query, caller }) {
      if (query.confirm !== project) throw new InvalidInput("confirm", "must be the project's name, exactly");
      const store = await services.store();
      const edgesStay =
        store.name !== BUILT_IN_TABLE && (await store.listProjects([project], { limit: 1 })).items.length > 0;
      const requester = { name: caller.name, edgeTable: store.fingerprint };
      const forgotten = await inTurn(() => forgetProject(services, { project, edgesStay }, requester));
      services.logger.info({ ...forgotten, requested_by: caller.name }, "Forgot a project");
      return forgotten;
    },
  });
}
