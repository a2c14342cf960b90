// A request is counted, and the most that it could cost is reserved, before it is sent. So no crash lets a run pass a limit.
import type { RunDetails } from "@compactor/contract";
import type { Tokens } from "@compactor/runtime";
import { and, eq, type SQL, sql } from "drizzle-orm";
import { queryOne, type Tx } from "./connection.ts";
import type { RunRow } from "./runs.ts";
import { runs, sweeps } from "./schema.ts";

export type Limit = "max_llm_calls" | "max_cost_usd" | "max_total_llm_calls" | "max_total_cost_usd";

/** `other_runs` means that the sweep's dollars are only reserved, by requests whose replies should come soon. */
export type Obstacle = Limit | "other_runs";

type Spender = Pick<RunRow, "id" | "sweep_id">;

/** A sweep's runs wait for one another's replies for this long after its last request. A silent one then holds up no other. */
const PATIENCE = sql`interval '60 seconds'`;

/** The amount that the run's details hold so far. An unknown cost is null, and stays null whatever is added. */
const soFar = (name: keyof RunDetails): SQL => sql`(coalesce(details -> ${name}::text, '0') #>> '{}')::numeric`;

function plus(amounts: Partial<Record<keyof RunDetails, number | null>>): { details: SQL } {
  const sums = Object.entries(amounts).map(
    ([name, amount]) => sql`${name}::text, ${soFar(name as keyof RunDetails)} + ${amount}::numeric`,
  );
  return { details: sql`details || jsonb_build_object(${sql.join(sums, sql`, `)})` };
}

/** Counts a request and reserves its highest cost, or returns what keeps it from being sent. */
export async function reserveRequest(tx: Tx, run: RunRow, usd: number): Promise<Obstacle | undefined> {
  const obstacle = await reserveInRun(tx, run, usd);
  if (obstacle || run.sweep_id === null) return obstacle;
  const shared = await reserveInSweep(tx, run.sweep_id, usd);
  if (shared) await refundRequest(tx, { id: run.id, sweep_id: null }, usd);
  return shared;
}

const reservation = (usd: number): { details: SQL } => plus({ llm_calls: 1, reserved_usd: usd });

const dollarsWith = (usd: number): SQL => sql`${soFar("cost_usd")} + ${soFar("reserved_usd")} + ${usd}::numeric`;

async function reserveInRun(tx: Tx, { id, input }: RunRow, usd: number): Promise<Limit | undefined> {
  const hasCalls = sql`${soFar("llm_calls")} < ${input.max_llm_calls}`;
  const hasDollars =
    typeof input.max_cost_usd === "number" ? sql`${dollarsWith(usd)} <= ${input.max_cost_usd}::numeric` : undefined;
  const reserved = await tx
    .update(runs)
    .set(reservation(usd))
    .where(and(eq(runs.id, id), hasCalls, hasDollars));
  if (reserved.count > 0) return undefined;
  const withCalls = await tx.$count(runs, and(eq(runs.id, id), hasCalls));
  return withCalls > 0 ? "max_cost_usd" : "max_llm_calls";
}

async function reserveInSweep(tx: Tx, id: string, usd: number): Promise<Obstacle | undefined> {
  const dollars = sql`(definition ->> 'max_total_cost_usd')::numeric`;
  const { obstacle } = await queryOne<{ obstacle: Obstacle | null }>(
    tx,
    sql`select case
        when ${soFar("llm_calls")} >= (definition ->> 'max_total_llm_calls')::numeric then 'max_total_llm_calls'
        when ${dollars} is null or ${dollarsWith(usd)} <= ${dollars} then null
        when ${dollarsWith(usd)} - ${soFar("reserved_usd")} + unanswered_usd <= ${dollars} and asked_at > now() - ${PATIENCE}
          then 'other_runs'
        else 'max_total_cost_usd' end as obstacle
      from ${sweeps} where id = ${id} for no key update`,
  );
  if (obstacle) return obstacle;
  await tx
    .update(sweeps)
    .set({ ...reservation(usd), asked_at: sql`now()` })
    .where(eq(sweeps.id, id));
  return undefined;
}

async function book(tx: Tx, { id, sweep_id }: Spender, change: { details: SQL }): Promise<void> {
  await tx.update(runs).set(change).where(eq(runs.id, id));
  if (sweep_id !== null) await tx.update(sweeps).set(change).where(eq(sweeps.id, sweep_id));
}

/** Gives back a request that Claude turned away. A crash before this leaves it counted, which errs on the safe side. */
export function refundRequest(tx: Tx, run: Spender, reserved: number): Promise<void> {
  return book(tx, run, plus({ llm_calls: -1, reserved_usd: -reserved }));
}

/** Replaces a request's reservation by what it really cost. */
export function payRequest(
  tx: Tx,
  run: Spender,
  reserved: number,
  { input_tokens, output_tokens }: Tokens,
  cost_usd: number | null,
): Promise<void> {
  return book(tx, run, plus({ input_tokens, output_tokens, cost_usd, reserved_usd: -reserved }));
}

/** A request that failed without a reply stays reserved for good, so the sweep's other runs need not wait for it. */
export async function writeOffRequest(tx: Tx, sweepId: string, reserved: number): Promise<void> {
  await tx
    .update(sweeps)
    .set({ unanswered_usd: sql`unanswered_usd + ${reserved}::numeric` })
    .where(eq(sweeps.id, sweepId));
}
