import type { Change, ChangeCount, ChangeStage, KeptPair, KeptReason } from "@compactor/contract";
import { type SQL, sql } from "drizzle-orm";
import { isWanted, matching, type WantedChanges } from "../changes/filter.ts";
import { query, queryOne, type Tx } from "../connection.ts";
import { changes, keptPairs, runs } from "../schema.ts";
import { changeExtras, changeJson, keptPairExtras, keptPairJson, runFacts, showsContent } from "./change-json.ts";
import { followIndexes, mapSlice, type Paging, queryPage, type Slice, sliceOf } from "./slices.ts";

type Row<Item> = { position: string; item: Item; extras: object | null };

const sliceOfRows = <Item>(rows: Row<Item>[], paging: Paging): Slice<Item> =>
  mapSlice(
    sliceOf(rows, paging, ({ position }) => position),
    ({ item, extras }) => ({ ...item, ...extras }),
  );

/** What is left of a pruned run serves other runs, and is not listed. */
const unlessPruned = (run: number): SQL => sql`(select number from ${runs} where number = ${run} and not pruned)`;

const wantedIn = (run: number, filter: WantedChanges): SQL =>
  sql`${changes} c where run = ${unlessPruned(run)} and ${isWanted(filter, showsContent(sql`${run}`))}`;

/** In plan order; or by risk, and then those without one in plan order. A position is a `seq`, and its risk if that counts. */
export async function listChanges(
  tx: Tx,
  run: number,
  filter: WantedChanges & { order?: "plan" | "risk" },
  paging: Paging,
): Promise<Slice<Change>> {
  const [seq = "0", risk] = paging.after?.split(" ") ?? [];
  const read = (condition: SQL, order: SQL, position: SQL, limit: number): Promise<Row<Change>[]> =>
    queryPage(
      tx,
      sql`select ${position} as position, ${changeJson} as item, ${changeExtras} as extras
        from (select * from ${wantedIn(run, filter)} and ${condition} order by ${order} limit ${limit}) c,
          (select ${runFacts} from ${runs} where number = ${run}) r`,
    );
  const inPlanOrder = (condition: SQL, after: string, limit: number): Promise<Row<Change>[]> =>
    read(sql`${condition} and seq > ${after}::integer`, sql`seq`, sql`seq::text`, limit);

  await followIndexes(tx);
  if (filter.order !== "risk") return sliceOfRows(await inPlanOrder(sql`true`, seq, paging.limit + 1), paging);
  const isPastRisks = paging.after !== undefined && risk === undefined;
  const isNext = risk === undefined ? sql`true` : sql`(-risk, seq) > (-(${risk}::real), ${seq}::integer)`;
  const risky = isPastRisks
    ? []
    : await read(sql`risk is not null and ${isNext}`, sql`-risk, seq`, sql`seq || ' ' || risk`, paging.limit + 1);
  const rest = await inPlanOrder(sql`risk is null`, isPastRisks ? seq : "0", paging.limit + 1 - risky.length);
  return sliceOfRows([...risky, ...rest], paging);
}

export async function countWantedChanges(tx: Tx, run: number, filter: WantedChanges): Promise<number> {
  return (await queryOne<{ count: number }>(tx, sql`select count(*)::integer from ${wantedIn(run, filter)}`)).count;
}

export function countChanges(tx: Tx, run: number): Promise<ChangeCount[]> {
  return query<ChangeCount>(
    tx,
    sql`select stage, state, excluded, count(*)::integer as count from ${changes} where run = ${run}
      group by stage, state, excluded order by min(seq)`,
  );
}

export async function listKeptPairs(
  tx: Tx,
  run: number,
  { stage, reason }: { stage?: ChangeStage; reason?: KeptReason },
  paging: Paging,
): Promise<Slice<KeptPair>> {
  await followIndexes(tx);
  const rows = await queryPage<Row<KeptPair>>(
    tx,
    sql`select seq as position, ${keptPairJson} as item, ${keptPairExtras} as extras from (
      select *, ${showsContent(sql`${run}`)} as shown from ${keptPairs}
      where run = ${unlessPruned(run)} and seq > ${paging.after ?? "0"}::integer and ${matching({ stage, reason })}
      order by seq limit ${paging.limit + 1}) c`,
  );
  return sliceOfRows(rows, paging);
}
