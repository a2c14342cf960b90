import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { pack } from "../../packages/store-graph/src/values.ts";
import { installGates } from "../crashes/gates.ts";
import { edge, FULL, firm, firmNames, knowing } from "../nodes/memory.ts";
import { startTestApi, type TestApi } from "../support/api.ts";
import { startWorkerProcess } from "../support/processes.ts";
import { newProject, startService } from "../support/service.ts";
import { beforeNextCommit } from "./commits.ts";
import { startGraphiti } from "./graphiti.ts";
import { type Owner, openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

describe.each(PRODUCTS)("%s", (product) => {
  let owner: Owner;
  let service: Awaited<ReturnType<typeof startService>>;
  let api: TestApi;
  beforeAll(async () => {
    owner = await openOwner(product, inject("graphUrls")[product]);
    service = await startService({ env: { GRAPH_URL: owner.url } });
    service.claude.judgeNodes = knowing([...firmNames, "Big Blue"]);
    api = await startTestApi(service.env);
  });
  afterAll(() => Promise.all([api.stop(), service.stop(), owner.stop()]));

  /** Ids are short here, and have the project in front in the graph. */
  async function given(edges) {
    const [project, { client }] = [newProject(), api];
    const id = (short) => `${project}/${short}`;
    const read = async (query, columns) =>
      JSON.parse(JSON.stringify(await owner.read(project, query, columns)).replaceAll(`${project}/`, ""));
    const add = (more) =>
      owner.insert(
        project,
        more.map((one) => ({
          ...one,
          id: id(one.id),
          embedding: [0.1, 1 / 3],
          attributes: { source_node_uuid: id(one.source), target_uuid: id(one.target), weight: 0.1 + 0.2 },
        })),
      );
    const ended = async (started) => {
      const run = await client.wait(await started);
      expect(run).toMatchObject({ status: "succeeded", error: null });
      return run;
    };
    const on = (name, clauses) =>
      owner.write(project, `MATCH (e:Entity {uuid: $uuid}) ${clauses} RETURN count(*)`, { uuid: id(name) });
    await add(edges);
    return {
      ...{ project, id, add, on },
      merge: (input = {}) => ended(client.startNodes({ project, ...input })),
      apply: (plan, input = {}) => ended(client.startApply(plan.id, input)),
      undo: (run, input = {}) => ended(client.startUndo(run.id, input)),
      name(name, vector) {
        const { setVector, floats } = owner.graphOf(project).dialect;
        const clauses = `MATCH (e:Entity {uuid: $uuid}) WITH e, $x AS x ${setVector("name_embedding", "Node")} RETURN count(*)`;
        return owner.write(project, clauses, { uuid: id(name), x: { floats: floats(Float32Array.from(vector)) } });
      },
      point: (label, type, name) =>
        on(
          name,
          `CREATE (:${label} {group_id: $project})-[:${type} {uuid: $uuid + ' ${type}', group_id: $project}]->(e)`,
        ),
      entity: async (name) =>
        (await read(`MATCH (e:Entity {uuid: $project + '/${name}'})`, "labels(e), e{.*, name_embedding: 'any'}"))[0],
      ends: async (type = "RELATES_TO") =>
        Object.fromEntries(
          await read(
            `MATCH (a)-[e:${type} {group_id: $project}]->(b)`,
            "e.uuid, coalesce(a.name, '') + ' → ' + b.name",
          ),
        ),
      fates: async (run) =>
        Object.fromEntries(
          (await client.changes(run.id).all()).map(({ node, stage, state, reason }) => [
            node.name,
            state === "skipped" ? reason : `${stage} ${state}`,
          ]),
        ),
      /** Every entity and relationship, with each property's type. */
      async dump() {
        const rows = [
          ...(await owner.read(project, "MATCH (e:Entity {group_id: $project})", "properties(e), labels(e)")),
          ...(await owner.read(
            project,
            "MATCH (a)-[e {group_id: $project}]->(b)",
            "properties(e), [type(e), a.uuid, 'to ' + b.uuid]",
          )),
        ];
        return rows.map(([map, list]) => pack([Object.entries(map).sort(), (list as string[]).toSorted()])).sort();
      },
    };
  }

  test("an entity gives all it has, a later run removes it, and both are undone exactly", async () => {
    const graph = await given(firm);
    await graph.on(FULL, "SET e.summary = 'Based in Armonk.', e.labels = ['Entity'], e.ticker = ''");
    await graph.on(
      "IBM",
      "SET e:Company, e.summary = 'Makes mainframes.', e.founded = 1911, e.ticker = 'IBM', e.share = 0.1 + 0.2",
    );
    await graph.name("IBM", [0.1, -3]);
    await graph.point("Episodic", "MENTIONS", "IBM");
    await graph.point("Community", "HAS_MEMBER", "I.B.M.");
    const before = await graph.dump();

    const run = await graph.merge();
    expect(await graph.fates(run)).toEqual({ IBM: "node applied", "I.B.M.": "node applied" });
    expect(await graph.ends()).toMatchObject({ c: `${FULL} → mainframes`, d: `Ada → ${FULL}`, e: `${FULL} → ${FULL}` });
    expect([await graph.ends("MENTIONS"), await graph.ends("HAS_MEMBER")].map(Object.values)).toEqual([
      [` → ${FULL}`],
      [` → ${FULL}`],
    ]);
    const copies = "e.source_node_uuid = a.uuid AND e.target_uuid = b.uuid";
    const edges = await owner.read(graph.project, "MATCH (a)-[e:RELATES_TO {group_id: $project}]->(b)", copies);
    expect(edges.flat()).toEqual(firm.map(() => true));
    const survivor = `MATCH (e:Company {uuid: $project + '/${FULL}'})`;
    expect(
      await owner.read(graph.project, survivor, "e.summary, e.labels, e.founded, e.ticker, e.share = 0.1 + 0.2"),
    ).toEqual([["Based in Armonk.\nMakes mainframes.", ["Entity", "Company"], 1911n, "IBM", true]]);

    const later = await graph.merge();
    expect(await graph.fates(later)).toEqual({ IBM: "purge applied", "I.B.M.": "purge applied" });
    expect(await graph.entity("IBM")).toBeUndefined();
    expect(await graph.fates(await graph.undo(run))).toEqual({ IBM: "later_change", "I.B.M.": "later_change" });
    for (const one of [later, run]) await graph.undo(one);
    expect(await graph.dump()).toEqual(before);
  });

  test("an edge that Graphiti saves to a dropped entity is never lost", async () => {
    const graph = await given(firm);
    const plan = await graph.merge({ dry_run: true });
    await graph.add([edge("early: IBM | bought | Red Hat")]);
    await graph.apply(plan);
    const tidying = await graph.merge({ dry_run: true });
    await graph.add([edge("late: IBM | bought | Lotus")]);
    expect(await graph.fates(await graph.apply(tidying))).toEqual({ IBM: "node_changed", "I.B.M.": "purge applied" });
    expect(await graph.ends()).toMatchObject({ early: `${FULL} → Red Hat`, late: "IBM → Lotus" });
    await graph.merge();
    expect(await graph.ends()).toMatchObject({ late: `${FULL} → Lotus` });
  });

  test("nor is one that it saves just before the entity would be removed", async () => {
    const graph = await given(firm);
    await graph.merge();
    beforeNextCommit(owner, () => graph.add([edge("late: IBM | bought | Lotus")]));
    expect(await graph.fates(await graph.merge())).toEqual({ IBM: "node_changed", "I.B.M.": "purge applied" });
    expect(await graph.ends()).toMatchObject({ late: "IBM → Lotus" });
  });

  test("a summary that is saved just before a merge is kept", async () => {
    const graph = await given(firm);
    await graph.on("IBM", "SET e.summary = 'Makes mainframes.'");
    beforeNextCommit(owner, () => graph.on(FULL, "SET e.summary = 'Based in Armonk.'"));
    await graph.merge();
    expect((await graph.entity(FULL))[1].summary).toBe("Based in Armonk.\nMakes mainframes.");
  });

  test("a mention that is moved just before a merge stays where it was put", async () => {
    const graph = await given(firm);
    await graph.point("Episodic", "MENTIONS", "IBM");
    const move = `MATCH (p)-[m:MENTIONS {group_id: $project}]->()
      CREATE (p)-[:MENTIONS {uuid: m.uuid, group_id: $project}]->(e) DELETE m`;
    beforeNextCommit(owner, () => graph.on("Ada", move));
    await graph.merge();
    expect(Object.values(await graph.ends("MENTIONS"))).toEqual([" → Ada"]);
  });

  test("attributes in conflict wait for a person, be they there at the plan or only at the apply", async () => {
    const graph = await given(firm);
    await graph.on(FULL, "SET e.founded = 1911");
    await graph.on("IBM", "SET e.founded = 1924");
    const plan = await graph.merge({ dry_run: true });
    await graph.on("I.B.M.", "SET e.founded = '1911'");
    expect(await graph.fates(await graph.apply(plan))).toEqual({ "I.B.M.": "attributes_conflict" });
    const [review, ...others] = await api.client.reviews(graph.project).all();
    expect([review, others]).toMatchObject([
      { reason: "conflict", node: { name: "IBM" }, explanation: expect.stringContaining("founded") },
      [],
    ]);

    await api.client.decide(graph.project, {
      subject: "nodes",
      keep_id: review.keep_id,
      drop_id: review.drop_id,
      verdict: "same",
    });
    expect(await graph.fates(await graph.merge())).toEqual({ IBM: "node applied" });
    expect(await owner.read(graph.project, `MATCH (e:Entity {uuid: $project + '/${FULL}'})`, "e.founded")).toEqual([
      [1911n],
    ]);
    // The emptied entity is the last to hold its value, so no run removes it.
    expect(await graph.fates(await graph.merge())).toEqual({});
    expect(await owner.read(graph.project, "MATCH (e:Entity {uuid: $project + '/IBM'})", "e.founded")).toEqual([
      [1924n],
    ]);
  });

  test("an emptied entity that gains a value of its own after the plan is not removed", async () => {
    const graph = await given(firm);
    for (const name of [FULL, "IBM"]) await graph.on(name, "SET e.founded = 1911");
    await graph.merge();
    const plan = await graph.merge({ dry_run: true });
    await graph.on("IBM", "SET e.founded = 1924");
    expect(await graph.fates(await graph.apply(plan))).toEqual({ IBM: "survivor_changed", "I.B.M.": "purge applied" });
  });

  test.for([
    ["IBM", "I.B.M.", "is still there"],
    ["I.B.M.", "IBM", "is still there"],
    ["IBM", "I.B.M.", "was purged"],
    ["I.B.M.", "IBM", "was purged"],
  ])("undoing %s alone leaves what %s, which %s, had too", async ([undone, staying, fate]) => {
    const graph = await given(firm);
    await owner.insertEpisodes(graph.project, { [graph.id("episode")]: [] });
    for (const name of [undone, staying]) {
      await graph.on(name, "SET e:Company, e.summary = 'Makes mainframes.', e.founded = 1911");
      await graph.on(
        name,
        "MATCH (p:Episodic {group_id: $project}) CREATE (p)-[:MENTIONS {uuid: $uuid + ' m', group_id: $project}]->(e)",
      );
    }
    await graph.on(undone, "SET e.ticker = 'IBM'");
    const before = await graph.dump();
    const run = await graph.merge();
    expect(Object.values(await graph.ends("MENTIONS"))).toEqual([` → ${FULL}`]);
    const exclude_edge_ids = [graph.id(undone)];
    const purge =
      fate === "was purged" && (await graph.apply(await graph.merge({ dry_run: true }), { exclude_edge_ids }));

    await graph.undo(run, { edge_ids: [graph.id(undone)] });
    const survivor = `MATCH (e:Company {uuid: $project + '/${FULL}'})`;
    expect(await owner.read(graph.project, survivor, "e.summary, e.founded, e.ticker")).toEqual([
      ["Makes mainframes.", 1911n, null],
    ]);
    expect(await graph.ends("MENTIONS")).toEqual({ [`${undone} m`]: ` → ${undone}`, [`${staying} m`]: ` → ${FULL}` });
    if (purge) await graph.undo(purge);
    await graph.undo(run);
    expect(await graph.dump()).toEqual(before);
  });

  test("a merge whose image 0.1.0 stored is undone", async () => {
    const graph = await given(firm);
    await graph.on("IBM", "SET e.ticker = 'IBM'");
    await graph.point("Episodic", "MENTIONS", "IBM");
    const before = await graph.dump();
    const run = await graph.merge();
    const pointer = { map: { type: "MENTIONS", uuid: `${graph.id("IBM")} MENTIONS`, entity: graph.id("IBM") } };
    const gift = { map: { labels: [], attributes: { map: { ticker: "IBM" } }, blanks: { map: { ticker: null } } } };
    const image = JSON.stringify({ map: { pointers: [pointer], gift } });
    await service.sql`update compactor.changes set move = move || jsonb_build_object('image', ${image}::text)
      where edge_id = ${graph.id("IBM")}`;
    await graph.undo(run);
    expect(await graph.dump()).toEqual(before);
  });

  test("names that only their vectors join are found, and one undo leaves what another merge gave", async () => {
    const graph = await given([...firm, edge("g: Big Blue | plays | chess")]);
    await Promise.all([graph.name(FULL, [1, 0]), graph.name("Big Blue", [1, 0.1]), graph.name("Ada", [0, 1])]);
    await graph.on("IBM", "SET e.summary = 'Makes mainframes.'");
    await graph.on("Big Blue", "SET e.summary = 'Plays chess.'");
    const before = await graph.dump();
    const run = await graph.merge();
    expect(await graph.ends()).toMatchObject({ g: `${FULL} → chess` });
    await graph.undo(run, { edge_ids: [graph.id("IBM")] });
    expect((await graph.entity(FULL))[1].summary).toBe("Plays chess.");
    await graph.undo(run);
    expect(await graph.dump()).toEqual(before);
  });

  test("a label that is not plain is never written into a statement", async () => {
    const graph = await given(firm);
    await graph.on("IBM", "SET e:`x}) DELETE e //`");
    expect(await graph.fates(await graph.merge())).toEqual({ IBM: "constraint", "I.B.M.": "node applied" });
    expect(await graph.ends()).toMatchObject({ d: "Ada → IBM" });
  });

  test("the real Graphiti's search finds both names' facts on one entity, and undo gives it its graph back", async () => {
    const [graphiti, project] = [startGraphiti(owner.url, "0.31"), newProject().replaceAll("-", "")];
    onTestFinished(graphiti.stop);
    const call = (method, ...rest) => graphiti.call(method, project, ...rest);
    const facts = { [FULL]: "The firm is based in Armonk.", IBM: "The firm makes mainframes." };
    for (const [from, fact] of Object.entries(facts)) {
      await call("add", { from, to: fact.split(/\W/).at(-2), name: "HAS", fact, at: "2020-01-01T00:00:00Z" });
    }
    const found = async () => Object.fromEntries(await call("search_sources", "The firm"));
    const before = await call("dump");
    expect(await found()).toEqual({ [facts[FULL]]: FULL, [facts.IBM]: "IBM" });

    const runs = [await api.client.mergeNodes({ project }), await api.client.mergeNodes({ project })];
    expect(runs).toMatchObject([{ details: { nodes_merged: 1 } }, { details: { purged: 1 } }]);
    expect(await found()).toEqual({ [facts[FULL]]: FULL, [facts.IBM]: FULL });
    for (const { id } of runs.reverse()) await api.client.wait(await api.client.startUndo(id));
    expect(await call("dump")).toEqual(before);
  });

  test.for([
    ["Episodic", "MENTIONS"],
    ["Community", "HAS_MEMBER"],
  ])("one %s node that points at both entities points at the survivor once", async ([label, type]) => {
    const graph = await given(firm);
    const holder = `(p:${label} {uuid: $project + '/holder', group_id: $project})`;
    for (const name of [FULL, "IBM"]) {
      await graph.on(name, `MERGE ${holder} CREATE (p)-[:${type} {uuid: $uuid + ' pointer', group_id: $project}]->(e)`);
    }
    const before = await graph.dump();
    const run = await graph.merge();
    expect(Object.values(await graph.ends(type))).toEqual([` → ${FULL}`]);
    await graph.undo(run);
    expect(await graph.dump()).toEqual(before);
  });

  test("the real Graphiti removes a survivor with the one episode that named both entities", async () => {
    const graphiti = startGraphiti(owner.url, "0.31");
    onTestFinished(graphiti.stop);
    const project = newProject().replaceAll("-", "");
    const call = (method, ...rest) => graphiti.call(method, project, ...rest);
    const episode = await call("add", {
      from: FULL,
      to: "IBM",
      name: "IS",
      fact: "It is called IBM.",
      at: "2020-01-01T00:00:00Z",
    });
    const before = await call("dump");
    const run = await api.client.mergeNodes({ project });
    expect(run.details.nodes_merged).toBe(1);
    await api.client.wait(await api.client.startUndo(run.id, { keep_apart: false }));
    expect(await call("dump")).toEqual(before);

    await api.client.mergeNodes({ project });
    await call("remove", episode);
    expect(await owner.read(project, "MATCH (e:Entity {group_id: $project})", "e.name")).toEqual([["IBM"]]);
  });

  test("a worker killed before or after the graph's transaction changes no outcome", async () => {
    await service.worker.stop();
    const [victim, closeGate] = await Promise.all([startWorkerProcess(service.env), installGates(service.sql)]);
    onTestFinished(victim.kill);
    const parked = [];
    for (const [point, fate] of [
      ["nodeIntent", "commit"],
      ["nodeOutcome", "rollBack"],
    ] as const) {
      const graph = await given(firm);
      const [before, gate] = [await graph.dump(), await closeGate(graph.project, point)];
      const started = await api.client.startNodes({ project: graph.project });
      await gate.reached();
      parked.push({ graph, before, started, open: gate[fate] });
    }
    await victim.kill();
    for (const { open } of parked) await open();
    onTestFinished((await startWorkerProcess(service.env)).kill);
    for (const { graph, before, started } of parked) {
      const run = await api.client.wait(started);
      expect(await graph.fates(run)).toEqual({ IBM: "node applied", "I.B.M.": "node applied" });
      expect(await graph.ends()).toMatchObject({ c: `${FULL} → mainframes`, d: `Ada → ${FULL}` });
      await graph.undo(run);
      expect(await graph.dump()).toEqual(before);
    }
  });
});
