import { queryOne, type Tx } from "@compactor/ledger/sql";
import { type SQL, sql } from "drizzle-orm";
import type { Relation } from "./catalog.ts";

export interface Trigger {
  name: string;
  events: ("INSERT" | "UPDATE" | "DELETE")[];
}

/** A valid index on all rows. A null stands for an expression. */
export interface Index {
  columns: (string | null)[];
  unique: boolean;
  definition: string;
}

/** A foreign key to the table. */
export interface ForeignKey {
  name: string;
  table: string;
  tableOid: number;
  columns: string[];
  /** The table or partition that it points at, and the columns there. */
  parentOid: number;
  parentColumns: string[];
  /** The columns that `SET NULL` clears. */
  cleared: string[];
  onDelete: "CASCADE" | "SET NULL" | "SET DEFAULT" | null;
  indexed: boolean;
}

/** The table that holds the rows, with the triggers, indexes and foreign keys of it and of its partitions. */
export interface Storage {
  oid: number;
  name: string;
  /** The table, its partitions and the tables that inherit from it. */
  family: number[];
  /** Tables that inherit from it without being partitions. */
  children: string[];
  foreignTables: string[];
  triggers: Trigger[];
  indexes: Index[];
  foreignKeys: ForeignKey[];
}

const namesIn = (table: string, numbers: string): SQL =>
  sql.raw(`array(select attname from unnest(${numbers}) with ordinality key (number, place)
    join pg_attribute on attrelid = ${table} and attnum = number order by place)`);

/** Partitions get copies of their parent's triggers and foreign keys; those are listed once. */
export async function readStorage(tx: Tx, { oid, name }: Relation): Promise<Storage> {
  const parts = await queryOne<Omit<Storage, "oid" | "name">>(
    tx,
    sql`with recursive members (oid) as (
        select ${oid}::oid union select inhrelid from pg_inherits join members on inhparent = members.oid
      ), family as (select array(select oid from members order by oid) as oids)
      select to_json(oids::bigint[]) as family,
        array(select oid::regclass::text from pg_class
          where oid = any(oids) and oid <> ${oid} and not relispartition order by 1) as children,
        array(select oid::regclass::text from pg_class where oid = any(oids) and relkind = 'f' order by 1) as "foreignTables",
        to_json(array(
          select json_build_object('name', quote_ident(tgname), 'events', array_remove(array[
            case when tgtype & 4 > 0 then 'INSERT' end, case when tgtype & 16 > 0 then 'UPDATE' end,
            case when tgtype & 8 > 0 then 'DELETE' end], null))
          from pg_trigger
          where tgrelid = any(oids) and not tgisinternal and tgenabled in ('O', 'A') and tgtype & 28 > 0
            and (tgparentid = 0 or tgrelid = ${oid})
          order by tgname, oid
        )) as triggers,
        to_json(array(
          select json_build_object('unique', indisunique, 'definition', pg_get_indexdef(indexrelid), 'columns', array(
            select (select attname from pg_attribute where attrelid = indrelid and attnum = indkey[place])
            from generate_series(0, indnkeyatts - 1) place))
          from pg_index where indrelid = ${oid} and indisvalid and indpred is null order by indexrelid
        )) as indexes,
        to_json(array(
          select json_build_object('name', quote_ident(conname), 'table', conrelid::regclass,
            'tableOid', conrelid::bigint, 'columns', ${namesIn("conrelid", "conkey")},
            'parentOid', confrelid::bigint, 'parentColumns', ${namesIn("confrelid", "confkey")},
            'cleared', ${namesIn("conrelid", "coalesce(confdelsetcols, conkey)")},
            'onDelete', case confdeltype when 'c' then 'CASCADE' when 'n' then 'SET NULL' when 'd' then 'SET DEFAULT' end,
            'indexed', exists (select from pg_index where indrelid = conrelid and indkey[0] = any(conkey)))
          from pg_constraint k
          where contype = 'f' and confrelid = any(oids)
            and (conparentid = 0 or (select confrelid from pg_constraint where oid = k.conparentid) <> all(oids))
          order by conname, oid
        )) as "foreignKeys"
      from family`,
  );
  return { oid, name, ...parts };
}
