import { Failure, packageFile } from "@compactor/runtime";
import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { query, queryOne, type Tx } from "./connection.ts";
import type { Database } from "./database.ts";

/**
 * Applies the missing migrations in one transaction, and returns how many there were. The journal is Drizzle's, but
 * in our own schema, apart from the user's. Drizzle's migrator cannot take a lock, skips a migration that is older than
 * the newest applied one, and wants to create the schema even where it exists, which needs a right on the whole
 * database.
 */
export function migrate(database: Database): Promise<number> {
  return database.longTransaction(async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('compactor.migrate'))`);
    const pending = await pendingMigrations(tx);
    if (pending.length > 0) await createJournal(tx);
    for (const migration of pending) {
      for (const statement of migration.sql) await tx.execute(sql.raw(statement));
      await tx.execute(sql`
        insert into compactor.__drizzle_migrations (hash, created_at)
        values (${migration.hash}, ${migration.folderMillis})`);
    }
    return pending.length;
  });
}

export async function requireMigrated(tx: Tx): Promise<void> {
  if ((await pendingMigrations(tx)).length > 0) {
    throw new Failure("not_migrated", "The database lacks tables of this version. Run `compactor migrate`.");
  }
}

async function pendingMigrations(tx: Tx): Promise<MigrationMeta[]> {
  const migrations = readMigrationFiles({ migrationsFolder: packageFile("drizzle") });
  const { hasJournal } = await queryOne<{ hasJournal: boolean }>(
    tx,
    sql`select exists (
      select from pg_tables where schemaname = 'compactor' and tablename = '__drizzle_migrations') as "hasJournal"`,
  );
  if (!hasJournal) return migrations;
  const applied = await query<{ created_at: string }>(tx, sql`select created_at from compactor.__drizzle_migrations`);
  return migrations.filter(
    ({ folderMillis }) => !applied.some(({ created_at }) => Number(created_at) === folderMillis),
  );
}

async function createJournal(tx: Tx): Promise<void> {
  await tx.execute(sql`do $$ begin
    if not exists (select from pg_namespace where nspname = 'compactor') then create schema compactor; end if;
  end $$`);
  await tx.execute(sql`create table if not exists compactor.__drizzle_migrations
    (id serial primary key, hash text not null, created_at bigint)`);
}
