import { setTimeout as sleep } from "node:timers/promises";
import { loadEdges } from "./edges.ts";
import { amount, type Figure, inTurns, shareOf, timed } from "./figures.ts";
import { type Bench, type Service, settle, succeeded } from "./stack.ts";

const NEVER = "0 0 30 2 *";

/** A newer copy of one edge in every so many of the projects. */
const addCopies = ({ sql }: Service, id: string, every = 1): PromiseLike<unknown> =>
  sql`insert into compactor.edges (project, id, source, relation, target, fact, provenance)
    select distinct on (project) project, ${id}, source, relation, target, fact, array[${id}] from compactor.edges
    where deleted_at is null and substr(project, 2)::integer % ${every} = 0 order by project, id`;

/** Each turn is a new schedule's first firing, which must run every project, and then its second. */
export async function* unchangedProjects(bench: Bench): AsyncGenerator<Figure> {
  const [count, service] = [bench.scaled(1000), await bench.startService()];
  const { sql, client } = service;
  await loadEdges(sql, "p0", { count: 100, facts: 100, sourced: true });
  await sql`insert into compactor.edges (project, id, source, relation, target, fact, created_at, provenance)
    select 'p' || n, id, source, relation, target, fact, created_at, provenance
    from compactor.edges, generate_series(1, ${count - 1}::integer) n`;
  await settle(sql);

  async function fire(name: string, runs: number): Promise<number> {
    const [seconds, { outcomes }] = await timed(async () => client.waitForSweep(await client.fireSchedule(name)));
    if (outcomes.done === runs && outcomes.unchanged === count - runs) return seconds;
    throw new Error(`A firing gave ${JSON.stringify(outcomes)}.`);
  }
  const [first, second] = await inTurns([
    async (turn) => {
      await client.putSchedule(`turn-${turn}`, { cron: NEVER, projects: "all", skip_unchanged: true });
      await addCopies(service, `first-${turn}`);
      return fire(`turn-${turn}`, count);
    },
    async (turn) => {
      await addCopies(service, `second-${turn}`, 100);
      return fire(`turn-${turn}`, Math.ceil(count / 100));
    },
  ]);
  const work = `A schedule over ${amount(count)} projects of 100 edges, 1% of them changed`;
  yield shareOf(work, second, ["its first firing", first], 33);
  await service.stop();
}

async function countRows({ sql }: Service): Promise<Record<string, number>> {
  const tables = await sql`select tablename from pg_tables where schemaname = 'compactor' and tablename <> 'edges'`;
  const counts = tables.map(async ({ tablename }) => {
    const [{ rows }] = await sql`select count(*)::integer as rows from compactor.${sql(tablename)}`;
    return [tablename, rows];
  });
  return Object.fromEntries(await Promise.all(counts));
}

/** A night passes by moving every time in the ledger back a day. The worker's own housekeeping removes what is due. */
export async function* retention(bench: Bench): AsyncGenerator<Figure> {
  const [nights, days] = [bench.scaled(100), 7];
  const service = await bench.startService({ RUN_RETENTION_DAYS: String(days), UNDO_WINDOW_DAYS: "3" });
  const { sql, client } = service;
  await loadEdges(sql, "p0", { count: 1000, facts: 1000, sourced: true });

  async function live(count: number, from: number): Promise<Record<string, number>> {
    for (let night = from; night < from + count; night++) {
      await sql`insert into compactor.edges (project, id, source, relation, target, fact, t_invalid)
        select project, ${`night-${night}-`} || kind || id, source, relation, target, fact, t_end from (
          select * from compactor.edges where deleted_at is null order by created_at limit 10) oldest,
          (values ('copy', null), ('stale', now() - interval '60 days')) as kinds (kind, t_end)`;
      succeeded(await client.compact({ project: "p0", purge_after_days: days }));
      await sql`update compactor.runs set finished_at = finished_at - interval '1 day', undoable_until = undoable_until - interval '1 day'`;
      await sql`update compactor.changes set applied_at = applied_at - interval '1 day'`;
      await sql`update compactor.edges set deleted_at = deleted_at - interval '1 day' where deleted_at is not null`;
    }
    const due = () =>
      sql`select from compactor.runs where not pruned and finished_at < now() - ${days} * interval '1 day'`;
    while ((await due()).length > 0) await sleep(250);
    return countRows(service);
  }
  const before = await live(3 * days, 0);
  const grown = Object.entries(await live(nights, 3 * days))
    .map(([table, rows]) => [table, rows - before[table]] as const)
    .filter(([, rows]) => rows > 0)
    .sort();
  yield {
    work: `${nights} nightly runs with retention on, of 30 changes each`,
    measured: `rows added: ${grown.map(([table, rows]) => `${rows} ${table}`).join(", ")}`,
    target: "a run and an audit a night",
    met: grown.join() === `audits,${nights},runs,${nights}`,
  };
  await service.stop();
}
