import type { Policy } from "@compactor/rules";
import { sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import type { EdgeTable } from "./table/edge-table.ts";

/** What a run's statements act on. */
export interface Scope {
  table: EdgeTable;
  project: string;
  /** The run's number, which keys its rows in the ledger. */
  run: number;
  policy: Policy;
}

/** Positions in a run's ledger, both ends included. */
export interface Range {
  from: number;
  to: number;
}

/**
 * A fresh plan or import has no statistics, so the planner expects one row and nests loops over millions.
 * A run's statements narrow each side by its index, and are then best joined by hash.
 */
export async function joinByHash(tx: Tx): Promise<void> {
  await tx.execute(sql`set local enable_nestloop = off`);
}
