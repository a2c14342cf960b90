import {
  builtInTable,
  Database,
  type EdgeTable,
  openEdgeTable,
  parseTableDescription,
  requireMigrated,
  type TableDescription,
  type Tx,
} from "@compactor/database";
import type { RunContext } from "@compactor/runs";
import { createTemporalClient, type Logger, type Settings } from "@compactor/runtime";
import type { Client } from "@temporalio/client";
import { RunWatcher } from "./run-watcher.ts";

/** Every statement on the pool is small, so a database that takes longer than this is as good as down. */
const STATEMENT_MS = 4000;

/** What the routes work with. Nothing connects until it is used. */
export class Services implements RunContext {
  readonly database: Database;
  readonly temporal: Client;
  readonly undoWindowDays: number;
  readonly runs = new RunWatcher(this);
  private readonly description: TableDescription;
  private opened?: Promise<EdgeTable>;

  constructor(
    settings: Settings,
    readonly logger: Logger,
  ) {
    this.description = parseTableDescription(settings.edgeTable);
    this.database = new Database(settings.databaseUrl, STATEMENT_MS);
    this.temporal = createTemporalClient(settings.temporal);
    this.undoWindowDays = settings.undoWindowDays;
  }

  /** Checks the migrations and the table's description, until that has succeeded once. */
  table(): Promise<EdgeTable> {
    this.opened ??= this.database
      .transaction(async (tx) => {
        await requireMigrated(tx);
        return openEdgeTable(tx, this.description);
      })
      .catch((error: unknown) => {
        this.opened = undefined;
        throw error;
      });
    return this.opened;
  }

  /** A user's table may have been made anew since it was opened, and a run must name it as it is now. */
  currentTable(): Promise<EdgeTable> {
    if (this.description !== builtInTable) this.opened = undefined;
    return this.table();
  }

  async transaction<Result>(work: (tx: Tx, table: EdgeTable) => Promise<Result>): Promise<Result> {
    const table = await this.table();
    return this.database.transaction((tx) => work(tx, table));
  }

  async close(): Promise<void> {
    await Promise.all([this.database.close(), this.temporal.connection.close()]);
  }
}
