import { query, queryOne, type Tx } from "@compactor/ledger/sql";
import { sql } from "drizzle-orm";

export interface Column {
  name: string;
  number: number;
  /** As SQL spells it, with any length or precision. */
  type: string;
  /** The type without its length, since a cast to `varchar(8)` cuts a value that an assignment would refuse. */
  plainType: string;
  /** The catalog's short name for the type, or for the type under a domain: `int8`, `_float4`, `vector`. */
  baseType: string;
  /** False for a column that PostgreSQL computes. */
  writable: boolean;
  notNull: boolean;
  /** Its name in the table that holds the rows; null for an expression in a view. */
  stored: string | null;
}

export interface Relation {
  oid: number;
  /** Schema and name, quoted where SQL needs it. */
  name: string;
  /** The catalog's letter: `r` for a table, `p` for a partitioned one, `v` for a view. */
  kind: string;
  columns: Column[];
  /** A view's query as PostgreSQL stores it, if PostgreSQL can write through the view. */
  queryTree: string | null;
  /** The rules and `INSTEAD OF` triggers that replace or add to a write, in words. */
  interceptors: string[];
}

/** Takes a name as SQL would, or else letter for letter, so that `public.Edges` finds `public."Edges"`. */
export async function findRelation(tx: Tx, name: string): Promise<Relation | undefined> {
  const [found] = await query<{ oid: number }>(
    tx,
    sql`select c.oid::bigint::float8 as oid from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where c.relkind in ('r', 'p', 'v', 'm', 'f') and strpos(replace(${name}::text, '""', '"'), c.relname) > 0 and (
        ${name}::text in (n.nspname || '.' || c.relname, format('%I.%I', n.nspname, c.relname),
          format('"%s"."%s"', n.nspname, c.relname), format('%s."%s"', n.nspname, c.relname))
        or ${name}::text in (c.relname::text, format('"%s"', c.relname)) and pg_table_is_visible(c.oid))`,
  );
  return found && readRelation(tx, found.oid);
}

/** The bits of `pg_relation_is_updatable` for update, insert and delete. */
const ALL_WRITES = sql.raw("28");

export function readRelation(tx: Tx, oid: number): Promise<Relation> {
  return queryOne<Relation>(
    tx,
    sql`select c.oid::bigint::float8 as oid, format('%s.%I', c.relnamespace::regnamespace, c.relname) as name,
        c.relkind::text as kind,
        to_json(array(
          select json_build_object('name', a.attname, 'number', a.attnum, 'stored', a.attname, 'notNull', a.attnotnull,
            'type', format_type(a.atttypid, a.atttypmod), 'plainType', format_type(a.atttypid, -1),
            'writable', a.attgenerated = '',
            'baseType', (select case when typtype = 'e' then 'enum' else typname end from pg_type where oid =
              (select coalesce(nullif(typbasetype, 0), oid) from pg_type where oid = a.atttypid)))
          from pg_attribute a where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped order by a.attnum
        )) as columns,
        case when c.relkind = 'v' and pg_relation_is_updatable(c.oid, false) & ${ALL_WRITES} = ${ALL_WRITES}
          then (select ev_action::text from pg_rewrite where ev_class = c.oid and ev_type = '1') end as "queryTree",
        array(
          select format('the rule %I', rulename) from pg_rewrite
          where ev_class = c.oid and ev_type <> '1' and ev_enabled in ('O', 'A')
          union all
          select format('the INSTEAD OF trigger %I', tgname) from pg_trigger where tgrelid = c.oid and c.relkind = 'v' and tgtype & 64 > 0
        ) as interceptors
      from pg_class c where c.oid = ${oid}`,
  );
}
