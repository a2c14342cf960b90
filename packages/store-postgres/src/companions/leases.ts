// A lease says when the table's owner will erase a row, unless a read renews it first. It is no part of the fact, so it
// keeps no copies apart. Instead the survivor takes the longer of the two leases, and undo takes that back.
import type { Instant } from "@compactor/contract";
import {
  type Companions,
  changes,
  query,
  queryOne,
  type Range,
  refusal,
  type Tx,
  toInstant,
} from "@compactor/ledger/sql";
import { edgeIdsOf, endsBefore, type PlannedChange } from "@compactor/rules";
import { sql } from "drizzle-orm";
import { setLeasesLocked } from "../edges/write.ts";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";
import type { Slot } from "../table/slot.ts";
import { type Recorded, readLeasesOffered, recordCompanions } from "./record.ts";

type LeaseChange = NonNullable<Companions["lease"]>;

/** The leases of some locked edges, as a batch would leave them. Null is for ever; undefined, an edge that is not there. */
class Leases {
  private readonly now: Map<string, Instant | null>;

  private constructor(private readonly before: Map<string, Instant | null>) {
    this.now = new Map(before);
  }

  static async read(tx: Tx, { table, project }: Scope, slot: Slot, ids: string[]): Promise<Leases> {
    const e = Row.of(table, "e");
    const rows = await query<{ id: string; until: string | null }>(
      tx,
      sql`select ${e.id} as id, ${e.column(slot)}::timestamptz as until from ${table.sql} e
        where ${e.inProject(project)} and ${e.hasIdIn(ids)}`,
    );
    return new Leases(new Map(rows.map(({ id, until }) => [id, toInstant(until)])));
  }

  of(id: string | null): Instant | null | undefined {
    return id === null ? undefined : this.now.get(id);
  }

  set(id: string, until: Instant | null): void {
    this.now.set(id, until);
  }

  /** Makes the edge's lease last at least this long. */
  extend(id: string, offered: Instant | null): LeaseChange | undefined {
    const was = this.now.get(id);
    if (was === undefined) return undefined;
    const is = endsBefore(was, offered) ? offered : was;
    this.now.set(id, is);
    return { offered, was, is };
  }

  write(tx: Tx, scope: Scope): Promise<void> {
    const changed = [...this.now].flatMap(([id, until]) => (until === this.before.get(id) ? [] : { id, until }));
    return setLeasesLocked(tx, scope, changed);
  }
}

/** Must come before the edges are dropped. Returns what to record with each merge whose survivor had a lease. */
export async function extendLeases(
  tx: Tx,
  scope: Scope,
  drops: PlannedChange[],
): Promise<Map<PlannedChange, LeaseChange>> {
  const recorded = new Map<PlannedChange, LeaseChange>();
  const merges = drops.filter(({ survivor_id }) => survivor_id !== null);
  if (!scope.table.lease || merges.length === 0) return recorded;
  const leases = await Leases.read(tx, scope, scope.table.lease, [...edgeIdsOf(merges)]);
  const now = toInstant((await queryOne<{ now: string }>(tx, sql`select now()::text`)).now);
  for (const merge of merges) {
    const change = leases.extend(String(merge.survivor_id), leases.of(merge.edge_id) ?? null);
    // The owner may already hide an item whose lease has run out, and one in other words may say more than its copy.
    const revives = change && !endsBefore(now, change.was) && endsBefore(now, change.is);
    if (revives && merge.stage !== "exact") throw refusal("A merge would bring back an item whose lease has run out.");
    if (change?.was) recorded.set(merge, change);
  }
  await leases.write(tx, scope);
  return recorded;
}

/**
 * Must come after the edges are back. A survivor's lease becomes what the merges that stay would have made it. If a
 * read has renewed it since, it is left alone, and the restored copy lasts as long: the read would have renewed both.
 */
export async function takeBackLeases(tx: Tx, scope: Scope, recorded: Recorded[]): Promise<void> {
  const undone = recorded.filter(({ companions }) => companions?.lease);
  if (!scope.table.lease || undone.length === 0) return;
  const ids = undone.flatMap(({ edge_id, survivor_id }) => [edge_id, String(survivor_id)]);
  const leases = await Leases.read(tx, scope, scope.table.lease, ids);
  const staying = await readStaying(tx, scope, undone);

  const rewound: Recorded[] = [];
  for (const merge of [...undone, ...staying].sort((one, other) => other.run - one.run || other.seq - one.seq)) {
    const { was, is } = leaseChangeOf(merge);
    const current = leases.of(merge.survivor_id);
    if (current === is) {
      leases.set(String(merge.survivor_id), was);
      if (staying.has(merge)) rewound.unshift(merge);
    } else if (current !== undefined && endsBefore(is, current) && !staying.has(merge)) {
      leases.extend(merge.edge_id, current);
    }
  }
  const restated = rewound.map((merge) => {
    const lease = leases.extend(String(merge.survivor_id), leaseChangeOf(merge).offered);
    return { ...merge, companions: { ...merge.companions, lease } };
  });
  await leases.write(tx, scope);
  await recordCompanions(tx, restated);
}

const leaseChangeOf = ({ companions }: Recorded): LeaseChange => companions?.lease as LeaseChange;

/** The later merges into each survivor that is about to give a lease back. `undone` is newest first. */
async function readStaying(tx: Tx, scope: Scope, undone: Recorded[]): Promise<Set<Recorded>> {
  const givers = undone.filter((merge) => leaseChangeOf(merge).was !== leaseChangeOf(merge).is);
  const first = givers.at(-1);
  if (!first) return new Set();
  const survivors = givers.map(({ survivor_id }) => String(survivor_id));
  const seqs = new Set(undone.map(({ seq }) => seq));
  const later = await readLeasesOffered(tx, scope, first, survivors);
  return new Set(later.filter(({ run, seq }) => run !== first.run || !seqs.has(seq)));
}

/** 0.1.0 planned with a lease as the fact's end, which the recheck would now take for a change of the edge. */
export async function clearPlannedLeases(tx: Tx, { table, run }: Scope, { from, to }: Range): Promise<void> {
  if (!table.lease) return;
  await tx.execute(sql`update ${changes} set t_invalid = null, survivor_t_invalid = null
    where run = ${run} and seq between ${from} and ${to} and state = 'planned' and num_nonnulls(t_invalid, survivor_t_invalid) > 0`);
}
