import { Failure } from "@compactor/runtime";
import { type SQL, sql } from "drizzle-orm";
import type { PgTable } from "drizzle-orm/pg-core";
import { queryOne, type Tx, write } from "./connection.ts";
import { hideNodesKeptApart } from "./nodes/decisions.ts";
import type * as schema from "./schema.ts";
import { jsonb } from "./values.ts";

type Schema = typeof schema;
type TableName = {
  [Key in keyof Schema]: Schema[Key] extends PgTable ? Schema[Key]["_"]["name"] : never;
}[keyof Schema];

export interface Forgetting {
  project: string;
  /** Whether the edges stay, in a user's store. Later runs must then still keep apart what people kept apart. */
  edgesStay: boolean;
}

const lockOf = (purpose: string, project: string): SQL =>
  sql`hashtext(${`compactor.${purpose}`}), hashtext(${project})`;

/** Waits until no import is writing to the project, and keeps others from it until this transaction ends. */
export async function holdAgainstImports(tx: Tx, project: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${lockOf("import", project)})`);
}

/** Until this transaction ends, `holdAgainstForgetting` is refused. */
export async function holdForForgetting(tx: Tx, project: string): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${lockOf("forget", project)})`);
}

/** Throws while the project is being forgotten, which may take longer than a request should wait. */
export async function holdAgainstForgetting(tx: Tx, project: string): Promise<void> {
  const { held } = await queryOne<{ held: boolean }>(
    tx,
    sql`select pg_try_advisory_xact_lock_shared(${lockOf("forget", project)}) as held`,
  );
  if (!held) throw new Failure("compaction_in_progress", "This project is being forgotten. Wait for that to end.");
}

/**
 * Keeps only the scalars of a JSON column, which are numbers and options. Its lists and maps hold ids and field names.
 */
const scalarsOf = (column: string): SQL =>
  sql`(select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(${sql.identifier(column)})
    where jsonb_typeof(value) not in ('array', 'object'))`;

const FORGOTTEN = "The project was forgotten since, and with it all that this run held but its counts.";
const ONE_FORGOTTEN = "One of its projects was forgotten since, and with it the sweep's warnings and counts by field.";

/** What forgetting does to each table, in this order. A new table does not compile until it is here. */
export function forgettingOf({ project, edgesStay }: Forgetting): Record<TableName, SQL | "holds no words"> {
  const runs = sql`select number from compactor.runs where project = ${project}`;
  const byProject = sql`project = ${project}`;
  const byRun = sql`run = any(array(${runs}))`;
  return {
    // The runs come first, so that whoever is about to use a plan waits, and then finds its window closed.
    runs: sql`update compactor.runs set input = ${scalarsOf("input")}, details = ${scalarsOf("details")},
        field_counts = '{}', warnings = ${jsonb({ forgotten: FORGOTTEN })}, error = error || ${jsonb({ message: FORGOTTEN })},
        undoable_until = least(undoable_until, now()), holds_content = false, baseline = null
      where ${byProject} and kind <> 'forget' and warnings -> 'forgotten' is null`,
    audits: "holds no words",
    // A sweep that is under way has no totals yet, and will take them from the runs as they are then.
    sweeps: sql`update compactor.sweeps set details = ${scalarsOf("details")}, warnings = ${jsonb({ forgotten: ONE_FORGOTTEN })}
      where id in (select sweep_id from compactor.runs where ${byProject}) and finished_at is not null`,
    sweep_members: "holds no words",
    edges: sql`delete from compactor.edges where ${byProject}`,
    changes: sql`delete from compactor.changes where ${byRun}`,
    change_places: sql`delete from compactor.change_places where ${byRun}`,
    kept_pairs: sql`delete from compactor.kept_pairs where ${byRun}`,
    reviews: sql`delete from compactor.reviews where ${byProject}`,
    decisions: sql`delete from compactor.decisions where ${byProject} and not (${edgesStay} and verdict in ('distinct', 'different'))`,
    foldings: sql`delete from compactor.foldings where ${byProject}
      and hash not in (select unnest(array[keep_hash, drop_hash]) from compactor.decisions where ${byProject})`,
    verdicts: sql`delete from compactor.verdicts where ${byRun}`,
    embeddings: sql`delete from compactor.embeddings where ${byRun}`,
    examined_edges: sql`delete from compactor.examined_edges where ${byProject}`,
    scan_pieces: sql`delete from compactor.scan_pieces where ${byRun}`,
    kept_events: sql`delete from compactor.kept_events where ${byRun}`,
    unsettled_batches: sql`delete from compactor.unsettled_batches where ${byProject}`,
    scan_cache: sql`delete from compactor.scan_cache where ${byProject}`,
  };
}

/** Returns how many rows of each table it changed. No run of the project may be at work, nor any import. */
export async function eraseProject(
  tx: Tx,
  forgetting: Forgetting,
  edge_table: string,
): Promise<Record<TableName, number>> {
  if (forgetting.edgesStay) await hideNodesKeptApart(tx, { project: forgetting.project, edge_table });
  const counts: Record<string, number> = {};
  for (const [table, statement] of Object.entries(forgettingOf(forgetting))) {
    counts[table] = typeof statement === "string" ? 0 : await write(tx, statement);
  }
  return counts;
}
