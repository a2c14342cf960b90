import { once } from "node:events";
import { createServer } from "node:net";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { createEmptyDatabase } from "../../../test/support/stack.ts";
import { Database, migrate, ping, requireMigrated } from "../src/index.ts";

function open(url, statementMs = undefined) {
  const database = new Database(url, statementMs);
  onTestFinished(() => database.close());
  return database;
}

test("a long transaction outlasts a pool that is full", async () => {
  const database = open(await createEmptyDatabase(), 2000);
  let isBusy = true;
  const occupy = () =>
    database.transaction(async (tx) => {
      while (isBusy) await tx.execute(sql`select pg_sleep(0.1)`);
    });
  const occupants = Promise.allSettled(Array.from({ length: 10 }, occupy));
  const outcome = await database.longTransaction((tx) => tx.execute(sql`select pg_sleep(8)`)).catch((error) => error);
  isBusy = false;
  await occupants;
  expect(outcome).toHaveLength(1);
});

test("applies a migration that is missing, though a newer one was applied", async () => {
  const database = open(await createEmptyDatabase());
  await database.transaction((tx) =>
    tx.$client`create schema compactor;
      create table compactor.__drizzle_migrations (id serial primary key, hash text not null, created_at bigint);
      insert into compactor.__drizzle_migrations (hash, created_at) values ('newer', 9999999999999)`.simple(),
  );
  await expect(database.transaction(requireMigrated)).rejects.toMatchObject({ code: "not_migrated" });
  expect(await migrate(database)).toBeGreaterThan(0);
  expect(await migrate(database)).toBe(0);
});

test.for([
  "pgbouncer=true&connection_limit=1&pool_timeout=20&schema=public",
  "supa=base-pooler.x",
  "gssencmode=disable&keepalives=1&keepalives_idle=30",
  "target_session_attrs=any",
  "target_session_attrs=read-write",
])("takes a URL with %s, and still passes on the server's own settings", async (parameters) => {
  const database = open(`${await createEmptyDatabase()}?${parameters}&options=-c%20search_path%3Dmine`);
  expect(await database.transaction((tx) => tx.execute(sql`show search_path`))).toEqual([{ search_path: "mine" }]);
});

test("refuses a URL that requires an encryption which it lacks", () => {
  expect(() => new Database("postgres://127.0.0.1/any?gssencmode=require")).toThrow("gssencmode=require");
});

const SSL_REQUEST = 80877103;

test.for([
  ["", undefined, ["TLS", "plain"]],
  ["?sslmode=disable", undefined, ["plain"]],
  ["?sslmode=require", undefined, ["TLS"]],
  ["", "verify-full", ["TLS"]],
])("with %j and PGSSLMODE %s, offers a server without TLS: %j", async ([query, mode, expected]) => {
  vi.stubEnv("PGSSLMODE", mode);
  const offers = new Set();
  const server = createServer((socket) =>
    socket.on("error", socket.destroy).on("data", (bytes) => {
      const isTls = bytes.readInt32BE(4) === SSL_REQUEST;
      offers.add(isTls ? "TLS" : "plain");
      isTls ? socket.write("N") : socket.destroy();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  await expect(
    open(`postgres://127.0.0.1:${server.address().port}/any${query}`, 2000).transaction(ping),
  ).rejects.toThrow();
  expect([...offers]).toEqual(expected);
});
