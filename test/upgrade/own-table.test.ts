import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { columns, dumpAll, plainTable, runSql } from "../own-table/tables.ts";
import { scratchFolder } from "../support/command.ts";
import { createDeployment, succeeded } from "./deployment.ts";
import { lastRelease, releases, today } from "./release.ts";

const rowsOf = (tenant: string, first: number) => `insert into edges (tenant, id, episodes, invalid_at) values
  ('${tenant}', ${first}, '{a}', null), ('${tenant}', ${first + 1}, null, null), ('${tenant}', ${first + 2}, null, '2020-01-01');`;

test.for(releases.flatMap((release) => ["removed_at", null].map((deleted_at) => ({ ...release, deleted_at }))))(
  "a description of $name with the deleted_at $deleted_at still fits, and its runs are applied and undone",
  async ({ release, deleted_at }) => {
    const EDGE_TABLE = join(await scratchFolder(), "edges.json");
    const description = { table: "public.edges", columns: { ...columns, deleted_at }, match_also: ["note"] };
    await writeFile(EDGE_TABLE, JSON.stringify(description));
    const { env, sql, ...deployment } = await createDeployment(release, { EDGE_TABLE });
    onTestFinished(deployment.close);
    await runSql(env.DATABASE_URL, plainTable + rowsOf("planned", 1) + rowsOf("applied", 4));
    const before = await dumpAll(sql);

    await deployment.migrate(release);
    const [old, oldWorker] = await Promise.all([deployment.startApi(release), deployment.startWorker(release)]);
    const plan = await old.client.compact({ project: "planned", dry_run: true });
    const applied = await old.client.compact({ project: "applied" });
    await Promise.all([old.terminate(), oldWorker.terminate()]);

    await deployment.migrate(today);
    const [{ client }] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
    const late = await client.wait(await client.startApply(plan.id));
    for (const run of [applied, late]) {
      expect(run).toMatchObject(succeeded(1, 1, 0));
      expect(await client.wait(await client.startUndo(run.id))).toMatchObject(succeeded(1, 1, 0));
    }
    expect(await dumpAll(sql)).toEqual(before);
  },
);

test("a serial number keeps rows apart until it is listed as bookkeeping, which leaves older runs undoable", async () => {
  const EDGE_TABLE = join(await scratchFolder(), "edges.json");
  const description = { table: "public.edges", columns };
  await writeFile(EDGE_TABLE, JSON.stringify(description));
  const { env, sql, ...deployment } = await createDeployment(lastRelease, { EDGE_TABLE });
  onTestFinished(deployment.close);
  const table = `${plainTable} alter table edges add line serial;`;
  await runSql(env.DATABASE_URL, table + rowsOf("applied", 1) + rowsOf("later", 4));
  const before = await dumpAll(sql);

  /** Serves one piece of work, as a description is read only at the start. */
  async function using(installation, work) {
    const [api, worker] = await Promise.all([deployment.startApi(installation), deployment.startWorker(installation)]);
    const result = await work(api.client);
    await Promise.all([api.terminate(), worker.terminate()]);
    return result;
  }
  const planLater = (client) => client.compact({ project: "later", dry_run: true });

  await deployment.migrate(lastRelease);
  const applied = await using(lastRelease, (client) => client.compact({ project: "applied" }));
  expect(applied).toMatchObject(succeeded(1, 1, 0));

  await deployment.migrate(today);
  expect(await using(today, planLater)).toMatchObject({ ...succeeded(0, 1, 0), warnings: [{ code: "kept_by_field" }] });

  await writeFile(EDGE_TABLE, JSON.stringify({ ...description, bookkeeping: ["line"] }));
  await using(today, async (client) => {
    expect(await planLater(client)).toMatchObject(succeeded(1, 1, 0));
    expect(await client.wait(await client.startUndo(applied.id))).toMatchObject(succeeded(1, 1, 0));
  });
  expect(await dumpAll(sql)).toEqual(before);
});
