import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { Searches } from "../../apps/api/src/searches.ts";
import { serveProjects } from "../decisions/projects.ts";
import { insertEdges } from "../support/edges.ts";

const { service, client, call, given, apply, undo } = await serveProjects();

test("projects are found by a part of their name, in any case", async () => {
  for (const name of ["Équipe 50%", "équipe 500", "ÉQUIPE_5", "team"])
    await insertEdges(service.sql, name, [{ id: "a" }]);
  const found = async (q) => (await client.projects({ q, limit: 1 }).all()).map(({ project }) => project);
  expect(await found("éQuipe")).toEqual(["ÉQUIPE_5", "Équipe 50%", "équipe 500"]);
  expect([await found("e 50%"), await found("e_5"), await found("5 équipe")]).toEqual([
    ["Équipe 50%"],
    ["ÉQUIPE_5"],
    [],
  ]);
});

test("a search pages and exports every match once, however far apart they lie", async () => {
  const fact = (n) => (n % 150 < 3 ? "A rare bird." : "A common one.");
  const edges = Array.from({ length: 600 }, (_, n) => ({ id: `e${1000 + n}`, fact: fact(n) }));
  const { project, edit } = await given(edges.toReversed());
  await edit("e1001", { deleted_at: new Date() });
  const rare = edges.filter((edge) => edge.fact.includes("rare")).map(({ id }) => id);
  const found = async (filter) => (await client.edges(project, { q: "RARE", ...filter }).all()).map(({ id }) => id);
  expect(await found({ limit: 1, include_deleted: true })).toEqual(rare);
  expect(await found({ limit: 2 })).toEqual(rare.toSpliced(1, 1));
  expect(await found({ q: " ", limit: 1000 })).toHaveLength(599);
  const file = await new Response(await client.exportEdges(project, "csv", { q: "common" })).text();
  expect(file.trim().split("\n")).toHaveLength(1 + 600 - rare.length);
});

test("a fact's history runs across a project's runs, newest first, and ends with the undo window", async () => {
  const edges = [
    ...["a1", "a2", "a3"].map((id) => ({ id, fact: "Ada sings." })),
    { id: "b1", fact: "Bo hums.", source: "bo" },
    { id: "b2", fact: "Bo makes a low tune.", source: "bo" },
  ];
  const [{ project, plan, decide }, neighbour] = [await given(edges), await given(edges)];
  await decide("b2", "duplicate", "b1");
  const planned = await plan({ tier: 2 });
  const applied = await apply(planned);
  const undone = await undo(applied, { edge_ids: ["a1"] });
  const other = await neighbour.run();
  const history = (filter) => client.projectChanges(project, { limit: 1, ...filter }).all();
  const ids = async (filter) => (await history(filter)).map(({ edge_id }) => edge_id);

  expect(await history({ edge_id: "a1" })).toMatchObject([
    { compaction_id: undone.id, run_kind: "undo", state: "undone", run_created_at: undone.created_at },
    { compaction_id: applied.id, run_kind: "apply", dry_run: false, edge: { fact: "Ada sings." } },
    { compaction_id: planned.id, run_kind: "compact", dry_run: true, survivor_id: "a3" },
  ]);
  expect(await history({})).toHaveLength(7);
  expect(await history({})).toEqual(await history({ limit: 100 }));
  expect(await ids({ q: "SINGS ada", state: "applied" })).toEqual(["a2", "a2"]);
  for (const filter of [{ q: "hums" }, { q: "low tune" }, { q: "B2" }, { survivor_id: "b2" }]) {
    expect(await ids(filter)).toEqual(["b1", "b1"]);
  }
  expect([await ids({ q: "hums tune" }), await ids({ q: "%" })]).toEqual([[], []]);
  const cursor = Buffer.from("listProjectChanges:nonsense").toString("base64url");
  expect((await call(`GET /projects/${project}/changes?cursor=${cursor}`)).body.field).toBe("cursor");

  const runs = async (filter) => (await client.runs(filter).all()).map(({ id }) => id);
  expect(await runs({ parent_id: planned.id })).toEqual([applied.id]);
  expect(await runs({ project, kind: "undo" })).toEqual([undone.id]);
  expect(await runs({ kind: "compact" })).toEqual([other.id, planned.id]);
  expect((await call("GET /compactions?parent_id=7")).body.field).toBe("parent_id");

  await service.sql`update compactor.runs set undoable_until = now() where project = ${project}`;
  expect([await ids({ q: "hums" }), await ids({ q: "b1" })]).toEqual([[], ["b1", "b1"]]);
});

test("searches that hang hold up no run and no poll, and end when their callers leave", async () => {
  const [{ project }, { run }] = [await given([{ id: "a" }]), await given([{ id: "a" }])];
  const waiting = async () =>
    (await service.sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`)
      .length;
  const before = await run();
  const leave = new AbortController();
  await service.sql.begin(async (sql) => {
    await sql`lock compactor.changes`;
    const searches = Array.from({ length: 30 }, () =>
      client
        .projectChanges(project, { q: "ada", signal: leave.signal })
        .all()
        .catch(() => "left"),
    );
    await expect.poll(waiting).toBe(2);
    expect(await client.run(before.id)).toMatchObject({ status: "succeeded" });
    expect(await client.edges(project).all()).toHaveLength(1);
    expect(await waiting()).toBe(2);
    leave.abort();
    expect(new Set(await Promise.all(searches))).toEqual(new Set(["left"]));
    await expect.poll(waiting).toBe(0);
  });
  expect(await client.edges(project, { q: "ada" }).all()).toHaveLength(1);
});

test("a search ends when its time is up, also while it waits for its turn", async () => {
  const [searches, signals] = [new Searches(20), []];
  const hang = ({ signal }) => new Promise(() => signals.push(signal));
  const outcomes = [1, 2, 3].map(() => searches.run({ raw: new EventEmitter() }, [], hang).catch(({ code }) => code));
  expect(await Promise.all(outcomes)).toEqual(Array(3).fill("search_timed_out"));
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
});
