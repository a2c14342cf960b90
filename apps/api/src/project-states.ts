import { PROJECT_STATES, type Project, type ProjectState } from "@compactor/contract";
import {
  findProjectsWithQueuedReviews,
  listProjectsMaybeIn,
  type Paging,
  readNewestRuns,
  type Search,
  type Slice,
  wasCutShort,
} from "@compactor/ledger";
import pLimit from "p-limit";
import type { Projects } from "./access/keys.ts";
import { listOpenReviews } from "./open-reviews.ts";
import { holdsWords, listProjects } from "./project-list.ts";
import { presentRun } from "./run-watcher.ts";
import type { Services } from "./services.ts";

export type Standing = Pick<Project, "project" | "states" | "waiting_reviews" | "last_node_run">;

const MOST_REVIEWS_COUNTED = 100;
const COUNTED_AT_ONCE = 4;

/** Only the store can tell whether a queued pair still waits, so this asks it for each project that has any. */
export async function countWaitingReviews(services: Services, projects: string[]): Promise<Map<string, number>> {
  const inTurn = pLimit(COUNTED_AT_ONCE);
  const count = async (project: string): Promise<[string, number]> => {
    const { items } = await listOpenReviews(services, project, { limit: MOST_REVIEWS_COUNTED });
    return [project, items.length];
  };
  const queued = await services.transaction((tx) => findProjectsWithQueuedReviews(tx, projects));
  return new Map(await Promise.all(queued.map((project) => inTurn(count, project))));
}

/** Runs on nodes are judged apart from runs on edges, so that a compaction does not hide a node merge that failed. */
export async function readStandings(services: Services, projects: string[]): Promise<Standing[]> {
  const newest = await services.runs.observeAll(await services.transaction((tx) => readNewestRuns(tx, projects)));
  const reviews = await countWaitingReviews(services, projects);
  return projects.map((project) => {
    const runs = newest.filter((run) => run.project === project);
    const onNodes = runs.find(({ input }) => input.subject === "nodes");
    const waiting_reviews = reviews.get(project) ?? 0;
    const holds: Record<ProjectState, boolean> = {
      failed: runs.some(({ status }) => status === "failed"),
      cut_short: runs.some(wasCutShort),
      has_reviews: waiting_reviews > 0,
    };
    const states = PROJECT_STATES.filter((state) => holds[state]);
    return { project, states, waiting_reviews, last_node_run: onNodes ? presentRun(onNodes) : null };
  });
}

export interface ProjectChoice {
  among: Projects;
  state?: ProjectState;
  order?: "name" | "attention";
  search?: Search;
}

/** A list is one or more parts, each by name: the projects that may be in a state, or all, and which of those to keep. */
interface Part {
  candidates: ProjectState | "all";
  keeps(standing: Standing): boolean;
}

function partsOf({ state, order }: ProjectChoice): Part[] {
  if (state) return [{ candidates: state, keeps: ({ states }) => states.includes(state) }];
  if (order !== "attention") return [{ candidates: "all", keeps: () => true }];
  return [
    ...PROJECT_STATES.map((first): Part => ({ candidates: first, keeps: ({ states }) => states[0] === first })),
    { candidates: "all", keeps: ({ states }) => states.length === 0 },
  ];
}

/** A page can be shorter than its limit. A position is the number of a part, as one digit, and a position in that part. */
export async function listStandings(
  services: Services,
  choice: ProjectChoice,
  paging: Paging,
): Promise<Slice<Standing>> {
  const { among, search } = choice;
  const parts = partsOf(choice);
  const items: Standing[] = [];
  let place = Number(paging.after?.[0] ?? 0);
  let after = paging.after?.slice(1) || undefined;
  for (let part = parts[place]; part; part = parts[place]) {
    search?.signal.throwIfAborted();
    const { candidates } = part;
    const rest = { after, limit: paging.limit - items.length };
    const page =
      candidates === "all"
        ? await listProjects(services, among, rest, search)
        : await services.transaction((tx) => listProjectsMaybeIn(tx, candidates, among, rest));
    const named = page.items.filter((name) => holdsWords(name, search));
    items.push(...(await readStandings(services, named)).filter(part.keeps));
    after = page.next ?? undefined;
    if (page.next === null) place++;
    const isEnough = page.next === null ? items.length === paging.limit : items.length > 0;
    if (isEnough && parts[place]) return { items, next: `${place}${after ?? ""}` };
  }
  return { items, next: null };
}
