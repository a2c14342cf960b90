import { sql } from "drizzle-orm";
import postgres, { type Sql } from "postgres";
import { query, type Work } from "./connection.ts";
import { APPLICATION, begin, type Timeouts } from "./transaction.ts";
import { forDriver } from "./url.ts";

export interface LongOptions {
  signal?: AbortSignal;
  /** How long the transaction may wait for its caller between statements. */
  idleMs?: number;
}

const LONG_STATEMENT_MS = 60 * 60_000;
const IDLE_MS = 10_000;
const WATCH_MS = 3_000;
const SPARE_SECONDS = 2;
const MOST_SPARES = 10;
const TOO_MANY_CONNECTIONS = "53300";

const shortTimeouts = (statementMs: number): Timeouts => ({ statementMs, lockMs: statementMs / 2, idleMs: IDLE_MS });

/** The only way to the database. Every statement runs in a transaction, under a timeout, with no session state. */
export class Database {
  private readonly url: string;
  private readonly pool: Sql;
  /**
   * Checks that long transactions are alive. Through the pool, a wait for a free connection would look like a dead
   * server.
   */
  private readonly monitor: Sql;
  /**
   * Connections that long transactions have just finished with. Opening one takes longer than a small project's stage.
   */
  private readonly spares: Sql[] = [];

  constructor(
    url: string,
    private readonly statementMs: number = 10_000,
  ) {
    const seconds = statementMs / 1000;
    const bounded = { idle_timeout: 60, queue_timeout: seconds, query_timeout: seconds + 1 };
    this.url = forDriver(url);
    this.pool = this.open({ ...bounded, max: 10 });
    this.monitor = this.open({ ...bounded, max: 1 });
  }

  /** For work of bounded size, on a pooled connection. */
  transaction<Result>(work: Work<Result>): Promise<Result> {
    return begin(this.pool, shortTimeouts(this.statementMs), work);
  }

  /**
   * For work that grows with a project. It has a connection of its own, which is closed when the signal aborts or
   * the server no longer knows it: no timeout could tell a silent connection from a long statement.
   */
  async longTransaction<Result>(work: Work<Result>, { signal, idleMs = IDLE_MS }: LongOptions = {}): Promise<Result> {
    signal?.throwIfAborted();
    const client = this.spares.pop() ?? this.open({ max: 1, max_lifetime: null, idle_timeout: SPARE_SECONDS });
    let backend: number | undefined;
    let state: "open" | "closed" | "spare" = "open";
    const closeIfOpen = async (): Promise<void> => {
      if (state !== "open") return;
      state = "closed";
      await client.end({ timeout: 0 });
    };
    const watchdog = setInterval(
      async () => {
        if (backend === undefined || !(await this.isAlive(backend))) await closeIfOpen();
      },
      WATCH_MS + this.statementMs / 4,
    );
    signal?.addEventListener("abort", closeIfOpen);
    try {
      const result = await begin(client, { statementMs: LONG_STATEMENT_MS, lockMs: 60_000, idleMs }, work, (pid) => {
        backend = pid;
      });
      if (state === "open" && this.spares.length < MOST_SPARES) {
        state = "spare";
        this.spares.push(client);
      }
      return result;
    } catch (error) {
      signal?.throwIfAborted();
      throw error;
    } finally {
      clearInterval(watchdog);
      signal?.removeEventListener("abort", closeIfOpen);
      await closeIfOpen();
    }
  }

  /**
   * Ends the transactions whose client went silent between a statement's text and its values, and returns how many.
   * PostgreSQL itself ends only those that are idle between statements; for these it would hold their locks for ever.
   */
  async endAbandonedTransactions(): Promise<number> {
    const ended = await this.transaction((tx) =>
      query(
        tx,
        sql`select pg_terminate_backend(pid) from pg_stat_activity
          where application_name = ${APPLICATION} and usename = current_user and datname = current_database()
            and state = 'active' and wait_event = 'ClientRead' and query !~* '^copy '
            and query_start < now() - ${IDLE_MS}::integer * interval '1 millisecond'`,
      ),
    );
    return ended.length;
  }

  async close(): Promise<void> {
    await Promise.all([this.pool, this.monitor, ...this.spares.splice(0)].map((client) => client.end({ timeout: 1 })));
  }

  private async isAlive(pid: number): Promise<boolean> {
    const probe = (): Promise<boolean> =>
      begin(this.monitor, shortTimeouts(this.statementMs), async (tx) => {
        const backends = await query(tx, sql`select from pg_stat_activity where pid = ${pid} and state <> 'idle'`);
        return backends.length > 0;
      });
    return probe()
      .catch(probe)
      .catch((error) => error.code === TOO_MANY_CONNECTIONS);
  }

  private open(options: postgres.Options<Record<string, never>>): Sql {
    return postgres(this.url, {
      prepare: false,
      connect_timeout: Math.ceil(this.statementMs / 2000),
      cancel_timeout: 1,
      backoff: 0.2,
      onnotice: () => {},
      connection: { application_name: APPLICATION },
      ...options,
    });
  }
}
