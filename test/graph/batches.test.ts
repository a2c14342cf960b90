import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test, vi } from "vitest";
import { settle } from "../../packages/store-graph/src/batches/intent.ts";
import { graphError } from "../../packages/store-graph/src/drivers/faults.ts";
import { loadVectors, readEpisodes, readRelationships } from "../../packages/store-graph/src/read.ts";
import { pack } from "../../packages/store-graph/src/values.ts";
import { commitIfUnchanged } from "../../packages/store-graph/src/write/commit.ts";
import { closeFence, raiseFence } from "../../packages/store-graph/src/write/fence.ts";
import { startTestApi } from "../support/api.ts";
import { newProject, startService } from "../support/service.ts";
import { aroundNextCommit, beforeNextCommit } from "./commits.ts";
import { type Owner, openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

const common = {
  whole: "1.0",
  third: "0.1 + 0.2",
  tiny: "1.2345678901234567e-300",
  big: "9007199254740993",
  "odd name $x": `'a "quoted" \\\\ $project é'`,
  floats: "[0.1 + 0.2, 1.0 / 3]",
  none: "[]",
  day: "date('2020-02-29')",
  local: "localdatetime('2020-01-02T03:04:05')",
  clock: "localtime('03:04:05')",
  span: "duration('P1Y2M3DT4S')",
  place: "point({latitude: 1.123456789, longitude: 2})",
};

/** A property of each type, in Cypher. */
const values = {
  FalkorDB: { ...common, second: "vecf32([0.1, 0.2])", nested: "[[1, 2.0], [1.0 / 3, 'x']]", far: "1.0 / 0" },
  Neo4j: {
    ...common,
    zoned: "datetime('2020-10-25T02:30:00.123456789+01:00[Europe/Berlin]')",
    offset: "time('03:04:05+02:00')",
    days: "[date('2020-01-01')]",
    nul: "'a\\u0000b'",
  },
};

describe.each(PRODUCTS)("%s", (product) => {
  let owner: Owner;
  let service: Awaited<ReturnType<typeof startService>>;
  beforeAll(async () => {
    owner = await openOwner(product, inject("graphUrls")[product]);
    service = await startService({ env: { GRAPH_URL: owner.url }, limits: { batchChanges: 3 } });
  });
  afterAll(() => Promise.all([service.stop(), owner.stop()]));

  /** Ids are short here, and have the project in front in the graph. */
  async function given(edges, episodes = {}) {
    const project = newProject();
    const id = (short) => `${project}/${short}`;
    await owner.insert(
      project,
      edges.map((edge) => ({ ...edge, id: id(edge.id), provenance: (edge.provenance ?? []).map(id) })),
    );
    const lists = Object.entries<string[]>(episodes).map(([name, list]) => [id(name), list.map(id)]);
    await owner.insertEpisodes(project, Object.fromEntries(lists));
    const short = (text) => text.replaceAll(`${project}/`, "");
    const listsOf = async (pattern, key) =>
      JSON.parse(
        short(JSON.stringify(Object.fromEntries(await owner.read(project, `MATCH ${pattern}`, `e.uuid, e.${key}`)))),
      );
    return {
      project,
      id,
      before: await owner.dump(project),
      edges: () => listsOf("()-[e:RELATES_TO {group_id: $project}]->()", "episodes"),
      episodes: () => listsOf("(e:Episodic {group_id: $project})", "entity_edges"),
      fates: async (run) =>
        Object.fromEntries((await service.changes(run)).map((c) => [short(c.edge_id), c.skip_reason ?? c.state])),
    };
  }

  test("undo restores a property of every type", async () => {
    const { project, id } = await given([{ id: "old", t_invalid: -90, embedding: [0.1, 1e-30, -3] }]);
    const edge = "MATCH ()-[e:RELATES_TO {uuid: $id}]->()";
    const pairs = Object.entries(values[product]).map(([name, value]) => [`e.\`${name}\``, value]);
    const assign = pairs.map(([name, value]) => `${name} = ${value.replace("$project", "$' + 'project")}`);
    await owner.write(project, `${edge} SET ${assign.join()} RETURN count(*)`, { id: id("old") });
    const before = await owner.dump(project);

    const run = await service.compact({ project });
    expect(await owner.liveFacts(project)).toEqual({});
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(before);
    const [equal] = await owner.read(project, edge, assign.join(), { id: id("old") });
    expect(equal).toEqual(pairs.map(() => true));
  });

  test("a survivor's episodes begin with the oldest that stated its words, and episodes name it", async () => {
    const embedding = [1, 0];
    const { project, before, edges, episodes } = await given(
      [
        { id: "reworded", fact: "Acme employs Ada.", embedding, provenance: ["p1"] },
        { id: "copy", embedding, provenance: ["p2", "p5"] },
        { id: "ended", fact: "Ada is an intern.", t_invalid: -90, provenance: ["p1"] },
        { id: "kept", embedding, provenance: ["p4", "p6", "p3"] },
      ],
      {
        ...{ p1: ["ended", "reworded"], p2: ["copy", "ended", "copy"], p3: ["kept"] },
        ...{ p4: ["kept"], p5: ["copy", "kept"], p6: ["kept"] },
      },
    );
    service.claude.judge = () => "duplicate";
    const run = await service.compact({ project, tier: 2 });
    expect(await edges()).toEqual({ kept: ["p2", "p1", "p3", "p4", "p5", "p6"] });
    expect(Object.values(await episodes())).toEqual(Array(6).fill(["kept"]));
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(before);
  });

  test("a fact that no episode stated takes none from a rewording, whose removal would then remove it", async () => {
    const { project, before, edges, episodes } = await given(
      [{ id: "reworded", fact: "Acme employs Ada.", provenance: ["p1"] }, { id: "kept" }],
      { p1: ["reworded"] },
    );
    service.claude.judge = () => "duplicate";
    const run = await service.compact({ project, tier: 2, scope: "same_nodes", similarity_threshold: null });
    expect([await edges(), await episodes()]).toEqual([{ kept: [] }, { p1: ["kept"] }]);
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(before);
  });

  test.for(["a", "b", "c", "d"])("undoing the merge of %s alone leaves what the others gave", async (first) => {
    const { project, id, before, edges, episodes } = await given(
      [
        { id: "a", provenance: ["p1", "p3"], t_valid: "2020-01-01T00:00:00Z", embedding: [1, 0] },
        { id: "b", provenance: ["p2", "p3"], t_valid: "2021-01-01T00:00:00Z", embedding: [0, 1] },
        { id: "c", provenance: ["p3"], t_valid: "2019-01-01T00:00:00Z" },
        { id: "d", provenance: ["p4"] },
        { id: "kept", provenance: ["p5", "p4"], t_valid: "2022-01-01T00:00:00Z" },
      ],
      { p1: ["a"], p2: ["b"], p3: ["a", "b", "c"], p4: ["d", "kept"], p5: ["kept"] },
    );
    const run = await service.compact({ project });
    await service.undo(run, { edge_ids: [id(first)] });
    const [live, named] = [await edges(), await episodes()];
    const lost = { a: "p1", b: "p2" }[first];
    expect(live.kept).toEqual(["p1", "p2", "p3", "p4", "p5"].filter((episode) => episode !== lost));
    for (const [episode, list] of Object.entries<string[]>(named)) {
      expect(list.toSorted()).toEqual(
        Object.keys(live)
          .filter((edge) => live[edge].includes(episode))
          .sort(),
      );
    }
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(before);
  });

  test("undoing one merge does not bring back an episode that Graphiti has since taken from the survivor", async () => {
    const { project, id, edges } = await given(
      ["a", "b", "c", "kept"].map((name) => ({ id: name, provenance: [`from-${name}`] })),
      { "from-a": ["a"], "from-b": ["b"], "from-c": ["c"], "from-kept": ["kept"] },
    );
    const run = await service.compact({ project });
    await owner.edit(project, id("kept"), { provenance: ["from-b", "from-kept"].map(id) });
    await service.undo(run, { edge_ids: [id("b")] });
    expect(await edges()).toEqual({ b: ["from-b"], kept: ["from-kept"] });
  });

  test("a custom property must agree, also where one edge lacks it", async () => {
    const { project, edges } = await given([
      { id: "lower", attributes: { salary: 50 } },
      { id: "silent", attributes: { reference_time: "2025-01-01" } },
      { id: "same", attributes: { salary: 60 } },
      { id: "newest", attributes: { salary: 60 } },
      { id: "fuller", fact: "Other.", attributes: { title: "chief" } },
      { id: "barer", fact: "Other." },
    ]);
    const run = await service.compact({ project });
    expect(Object.keys(await edges()).sort()).toEqual(["barer", "fuller", "lower", "newest", "silent"]);
    expect(run.details.kept_by_field).toEqual({ salary: 2, title: 1 });
    service.claude.judge = () => "duplicate";
    await service.compact({ project, tier: 2, scope: "same_nodes", similarity_threshold: null });
    // "silent" and "barer" both lack properties, so they alone can merge.
    expect(Object.keys(await edges()).sort()).toEqual(["barer", "fuller", "lower", "newest"]);
  });

  test("edges stay apart between namesakes, and where an end cannot be read", async () => {
    const { project, before } = await given([
      { id: "one", embedding: [1, 0] },
      { id: "namesake", source: "ada#2", embedding: [1, 0] },
      { id: "vague", embedding: [1, 0], attributes: { invalid_at: "last spring" } },
    ]);
    service.claude.judge = () => "duplicate";
    expect(await service.compact({ project, tier: 2 })).toMatchObject({ status: "succeeded" });
    expect(await owner.dump(project)).toEqual(before);
  });

  test("long facts are read some megabytes at a time", async () => {
    const { project } = await given([{ id: "short" }]);
    // Each pair of entities has a fact of 60 kB and its copy, which makes 36 MB.
    await owner.write(
      project,
      `UNWIND range(1, 300) AS n WITH $project + toString(n) AS id
      CREATE (a:Entity {uuid: id + 'a', group_id: $project}), (b:Entity {uuid: id + 'b', group_id: $project})
      WITH id, a, b UNWIND ['old', 'new'] AS age
      CREATE (a)-[:RELATES_TO {uuid: id + age, group_id: $project, name: 'SAYS', fact: $fact, invalid_at: '2020-01-01'}]->(b)
      RETURN count(*)`,
      { fact: "word ".repeat(12_000) },
    );
    const read = vi.spyOn(Object.getPrototypeOf(owner.graphOf("")), "read");
    onTestFinished(() => read.mockRestore());
    const merging = await service.compact({ project, dry_run: true, keep_history: true });
    const erasing = await service.compact({ project, dry_run: true, stale_after_days: 1 });
    expect([merging.counts.exact_deduped, erasing.counts.stale_gc]).toEqual([300, 600]);
    const sizes = read.mock.settledResults.map(({ value }) => pack(value).length);
    expect(Math.max(...sizes)).toBeGreaterThan(1e6);
    expect(Math.max(...sizes)).toBeLessThan(17e6);
  });

  test("a uuid that repeats is never changed, nor an edge restored whose entity is gone", async () => {
    const { project, id, fates } = await given([
      ...[{ id: "twin" }, { id: "twin" }, { id: "late", t_invalid: -90 }],
      { id: "orphan", target: "gone", t_invalid: -90 },
    ]);
    const plan = await service.compact({ project, dry_run: true });
    expect(plan.warnings).toHaveProperty("id_not_unique");
    await owner.insert(project, [{ id: id("late"), target: "other" }]);
    const run = await service.apply(plan);
    expect(await fates(run)).toEqual({ late: "constraint", orphan: "applied" });
    await owner.write(project, "MATCH (n:Entity {uuid: $id}) DELETE n RETURN count(*)", { id: id("gone") });
    expect(await fates(await service.undo(run))).toEqual({ orphan: "constraint" });
  });

  test("an edge stays if it could not come back, since two entities share a uuid", async () => {
    const { project, id, before } = await given([{ id: "stale", t_invalid: -90 }]);
    await owner.write(project, "CREATE (:Entity {uuid: $id}) RETURN count(*)", { id: id("ada") });
    expect(await service.compact({ project })).toMatchObject({ status: "succeeded", counts: { stale_gc: 0 } });
    expect(await owner.dump(project)).toEqual(before);
  });

  async function givenSuperseded() {
    const graph = await given([
      { id: "was", t_valid: "2020-01-01T00:00:00Z" },
      { id: "is", target: "initech", t_valid: "2024-05-01T12:00:00.5Z" },
    ]);
    const api = await startTestApi(service.env);
    await api.client
      .decide(graph.project, { keep_id: graph.id("is"), drop_id: graph.id("was"), verdict: "supersedes" })
      .finally(api.stop);
    return graph;
  }

  test("an edge that is superseded ends as Graphiti ends one, until that is undone", async () => {
    const { project, id, before } = await givenSuperseded();
    const run = await service.compact({ project, keep_history: true });
    const both = "MATCH ()-[e:RELATES_TO {uuid: $was}]->() WITH e MATCH ()-[next:RELATES_TO {uuid: $is}]->()";
    const ids = { was: id("was"), is: id("is") };
    expect(await owner.read(project, both, "e.invalid_at = next.valid_at, e.expired_at > e.invalid_at", ids)).toEqual([
      [true, true],
    ]);
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(before);
  });

  test.for([
    ["moved", "2023-01-01T00:00:00Z"],
    ["removed", null],
  ])("undo leaves an edge whose end Graphiti has since %s", async ([, t_invalid]) => {
    const { project, id } = await givenSuperseded();
    const run = await service.compact({ project, keep_history: true });
    await owner.edit(project, id("was"), { t_invalid });
    const moved = await owner.dump(project);
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(moved);
  });

  test("an edge does not end if its successor goes just before the commit", async () => {
    const { project, id } = await givenSuperseded();
    beforeNextCommit(owner, () => owner.erase(project, id("is")));
    await service.compact({ project, keep_history: true });
    const edges = "MATCH ()-[e:RELATES_TO {group_id: $project}]->()";
    expect(await owner.read(project, edges, "e.uuid, e.invalid_at")).toEqual([[id("was"), null]]);
  });

  test("undo adds no twin to an edge that is saved again just before the commit", async () => {
    const { project, id, edges } = await given([{ id: "stale", t_invalid: -90 }]);
    const run = await service.compact({ project });
    expect(await edges()).toEqual({});
    beforeNextCommit(owner, () => owner.insert(project, [{ id: id("stale"), fact: "Saved again." }]));
    await service.undo(run);
    expect(await owner.read(project, "MATCH ()-[e:RELATES_TO {group_id: $project}]->()", "e.fact")).toEqual([
      ["Saved again."],
    ]);
  });

  test.for(["is there", "was removed"])("a commit whose answer is lost is undone, if the mark %s", async (mark) => {
    const { project, before, fates } = await given([{ id: "stale", t_invalid: -90 }]);
    aroundNextCommit(owner, async (commit) => {
      await commit();
      if (mark === "was removed")
        await owner.write(project, "MATCH (c:Compactor {project: $project}) DELETE c RETURN count(*)");
      throw graphError("unavailable", "The connection broke");
    });
    const run = await service.compact({ project });
    expect([run.counts.stale_gc, await fates(run)]).toEqual([1, { stale: "applied" }]);
    await service.undo(run);
    expect(await owner.dump(project)).toEqual(before);
  });

  test("a batch is not settled by a process that is set to another graph", async () => {
    const { project } = await given([{ id: "stale", t_invalid: -90 }]);
    let outcome: unknown;
    beforeNextCommit(owner, async () => {
      outcome = await settle(
        owner.driver,
        async () => "another",
        (work) => service.context.database.transaction(work),
        project,
      ).catch(({ code }) => code);
    });
    expect([(await service.compact({ project })).counts.stale_gc, outcome]).toEqual([1, "table_mismatch"]);
  });

  test("Graphiti's default group is the project _", async () => {
    const [graph, group] = product === "Neo4j" ? ["", ""] : ["default_db", "_"];
    await owner.write(
      graph,
      `CREATE (a:Entity {uuid: $a, group_id: $group}) WITH a UNWIND $uuids AS uuid
        CREATE (a)-[:RELATES_TO {uuid: uuid, group_id: $group, fact: 'Ada likes herself.'}]->(a) RETURN count(*)`,
      { group, a: newProject(), uuids: [newProject(), newProject()] },
    );
    expect((await service.store.listProjects("all", { limit: 10_000 })).items).toContain("_");
    expect((await service.compact({ project: "_" })).counts.exact_deduped).toBe(1);
  });

  test("a group is read whole past the server's limit on rows, also where one entity has most of it", async () => {
    const { project } = await given([]);
    await owner.write(
      project,
      `CREATE (a:Entity {uuid: $project, group_id: $project}) WITH a UNWIND range(1, 6000) AS n
        CREATE (b:Entity {uuid: $project + toString(n), group_id: $project}) WITH a, b UNWIND ['x', 'y'] AS copy
        CREATE (a)-[:RELATES_TO {uuid: b.uuid + copy, group_id: $project, fact: 'Ada knows them.'}]->(b) RETURN count(*)`,
    );
    expect(await service.compact({ project, dry_run: true })).toMatchObject({
      counts: { exact_deduped: 6000 },
      details: { live_edges: 12_000 },
    });
    expect(await service.store.countEdges(project, null)).toMatchObject({ live: 12_000, without_embedding: 12_000 });
  });

  describe("the transaction", () => {
    async function prepare() {
      const edge = {
        id: "e",
        embedding: [1, 2, 3, 4, 5, 6, 7, 8],
        provenance: ["p", "q"],
        attributes: { salary: 1.5 },
      };
      const { project, id } = await given([edge], { p: ["e"] });
      const graph = owner.graphOf(project);
      const edges = await readRelationships(graph, [id("e")]);
      await loadVectors(graph, edges);
      const expected = { edges, absent: [], entities: [id("ada")], episodes: await readEpisodes(graph, [id("p")]) };
      const episodes = [{ uuid: id("p"), entity_edges: [] }];
      const fence = await raiseFence(graph, project);
      const commit = () =>
        commitIfUnchanged(graph, { project, fence }, { expected, update: [], remove: [id("e")], create: [], episodes });
      return { project, id, graph, fence, commit };
    }

    // FalkorDB leaves a vector as it is if the new one begins alike.
    const setVector = (floats) => () =>
      `SET e.fact_embedding = null WITH e, {floats: ${floats}} AS x ${owner.graphOf("").dialect.setVector("fact_embedding")}`;
    test.for([
      ["the fact", () => "SET e.fact = 'Ada works at Acme'"],
      ["a float's last digit", () => "SET e.salary = 1.5000000000000002"],
      ["a list's order", () => "SET e.episodes = [e.episodes[1], e.episodes[0]]"],
      ["a list's last item", () => "SET e.episodes = [e.episodes[0], 'r']"],
      ["a new property", () => "SET e.title = 'chief'"],
      ["a lost property", () => "SET e.salary = null"],
      ["a vector's last number", setVector("[1.0, 2, 3, 4, 5, 6, 7, 8.5]")],
      ["a vector's length", setVector("[1.0, 2]")],
      ["an end", () => "SET b.uuid = b.uuid + '2'"],
      [
        "an episode",
        () => "WITH e MATCH (p:Episodic {group_id: $project}) SET p.entity_edges = p.entity_edges + ['x']",
      ],
    ])("changes nothing after a change to %s", async ([, change]) => {
      const { project, id, graph, fence, commit } = await prepare();
      await owner.write(project, `MATCH (a)-[e:RELATES_TO {uuid: $id}]->(b) ${change()} RETURN count(*)`, {
        id: id("e"),
      });
      const before = await owner.dump(project);
      expect([await commit(), await closeFence(graph, project, fence)]).toEqual([false, false]);
      expect(await owner.dump(project)).toEqual(before);
    });

    test("commits once, and never after its fence was closed", async () => {
      const [late, timely] = [await prepare(), await prepare()];
      expect([await closeFence(late.graph, late.project, late.fence), await late.commit()]).toEqual([false, false]);
      expect(Object.keys(await owner.liveFacts(late.project))).toHaveLength(1);
      expect([await timely.commit(), await timely.commit()]).toEqual([true, false]);
      expect(await closeFence(timely.graph, timely.project, timely.fence)).toBe(true);
    });

    test.runIf(product === "Neo4j")("sees a write that commits while it waits for the lock", async () => {
      const { project, id, graph, commit } = await prepare();
      const session = graph.session();
      const writer = session.beginTransaction();
      const save = "MATCH (a)-[e:RELATES_TO {uuid: $id}]->() SET a.uuid = a.uuid, e.fact = 'new'";
      await writer.run(save, { id: id("e") });
      const committed = commit();
      const blocked = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)";
      await expect.poll(async () => (await graph.write(blocked, {}))[0]).toBeGreaterThan(0);
      await writer.commit().finally(() => session.close());
      expect(await committed).toBe(false);
      expect(await owner.liveFacts(project)).toEqual({ [id("e")]: "new" });
    });
  });
});
