import { query, type Tx } from "@compactor/ledger/sql";
import { error, type Finding, passed } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { EdgeTable } from "../table/edge-table.ts";

const PRIVILEGES = sql.raw("unnest(array['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege");

/** Checks the role's privileges on the service's own tables. */
export function checkOwnPrivileges(tx: Tx): Promise<Finding[]> {
  const own = sql`from pg_class c join pg_namespace n on n.oid = c.relnamespace where n.nspname = 'compactor'`;
  return findMissing(
    tx,
    sql`select 'USAGE ON SCHEMA compactor' ${own} and not has_schema_privilege(n.oid, 'USAGE')
      union select 'SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA compactor' ${own} and c.relkind = 'r'
        and c.relname <> '__drizzle_migrations' and exists (select from ${PRIVILEGES} where not has_table_privilege(c.oid, privilege))
      union select 'USAGE ON ALL SEQUENCES IN SCHEMA compactor' ${own} and c.relname = 'edge_numbers'
        and not has_sequence_privilege(c.oid, 'USAGE')`,
  );
}

/** Checks the role's privileges on the edge table. Undo needs INSERT, and USAGE on the schema of each column's type. */
export async function checkTablePrivileges(tx: Tx, { oid, name }: EdgeTable): Promise<Finding[]> {
  const missing = await findMissing(
    tx,
    sql`select format('%s ON %s', string_agg(privilege, ', '), ${name}::text) from ${PRIVILEGES}
      where not has_table_privilege(${oid}::oid, privilege) having count(*) > 0
      union select format('USAGE ON SCHEMA %s', typnamespace::regnamespace) from pg_attribute join pg_type t on t.oid = atttypid
      where attrelid = ${oid} and not has_schema_privilege(typnamespace, 'USAGE')`,
  );
  return missing.length > 0 ? missing : [passed("privileges", `the role may read, change and restore rows of ${name}`)];
}

async function findMissing(tx: Tx, grants: SQL): Promise<Finding[]> {
  const rows = await query<{ missing: string; role: string }>(
    tx,
    sql`select missing, quote_ident(current_user) as role from (${grants}) grants (missing) order by missing`,
  );
  return rows.map(({ missing, role }) =>
    error("privileges", { what: `the role ${role} lacks ${missing}`, fix: `GRANT ${missing} TO ${role}` }),
  );
}
