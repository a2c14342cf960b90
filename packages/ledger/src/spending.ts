// A request is counted, and the most that it could cost is reserved, before it is sent. So no crash lets a run pass a limit.
import type { RunDetails } from "@compactor/contract";
import type { Tokens } from "@compactor/runtime";
import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import type { RunRow } from "./runs.ts";
import { runs } from "./schema.ts";

export type Limit = "max_llm_calls" | "max_cost_usd";

/** The amount that the run's details hold so far. An unknown cost is null, and stays null whatever is added. */
const soFar = (name: keyof RunDetails): SQL => sql`(coalesce(details -> ${name}::text, '0') #>> '{}')::numeric`;

function plus(amounts: Partial<Record<keyof RunDetails, number | null>>): { details: SQL } {
  const sums = Object.entries(amounts).map(
    ([name, amount]) => sql`${name}::text, ${soFar(name as keyof RunDetails)} + ${amount}::numeric`,
  );
  return { details: sql`details || jsonb_build_object(${sql.join(sums, sql`, `)})` };
}

/** Counts a request and reserves its highest cost, or returns the limit that forbids it. */
export async function reserveRequest(tx: Tx, { id, input }: RunRow, usd: number): Promise<Limit | undefined> {
  const hasCalls = sql`${soFar("llm_calls")} < ${input.max_llm_calls}`;
  const hasDollars =
    typeof input.max_cost_usd === "number"
      ? sql`${soFar("cost_usd")} + ${soFar("reserved_usd")} + ${usd}::numeric <= ${input.max_cost_usd}::numeric`
      : undefined;
  const reserved = await tx
    .update(runs)
    .set(plus({ llm_calls: 1, reserved_usd: usd }))
    .where(and(eq(runs.id, id), hasCalls, hasDollars));
  if (reserved.count > 0) return undefined;
  const withCalls = await tx.$count(runs, and(eq(runs.id, id), hasCalls));
  return withCalls > 0 ? "max_cost_usd" : "max_llm_calls";
}

/** Gives back a request that Claude turned away. A crash before this leaves it counted, which errs on the safe side. */
export async function refundRequest(tx: Tx, id: string, reserved: number): Promise<void> {
  await tx
    .update(runs)
    .set(plus({ llm_calls: -1, reserved_usd: -reserved }))
    .where(eq(runs.id, id));
}

/** Replaces a request's reservation by what it really cost. */
export async function payRequest(
  tx: Tx,
  id: string,
  reserved: number,
  { input_tokens, output_tokens }: Tokens,
  cost_usd: number | null,
): Promise<void> {
  await tx
    .update(runs)
    .set(plus({ input_tokens, output_tokens, cost_usd, reserved_usd: -reserved }))
    .where(eq(runs.id, id));
}
