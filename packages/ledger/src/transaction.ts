import { drizzle } from "drizzle-orm/postgres-js";
import type { Sql, TransactionSql } from "postgres";
import type { Tx, Work } from "./connection.ts";
import { withoutData } from "./errors.ts";

/** The `application_name` of the service's connections. */
export const APPLICATION = "compactor";

export interface Timeouts {
  statementMs: number;
  lockMs: number;
  idleMs: number;
}

/** Runs work in a transaction, under these timeouts and fixed settings. No error that leaves it quotes any data. */
export async function begin<Result>(
  client: Sql,
  { statementMs, lockMs, idleMs }: Timeouts,
  work: Work<Result>,
  onBackend?: (pid: number) => void,
): Promise<Result> {
  let thrownByWork: unknown;
  try {
    const { result } = await client.begin("isolation level read committed", async (connection) => {
      const tx = txOn(connection, client);
      // No other timeout stops a server that is sending rows to a client that has stopped reading: tcp_user_timeout does.
      const settings = connection.unsafe<{ pid: number }[]>(`select pg_backend_pid() as pid,
        set_config('application_name', '${APPLICATION}', true),
        set_config('statement_timeout', '${Math.ceil(statementMs)}', true),
        set_config('lock_timeout', '${Math.ceil(lockMs)}', true),
        set_config('idle_in_transaction_session_timeout', '${Math.ceil(idleMs)}', true),
        case when version() ~* 'linux' then set_config('tcp_user_timeout', '${Math.ceil(idleMs)}', true) end,
        ${fixedSettings}`);
      // The work's first statement goes out behind this one, which saves a round trip. If this fails, so does that.
      settings.execute().then(
        ([session]) => onBackend?.(Number(session?.pid)),
        () => {},
      );
      try {
        return { result: await work(tx) };
      } catch (error) {
        // If the settings failed, theirs is the error that names the cause.
        await settings;
        thrownByWork = error;
        throw error;
      }
    });
    return result;
  } catch (error) {
    throw withoutData(error, error !== thrownByWork);
  }
}

/** Drizzle looks for the options of the pool on whatever client it is given. */
const txOn = (connection: TransactionSql, { options }: Sql): Tx =>
  drizzle(Object.assign(connection, { options }) as unknown as Sql);

/** If the work fails, only its own writes are taken back, and the transaction can go on. */
export async function withSavepoint(tx: Tx, work: Work<unknown>): Promise<void> {
  await (tx.$client as unknown as TransactionSql).savepoint((connection) => work(txOn(connection, tx.$client)));
}

/** Values must read and write the same under any server's defaults, and rows that a policy hides must be an error. */
const fixedSettings = `
  set_config('TimeZone', 'UTC', true), set_config('DateStyle', 'ISO, YMD', true),
  set_config('IntervalStyle', 'postgres', true), set_config('extra_float_digits', '1', true),
  set_config('standard_conforming_strings', 'on', true), set_config('row_security', 'off', true),
  set_config('jit', 'off', true), set_config('work_mem', '64MB', true),
  case when version() ~* 'linux|darwin' then set_config('client_connection_check_interval', '1000', true) end`;
