import { afterAll, expect, onTestFinished, test } from "vitest";
import { dump, startOn } from "../own-table/tables.ts";
import { startTestApi } from "../support/api.ts";

const columns = { id: "id", source: "who", target: "place", fact: "body", t_valid: "since", created_at: "noted" };
const describedWith = (t_invalid) => ({ table: "public.edges", columns: { ...columns, deleted_at: null, t_invalid } });

const service = await startOn(
  `create table edges (id integer primary key, who text, place text, body text, since timestamptz, until timestamp(0),
    noted timestamptz default now());
  insert into edges values
    (1, 'ada', 'graz', 'Ada lives in Graz.', '2020-01-01Z', 'infinity'),
    (2, 'ada', 'porto', 'Ada lives in Porto.', '2024-05-01 12:00:00.7Z', null)`,
  describedWith("until"),
);
afterAll(() => service.stop());

async function supersede(edgeTable) {
  const { client, call, stop } = await startTestApi(service.env, { edgeTable });
  onTestFinished(stop);
  const [{ project }] = await client.projects().all();
  const json = { keep_id: "2", drop_id: "1", verdict: "supersedes" };
  return { project, ...(await call(`POST /projects/${project}/reviews`, { json })) };
}

test("a table without t_invalid refuses to end an edge", async () => {
  expect((await supersede(describedWith(undefined))).body).toMatchObject({ status: 409, code: "cannot_end" });
});

test("an end that the column rounds is made once, and undone exactly", async () => {
  const { project } = await supersede(describedWith("until"));
  const [before, input] = [await dump(service.sql), { project, keep_history: true }];
  const run = await service.compact(input);
  expect(await service.sql`select until::text from edges order by id`).toMatchObject([
    { until: "2024-05-01 12:00:01" },
    { until: null },
  ]);
  expect(await service.changes(await service.compact(input))).toEqual([]);
  await service.undo(run);
  expect(await dump(service.sql)).toEqual(before);
});
