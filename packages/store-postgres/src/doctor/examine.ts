import {
  type Database,
  DatabaseError,
  query,
  queryOne,
  requireMigrated,
  type Tx,
  type Work,
} from "@compactor/ledger/sql";
import { Failure } from "@compactor/runtime";
import { error, type Finding, passed, warning } from "@compactor/store";
import { sql } from "drizzle-orm";
import { builtInTable } from "../table/description.ts";
import { type EdgeTable, openEdgeTable } from "../table/edge-table.ts";
import type { GivenTable } from "../table/parse.ts";
import { Unfit } from "../table/problems.ts";
import { adviseOn } from "./advice.ts";
import { checkIndexes } from "./indexes.ts";
import { findMisreadings } from "./misreadings.ts";
import { checkOwnPrivileges, checkTablePrivileges } from "./privileges.ts";
import { findDifferingColumns, findRepeatedIds } from "./sample.ts";

const OLDEST_VERSION = 15;

/** Changes nothing. Each check has a transaction of its own, so that one that fails does not stop the next. */
export async function examineDatabase(database: Database, given?: GivenTable): Promise<Finding[]> {
  const run = (check: string, work: Work<Finding[]>): Promise<Finding[]> =>
    database.transaction(work).catch((cause: unknown) => explain(check, cause));

  const findings = await run("postgres", checkServer);
  if (findings[0]?.level !== "ok") return findings;
  findings.push(...(await run("migrations", checkMigrations)), ...(await run("privileges", checkOwnPrivileges)));
  if (!given) return findings;

  let table: EdgeTable;
  try {
    table = await database.transaction((tx) => openEdgeTable(tx, given));
  } catch (cause) {
    const isOurs = !Array.isArray(given) && given.table === builtInTable.table;
    const awaitsMigration = isOurs && findings.some(({ level }) => level === "error");
    return awaitsMigration ? findings : [...findings, ...explain("table", cause)];
  }
  findings.push(...adviseOn(table), ...(await run("indexes", (tx) => checkIndexes(tx, table))));
  if (table.isBuiltIn) return findings;
  return [
    ...findings,
    ...(await run("privileges", (tx) => checkTablePrivileges(tx, table))),
    ...(await run("table", checkSearchPath)),
    ...(await run("preset", (tx) => findMisreadings(tx, table))),
    ...(await run("id", (tx) => findRepeatedIds(tx, table))),
    ...(await run("match_also", (tx) => findDifferingColumns(tx, table))),
  ];
}

async function checkServer(tx: Tx): Promise<Finding[]> {
  const { version, database, role, readOnly } = await queryOne<{
    version: number;
    database: string;
    role: string;
    readOnly: boolean;
  }>(
    tx,
    sql`select current_setting('server_version_num')::integer / 10000 as version, current_database() as database,
      current_user as role, current_setting('transaction_read_only')::boolean as "readOnly"`,
  );
  if (version < OLDEST_VERSION) {
    return [error("postgres", { what: `PostgreSQL ${version} is too old`, fix: `use ${OLDEST_VERSION} or newer` })];
  }
  const reached = passed("postgres", `PostgreSQL ${version} answers: database ${database}, role ${role}`);
  const fix = "point DATABASE_URL at the primary server, with a role that may write";
  return readOnly ? [reached, error("postgres", { what: "the connection is read-only", fix })] : [reached];
}

async function checkMigrations(tx: Tx): Promise<Finding[]> {
  try {
    await requireMigrated(tx);
    return [passed("migrations", "the schema compactor is up to date")];
  } catch (cause) {
    if (!(cause instanceof Failure)) throw cause;
    return [error("migrations", { what: "the database lacks tables of this version", fix: "run `compactor migrate`" })];
  }
}

/** A role named like our schema finds our tables first, where the user's triggers name `edges` or `embeddings`. */
async function checkSearchPath(tx: Tx): Promise<Finding[]> {
  const found = await query(tx, sql`select where 'compactor' = any(current_schemas(false))`);
  const what = "the schema compactor is on the role's search_path, so its tables can hide yours of the same name";
  return found.map(() => warning("table", { what, fix: "ALTER ROLE CURRENT_USER SET search_path = public" }));
}

function explain(check: string, cause: unknown): Finding[] {
  if (cause instanceof Unfit) return cause.problems.map((problem) => error(check, problem));
  if (!(cause instanceof DatabaseError)) throw cause;
  const what = cause.message.replace(/\.$/, "");
  if (check === "postgres") {
    return [
      error(check, {
        what,
        fix: "check that the server runs, and the host, role, password and database in DATABASE_URL",
      }),
    ];
  }
  if (cause.code === "42501") return [error(check, { what, fix: "grant this to the role in DATABASE_URL" })];
  return [
    warning(check, { what: `this could not be checked: ${what}`, fix: "try again when the server is less busy" }),
  ];
}
