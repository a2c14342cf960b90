import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startService } from "../support/service.ts";
import { createEmptyDatabase, postgresBinDir } from "../support/stack.ts";
import { columns, dump, plainTable, startOn } from "./tables.ts";

const run = (program, args, input) => execFileSync(join(postgresBinDir(), program), args, { input });

test("a run can be undone in a database that was restored from a dump", async () => {
  const edgeTable = { table: "public.edges", columns };
  const rows =
    "insert into edges (id, episodes, invalid_at) values (1, '{a}', null), (2, null, null), (3, null, '2020-01-01')";
  const original = await startOn(plainTable + rows, edgeTable);
  const before = await dump(original.sql);
  const compaction = await original.compact({ project: "acme" });
  await original.stop();

  const DATABASE_URL = await createEmptyDatabase();
  run("pg_restore", ["--dbname", DATABASE_URL], run("pg_dump", ["--format=custom", original.env.DATABASE_URL]));
  const restored = await startService({ env: { DATABASE_URL }, edgeTable });
  onTestFinished(() => restored.stop());
  expect((await restored.undo(compaction)).counts).toMatchObject({ exact_deduped: 1, stale_gc: 1 });
  expect(await dump(restored.sql)).toEqual(before);
});
