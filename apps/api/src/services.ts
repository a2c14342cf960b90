import { Database, requireMigrated, type Work } from "@compactor/ledger";
import type { RunContext } from "@compactor/runs";
import { createTemporalClient, type Logger, type PricedModel, type Settings } from "@compactor/runtime";
import type { EdgeStore, StoreSource } from "@compactor/store";
import type { Client } from "@temporalio/client";
import { RunWatcher } from "./run-watcher.ts";
import { Searches } from "./searches.ts";

/** Every statement on the pool is small, so a database that takes longer than this is as good as down. */
const STATEMENT_MS = 4000;

/** What the routes work with. Nothing connects until it is used. */
export class Services implements RunContext {
  readonly database: Database;
  readonly undoWindowDays: number;
  /** The model and price in this process's settings. A worker checks its own again. */
  readonly claude: PricedModel;
  readonly runs = new RunWatcher(this);
  readonly searches = new Searches();
  private opened?: Promise<EdgeStore>;

  constructor(
    settings: Settings,
    private readonly source: StoreSource,
    readonly logger: Logger,
    readonly temporal: Client = createTemporalClient(settings.temporal),
  ) {
    this.database = new Database(settings.databaseUrl, STATEMENT_MS);
    this.undoWindowDays = settings.undoWindowDays;
    this.claude = { model: settings.claude.model, price: settings.claude.price };
  }

  /** Checks the migrations and the store, until that has succeeded once. */
  store(): Promise<EdgeStore> {
    this.opened ??= this.database
      .transaction(requireMigrated)
      .then(() => this.source.open(this.database))
      .catch((error: unknown) => {
        this.opened = undefined;
        throw error;
      });
    return this.opened;
  }

  /** A user's table may have been made anew since it was opened, and a run must name it as it is now. */
  async currentStore(): Promise<EdgeStore> {
    await this.store();
    const store = await this.source.open(this.database);
    this.opened = Promise.resolve(store);
    return store;
  }

  settleBatch(project: string): Promise<void> | undefined {
    return this.source.settleBatch?.(this.database, project);
  }

  async transaction<Result>(work: Work<Result>): Promise<Result> {
    await this.store();
    return this.database.transaction(work);
  }

  async close(): Promise<void> {
    await Promise.all([this.database.close(), this.source.close?.(), this.temporal.connection.close()]);
  }
}
