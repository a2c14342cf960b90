// Schedules live in Temporal, and can be read and written while the ledger and the edges cannot.
import { type Firing, type Schedule, wholeDetails } from "@compactor/contract";
import { listSweeps, type SweepRow } from "@compactor/ledger";
import { readFiringInTemporal, type StoredSchedule } from "@compactor/runs";
import type { EdgeStore } from "@compactor/store";
import type { Services } from "./services.ts";
import { shownInput } from "./sweep-watcher.ts";

const namesIn = ({ projects }: StoredSchedule): string[] => (projects === "all" ? [] : projects);

export async function presentSchedules(services: Services, schedules: StoredSchedule[]): Promise<Schedule[]> {
  const store = await services.store().catch(() => undefined);
  const names = schedules.flatMap(namesIn);
  const filled = await store?.listProjects(names, { limit: names.length }).then(
    ({ items }) => new Set(items),
    () => undefined,
  );
  const present = async (stored: StoredSchedule): Promise<Schedule> => ({
    ...(await presentSchedule(services, stored, store)),
    empty_projects: filled && namesIn(stored).filter((name) => !filled.has(name)),
  });
  return Promise.all(schedules.map(present));
}

async function presentSchedule(services: Services, stored: StoredSchedule, store?: EdgeStore): Promise<Schedule> {
  const { definition, created_at, lastWorkflows, ...state } = stored;
  // An earlier schedule may have had the same name.
  const filter = { within: "all", schedule: definition.name, since: created_at } as const;
  const firings = store && (await services.transaction((tx) => listSweeps(tx, filter, { limit: 2 })).catch(() => {}));
  const newest = firings?.items[0];
  const ended = firings?.items.find(({ finished_at }) => finished_at !== null);
  return {
    ...definition,
    ...state,
    input: shownInput(definition, store),
    last_fired_at: newest?.created_at ?? state.last_fired_at,
    last_sweep_id: newest?.id,
    last_firing: ended ? countsOf(ended) : await readFiringInTemporal(services.temporal, stored),
    running: state.running || newest?.finished_at === null,
  };
}

function countsOf({ definition, outcomes, details }: SweepRow): Firing {
  const { done = 0, cut_short = 0, busy = 0, failed = 0, unchanged } = outcomes ?? {};
  const { llm_calls, cost_usd, reserved_usd } = wholeDetails(details);
  return {
    succeeded: done + cut_short,
    ...(definition.skip_unchanged && { unchanged }),
    busy,
    failed,
    llm_calls,
    cost_usd: llm_calls === 0 ? 0 : cost_usd,
    reserved_usd,
  };
}
