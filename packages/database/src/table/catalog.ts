import { sql } from "drizzle-orm";
import { query, type Tx } from "../connection.ts";

export interface Relation {
  oid: number;
  /** Schema and name, quoted where SQL needs it. */
  name: string;
  isView: boolean;
}

export interface Column {
  name: string;
  /** As SQL spells it, with any length or precision. */
  type: string;
  /** The catalog's short name for the type, or for the type under a domain: `int8`, `_float4`, `vector`. */
  baseType: string;
  /** False for a column that PostgreSQL computes. */
  writable: boolean;
}

/** Takes a name as SQL would, or else letter for letter, so that `public.Edges` finds `public."Edges"`. */
export async function findRelation(tx: Tx, name: string): Promise<Relation | undefined> {
  const [relation] = await query<Relation>(
    tx,
    sql`select c.oid::bigint::float8 as oid, format('%I.%I', n.nspname, c.relname) as name, c.relkind = 'v' as "isView"
      from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where c.relkind in ('r', 'p', 'v') and (
        ${name}::text in (n.nspname || '.' || c.relname, format('%I.%I', n.nspname, c.relname),
          format('"%s"."%s"', n.nspname, c.relname), format('%s."%s"', n.nspname, c.relname))
        or ${name}::text in (c.relname, format('"%s"', c.relname)) and pg_table_is_visible(c.oid))`,
  );
  return relation;
}

export function readColumns(tx: Tx, relation: Relation): Promise<Column[]> {
  return query<Column>(
    tx,
    sql`select a.attname as name, format_type(a.atttypid, a.atttypmod) as type,
        case when t.typtype = 'e' then 'enum' else coalesce(base.typname, t.typname) end as "baseType",
        a.attgenerated = '' and pg_column_is_updatable(a.attrelid, a.attnum, true) as writable
      from pg_attribute a join pg_type t on t.oid = a.atttypid left join pg_type base on base.oid = t.typbasetype
      where a.attrelid = ${relation.oid} and a.attnum > 0 and not a.attisdropped order by a.attnum`,
  );
}

/** What a delete from the relation would take along that undo could not bring back, in words. */
export async function readDeleteHazards(tx: Tx, relation: Relation): Promise<string[]> {
  const keys = await query<{ hazard: string }>(
    tx,
    sql`select format('the foreign key %I of %s %s', conname, conrelid::regclass,
        case confdeltype when 'c' then 'cascades' else 'rewrites its rows' end) as hazard
      from pg_constraint where contype = 'f' and confrelid = ${relation.oid} and confdeltype in ('c', 'n', 'd')`,
  );
  return keys.map(({ hazard }) => hazard);
}
