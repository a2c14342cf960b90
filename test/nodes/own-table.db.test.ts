import { afterAll, expect, onTestFinished, test } from "vitest";
import { dump, startOn } from "../own-table/tables.ts";
import { startTestApi } from "../support/api.ts";
import { knowing } from "./memory.ts";

const columns = { id: "id", source: "who", target: "what", relation: "how", created_at: "noted", deleted_at: null };
const edgeTable = { table: "public.edges", columns };
const service = await startOn(
  `create table edges (id integer primary key, who varchar(40), how text, what text, who_id uuid, weight real default 0.1,
    noted timestamptz default now(), unique (who, how, what));
  insert into edges (id, who, how, what) values
    (1, 'Ada Lovelace', 'knows', 'O''Brien; --'), (2, 'Lovelace', 'wrote', null), (3, 'Babbage', 'met', 'Lovelace'),
    (4, 'Acme Inc', 'makes', 'anvils'), (5, 'Acme', 'makes', 'anvils'), (6, 'Acme', 'sells', 'rope')`,
  edgeTable,
);
service.claude.judgeNodes = knowing(["Ada Lovelace", "Lovelace"], ["Acme", "Acme Inc"]);
afterAll(() => service.stop());

async function apiOn(description) {
  const api = await startTestApi(service.env, { edgeTable: description });
  onTestFinished(api.stop);
  const [{ project }] = await api.client.projects().all();
  return { ...api, project };
}

test("names merge in a user's table, but not where it refuses, and are undone exactly", async () => {
  const { client, project } = await apiOn(edgeTable);
  const before = await dump(service.sql);
  const run = await client.mergeNodes({ project });
  const fates = (await client.changes(run.id).all()).map(({ edge_id, state, reason }) => [edge_id, state, reason]);
  expect(fates.sort()).toEqual([
    ["Acme", "skipped", "constraint"],
    ["Lovelace", "applied", "The stand-in says same."],
  ]);
  expect(await service.sql`select who, what from edges where id in (2, 3, 6) order by id`).toMatchObject([
    { who: "Ada Lovelace", what: null },
    { who: "Babbage", what: "Ada Lovelace" },
    { who: "Acme", what: "rope" },
  ]);
  await client.wait(await client.startUndo(run.id));
  expect(await dump(service.sql)).toEqual(before);
});

test("a table whose nodes are ids refuses a run, a decision and a schedule, with the reason", async () => {
  const { call, project } = await apiOn({ ...edgeTable, columns: { ...columns, source: "who_id" } });
  for (const [line, json] of [
    ["POST /compactions/nodes", { project }],
    [`POST /projects/${project}/reviews`, { subject: "nodes", keep_id: "a", drop_id: "b", verdict: "same" }],
    ["PUT /schedules/nightly", { cron: "@daily", projects: "all", merge_nodes: true }],
  ] as const) {
    expect((await call(line, { json })).body).toMatchObject({
      status: 409,
      code: "cannot_merge_nodes",
      detail: expect.stringContaining('"who_id" is uuid, so it holds ids and not names'),
    });
  }
});

test.for([
  [{ source: undefined, target: undefined, fact: "what" }, "plain sentences"],
  [{ id: ["who", "how", "what"] }, '"who" serves as more than the source'],
] as const)("a table described with %j refuses too", async ([other, reason]) => {
  const { call, project } = await apiOn({ ...edgeTable, columns: { ...columns, ...other } });
  expect((await call("POST /compactions/nodes", { json: { project } })).body.detail).toContain(reason);
});

test("a table with edges out of a run's reach refuses too", async () => {
  const { call, project } = await apiOn({ ...edgeTable, uuid_ids_only: true });
  expect((await call("POST /compactions/nodes", { json: { project } })).body.detail).toContain("uuid_ids_only");
});

test("nodes that a person kept apart stay apart after their project is forgotten, though no name is kept", async () => {
  const own = await startOn(
    `create table edges (id integer primary key, who text, how text, what text, noted timestamptz default now());
    insert into edges (id, who, how, what) values
      (1, 'Ada Lovelace', 'wrote', 'notes'), (2, 'Lovelace', 'met', 'Babbage'), (3, 'Linda Lovelace', 'made', 'films')`,
    edgeTable,
  );
  const { client, stop } = await startTestApi(own.env, { edgeTable });
  onTestFinished(() => stop().then(own.stop));
  const [{ project }] = await client.projects().all();
  const decide = (keep_id, verdict, drop_id) => client.decide(project, { subject: "nodes", keep_id, drop_id, verdict });
  const merged = async () => (await client.mergeNodes({ project })).details.nodes_merged;
  own.claude.judgeNodes = knowing(["Ada Lovelace", "Lovelace"]);
  await decide("Linda Lovelace", "different", "Lovelace");
  expect(await merged()).toBe(1);

  for (const _ of [1, 2]) await client.forgetProject(project, { confirm: project });
  const kept = await own.sql`select * from compactor.decisions`;
  expect(kept).toHaveLength(2);
  expect(JSON.stringify([kept, await client.decisions(project).all()])).not.toContain("Lovelace");

  await own.sql`insert into edges (id, who, how, what) values (4, 'Lovelace', 'likes', 'horses')`;
  own.claude.judgeNodes = knowing(["Linda Lovelace", "Lovelace"]);
  expect(await merged()).toBe(0);
  await decide("Linda Lovelace", "same", "Lovelace");
  expect(await merged()).toBe(1);
});
