// What depends on the server itself, and not on the graph that it holds.
import { graphStore } from "@compactor/store-graph";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { startProxy } from "../support/proxy.ts";
import { newProject, startService } from "../support/service.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS, startGraphServer } from "./servers.ts";

async function stoppedAtEnd(starting) {
  const started = await starting;
  onTestFinished(started.stop);
  return started;
}

const copiesIn = (project) => ["old", "new"].map((id) => ({ id: `${project}/${id}` }));

test.runIf(PRODUCTS.includes("FalkorDB"))(
  "a FalkorDB with only snapshots, killed after an undo, has the restored edges",
  async () => {
    const server = await stoppedAtEnd(startGraphServer("FalkorDB", ["--appendonly", "no", "--save", "3600 1"]));
    const owner = await stoppedAtEnd(openOwner("FalkorDB", server.url));
    const service = await stoppedAtEnd(startService({ env: { GRAPH_URL: server.url } }));
    const project = newProject();
    await owner.insert(project, copiesIn(project));
    const before = await owner.dump(project);
    const run = await service.compact({ project });
    expect(run.counts.exact_deduped).toBe(1);
    await owner.driver.send("SAVE");

    await service.undo(run);
    await server.kill();
    await server.restart();
    expect(await owner.dump(project)).toEqual(before);
  },
);

test.for(PRODUCTS)(
  "a run follows its %s server to another address, and is refused on another server",
  async (product) => {
    const url = inject("graphUrls")[product];
    const other = await stoppedAtEnd(startGraphServer(product));
    const moved = await startProxy(url);
    onTestFinished(moved.close);
    const project = newProject();
    const owner = await stoppedAtEnd(openOwner(product, url));
    const twin = await stoppedAtEnd(openOwner(product, other.url));
    for (const one of [owner, twin]) await one.insert(project, copiesIn(project));
    const before = await owner.dump(project);

    const here = await stoppedAtEnd(startService({ env: { GRAPH_URL: url } }));
    const plan = await here.compact({ project, dry_run: true });
    /** The same ledger, under another `GRAPH_URL`. */
    async function at(GRAPH_URL, act) {
      const service = await startService({ env: { GRAPH_URL, DATABASE_URL: here.env.DATABASE_URL } });
      return act(service).finally(service.stop);
    }
    await here.worker.stop();
    const mismatch = { code: "table_mismatch" };
    await expect(at(other.url, (service) => service.apply(plan))).rejects.toMatchObject(mismatch);
    const run = await at(moved.address, (service) => service.apply(plan));
    expect(run.counts.exact_deduped).toBe(1);
    await expect(at(other.url, (service) => service.undo(run))).rejects.toMatchObject(mismatch);
    expect(await twin.dump(project)).toEqual(before);

    // 0.1.0 stored only the first word of the fingerprint.
    await here.sql`update compactor.runs set edge_table = split_part(edge_table, ' ', 1)`;
    await at(url, (service) => service.undo(run));
    expect(await owner.dump(project)).toEqual(before);
  },
);

test.runIf(PRODUCTS.includes("FalkorDB"))(
  "FalkorDB's projects are listed and found with a few queries for each",
  async () => {
    const server = await stoppedAtEnd(startGraphServer("FalkorDB", ["--appendonly", "no"]));
    const owner = await stoppedAtEnd(openOwner("FalkorDB", server.url));
    const add = (graph, group) =>
      owner.driver.send(
        "GRAPH.QUERY",
        graph,
        `CREATE (:Entity {uuid: 'a', group_id: '${group}'})-[:RELATES_TO {uuid: '${group}', group_id: '${group}'}]->(:Entity {uuid: 'b'})`,
      );
    const own = Array.from({ length: 200 }, (_, place) => `user${100 + place}`);
    for (const group of own) await add(group, group);
    await add("default_db", "_");
    await add("user150", "guest");
    await owner.driver.send("GRAPH.QUERY", "empty", "RETURN 1");

    const source = graphStore(server.url);
    onTestFinished(source.close);
    const store = await source.open(undefined);
    // The clock stands still, so that a slow machine forgets nothing between two pages.
    vi.useFakeTimers({ toFake: ["Date"] });
    onTestFinished(() => void vi.useRealTimers());
    await owner.driver.send("CONFIG", "RESETSTAT");
    const calls = async (command) =>
      Number(new RegExp(`${command}:calls=(\\d+)`, "i").exec(await owner.driver.send("INFO", "commandstats"))?.[1]);
    const listed = [];
    for (let page = { items: [], next: undefined }; page.next !== null; listed.push(...page.items)) {
      page = await store.listProjects("all", { limit: 10, after: page.next });
      if (listed.length === 0) await add("zoe", "zoe");
    }
    expect(listed).toEqual(["_", "guest", ...own, "zoe"]);
    expect(await calls("graph.ro_query")).toBeLessThan(4 * listed.length);

    const lists = await calls("graph.list");
    for (const project of own) expect(await store.readEdges(project, [project])).toHaveLength(1);
    expect(await calls("graph.list")).toBeLessThanOrEqual(lists + 1);
    expect(await store.readEdges("guest", ["guest"])).toHaveLength(1);
  },
);
