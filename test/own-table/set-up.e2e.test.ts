import { randomBytes } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Database, migrate, requireMigrated } from "@compactor/ledger";
import { drizzle } from "drizzle-orm/postgres-js";
import { migrate as migrateWithDrizzle } from "drizzle-orm/postgres-js/migrator";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { examine } from "../../apps/cli/src/doctor/examine.ts";
import { runCommand, scratchFolder } from "../support/command.ts";
import { startService } from "../support/service.ts";
import { createEmptyDatabase } from "../support/stack.ts";
import { dump, runSql } from "./tables.ts";

const manual = await readFile(new URL("../../docs/your-own-table.md", import.meta.url), "utf8");
const blocksOf = (language: string) =>
  [...manual.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, block]) => block);

function connect(url: string) {
  const sql = postgres(url, { max: 2, onnotice: () => {} });
  onTestFinished(() => sql.end());
  return sql;
}

test("the manual leads to a dry run, an apply and an undo, with only its grants", { timeout: 180_000 }, async () => {
  const [table, grants] = blocksOf("sql");
  const role = `role_${randomBytes(6).toString("hex")}`;
  const adminUrl = await createEmptyDatabase();
  await runSql(
    adminUrl,
    `revoke all on schema public from public; ${table} ${grants.replaceAll("compactor_service", role)}
      insert into memory_edges (tenant, src, dst, body, vec, invalid_at) values
        ('acme', 'a', 'b', 'A knows B.', '{1,0}', null), ('acme', 'a', 'b', 'A knows B.', '{1,0}', null),
        ('acme', 'a', 'b', 'A has met B.', '{1,0}', null), ('acme', 'a', 'c', 'A knew C.', null, '2020-01-01')`,
  );
  const DATABASE_URL = Object.assign(new URL(adminUrl), { username: role, password: "change-me" }).href;
  const database = new Database(DATABASE_URL);
  await migrate(database).finally(() => database.close());
  const suggested = await runCommand(["doctor", "--suggest", "public.memory_edges"], { env: { DATABASE_URL } });
  const edgeTable = JSON.parse(suggested.stdout);
  expect(edgeTable).toEqual(JSON.parse(blocksOf("json")[0]));

  const service = await startService({ env: { DATABASE_URL }, edgeTable });
  onTestFinished(() => service.stop());
  service.claude.judge = () => "duplicate";
  const before = await dump(service.sql, "memory_edges");
  const succeeded = { status: "succeeded", counts: { exact_deduped: 1, stale_gc: 1, semantic_merged: 1 } };
  const [admin, writes] = [connect(adminUrl), "insert, update, delete on memory_edges"];
  await admin.unsafe(`revoke ${writes} from ${role}`);
  const plan = await service.compact({ project: "acme", tier: 2, dry_run: true });
  expect(plan).toMatchObject(succeeded);
  await admin.unsafe(`grant ${writes} to ${role}`);

  const EDGE_TABLE = join(await scratchFolder(), "edges.json");
  await writeFile(EDGE_TABLE, suggested.stdout);
  const findings = await examine({ ...service.env, EDGE_TABLE });
  expect(findings.filter(({ level }) => level === "error")).toEqual([]);
  expect(findings).toContainEqual(expect.objectContaining({ check: "worker", level: "ok" }));

  const run = await service.apply(plan);
  expect(run).toMatchObject(succeeded);
  expect(await service.undo(run)).toMatchObject(succeeded);
  expect(await dump(service.sql, "memory_edges")).toEqual(before);

  await admin.unsafe("alter table memory_edges enable row level security");
  const hidden = await service.compact({ project: "acme" });
  expect(hidden).toMatchObject({ status: "failed", error: { message: expect.stringContaining("BYPASSRLS") } });
  await admin.unsafe(`alter role ${role} bypassrls`);
  expect(await service.compact({ project: "acme", dry_run: true })).toMatchObject({ counts: { exact_deduped: 1 } });
});

test.for([
  ["newer", Date.UTC(2100, 0)],
  ["older", Date.UTC(2001, 0)],
])("our migrations run between the user's own Drizzle migrations, which are %s", async ([, when]) => {
  const [url, folder] = [await createEmptyDatabase(), await scratchFolder()];
  const [sql, database] = [connect(url), new Database(url)];
  onTestFinished(() => database.close());
  await mkdir(join(folder, "meta"));
  const entries = [];
  async function migrateTheirs(tag: string) {
    entries.push({ idx: entries.length, tag, when: when + entries.length, breakpoints: true });
    await writeFile(join(folder, `${tag}.sql`), `create table ${tag} (id integer)`);
    await writeFile(join(folder, "meta", "_journal.json"), JSON.stringify({ entries }));
    await migrateWithDrizzle(drizzle(sql), { migrationsFolder: folder });
  }

  await migrateTheirs("edges");
  expect(await migrate(database)).toBeGreaterThan(0);
  await migrateTheirs("runs");
  expect(await migrate(database)).toBe(0);
  await database.transaction(requireMigrated);
  const theirs = await sql`select tablename from pg_tables where schemaname = 'public' order by 1`;
  expect(theirs).toEqual([{ tablename: "edges" }, { tablename: "runs" }]);
  expect(await sql`table drizzle.__drizzle_migrations`).toHaveLength(2);
});

test("of four processes that migrate at once, one does it and none fails", async () => {
  const DATABASE_URL = await createEmptyDatabase();
  const sql = connect(DATABASE_URL);
  // Holds up whichever comes first until all four are under way.
  const gate = await sql.reserve();
  await gate.unsafe("begin; create schema compactor");
  const commands = Promise.all([1, 2, 3, 4].map(() => runCommand(["migrate"], { env: { DATABASE_URL } })));
  const waiting = () =>
    sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
  await expect.poll(waiting, { timeout: 50_000 }).toHaveLength(4);
  await gate.unsafe("rollback").finally(() => gate.release());

  const ended = await commands;
  expect(ended.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(ended.filter(({ stdout }) => stdout.startsWith("Applied"))).toHaveLength(1);
});
