import pRetry from "p-retry";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { installGates } from "../crashes/gates.ts";
import { newProject, startService } from "../support/service.ts";
import { startGraphiti, VERSIONS } from "./graphiti.ts";
import { PRODUCTS } from "./servers.ts";

const stating = (to, name, fact, year, more = {}) => ({
  ...{ from: "Ada Lovelace", to, name, fact },
  ...{ at: `${year}-01-01T00:00:00Z`, ...more },
});
const earning = (salary) =>
  stating("Acme Corporation", "EARNS", "Ada is paid by Acme.", 2022, { attributes: { salary, share: 1.0 / 3 } });

const intern = stating("Acme Corporation", "INTERNS_AT", "Ada is an intern of Acme.", 2019);
const works = stating("Acme Corporation", "WORKS_AT", "Ada works at Acme.", 2021, { ends: intern.fact });
const reworded = stating("Acme Corporation", "WORKS_AT", "At Acme works Ada.", 2021);
const lives = stating("Greater London", "LIVES_IN", "Ada lives in London.", 2020);

const setUps = PRODUCTS.flatMap((product) => Object.keys(VERSIONS).map((version) => [product, version]));

describe.concurrent.each(setUps)("%s, written by graphiti-core %s", (product, version) => {
  let graphiti: ReturnType<typeof startGraphiti>;
  let service: Awaited<ReturnType<typeof startService>>;
  let closeGate: Awaited<ReturnType<typeof installGates>>;
  beforeAll(async () => {
    const url = inject("graphUrls")[product];
    graphiti = startGraphiti(url, version);
    service = await startService({ env: { GRAPH_URL: url }, limits: { batchChanges: 1 } });
    service.claude.judge = (keep, drop) => (keep.relation === drop.relation ? "duplicate" : "distinct");
    closeGate = await installGates(service.sql);
  });
  afterAll(() => Promise.all([graphiti.stop(), service.stop()]));

  /** A new group. Graphiti's calls in it, and its episodes' edges. */
  function newGroup() {
    const project = newProject().replaceAll("-", "");
    const call = (method, ...rest) => graphiti.call(method, project, ...rest);
    return {
      project,
      call,
      /** Each reads the graph before any is saved. Returns the episodes' uuids. */
      async addAtOnce(...statements) {
        for (const stated of statements) await call("begin", stated);
        return graphiti.call("finish");
      },
      /** How often the search for a fact finds it as a current one. */
      found: async ({ fact }) => (await call("search", fact)).filter((other) => other === fact).length,
      async edgesByEpisode() {
        const named = await call("episodes");
        expect(Object.values(named).flat()).not.toContain(null);
        return named;
      },
    };
  }

  test.sequential("a run leaves a graph that Graphiti can use, and undo the very same one", async ({ expect }) => {
    const [group, neighbour] = [newGroup(), newGroup()];
    const { project, call, addAtOnce, found } = group;
    const ended = await call("add", intern);
    const rewording = await call("add", reworded);
    const [first, second] = await addAtOnce(works, works);
    await addAtOnce(earning(50), earning(60), earning(60));
    await call("add", lives);
    await neighbour.call("add", intern);
    await neighbour.addAtOnce(works, works);
    const [before, others] = [await call("dump"), await neighbour.call("dump")];
    expect([await found(works), await found(reworded), await found(earning(0)), await found(intern)]).toEqual([
      2, 1, 3, 0,
    ]);

    const run = await service.compact({ project, tier: 2 });
    expect(run.counts).toEqual({ exact_deduped: 2, stale_gc: 1, semantic_merged: 1 });
    expect([await found(works), await found(reworded), await found(earning(0)), await found(lives)]).toEqual([
      1, 0, 2, 1,
    ]);
    const named = await group.edgesByEpisode();
    const survivor = { fact: works.fact, episodes: [first, rewording, second] };
    expect([ended, rewording, first, second].map((episode) => named[episode])).toMatchObject([
      ...[[], [survivor]],
      ...[[survivor], [survivor]],
    ]);
    const salaries = Object.values(named).flatMap((edges) => edges.flatMap((edge) => edge.attributes.salary ?? []));
    expect(salaries.sort()).toEqual([50, 60, 60]);
    expect(await neighbour.call("dump")).toEqual(others);

    await service.undo(run);
    expect(await call("dump")).toEqual(before);

    await service.compact({ project, tier: 2 });
    const again = await call("add", works);
    expect((await group.edgesByEpisode())[again]).toMatchObject([{ episodes: [...survivor.episodes, again] }]);
    for (const episode of [rewording, second, again]) await call("remove", episode);
    expect(await found(works)).toBe(1);
    await call("remove", first);
    expect(await found(works)).toBe(0);
  });

  test.sequential("undo restores a rewording whose episode was removed only by force", async ({ expect }) => {
    const { project, call, found } = newGroup();
    const other = stating("Acme Corporation", "WORKS_AT", "Acme is where Ada works.", 2021);
    const removed = await call("add", reworded);
    for (const stated of [other, works]) await call("add", stated);
    const run = await service.compact({ project, tier: 2, scope: "same_nodes", similarity_threshold: null });
    expect(run.counts.semantic_merged).toBe(2);
    await call("remove", removed);

    const skipped = (await service.changes(await service.undo(run))).filter(({ state }) => state === "skipped");
    expect(skipped.map(({ skip_reason }) => skip_reason)).toEqual(["source_removed"]);
    expect([await found(reworded), await found(other), await found(works)]).toEqual([0, 1, 1]);
    await service.undo(run, { edge_ids: [skipped[0].edge_id], force: true });
    expect(await found(reworded)).toBe(1);
  });

  test.sequential("what Graphiti writes at any moment of a run is kept", async ({ expect }) => {
    const { project, call, addAtOnce, found, edgesByEpisode } = newGroup();
    const about = (thing, year = 2020, more = {}) =>
      stating("Acme Corporation", thing.toUpperCase(), `Ada ${thing} Acme in ${year}.`, year, more);
    const things = ["founded", "audits", "advises", "owns", "praises", "sues"];
    await call("add", about("knows"));
    for (const thing of things) await addAtOnce(about(thing), about(thing));
    const ending = (thing) => about(`un${thing}`, 2024, { ends: about(thing).fact });
    const written = new Map();
    // A read in Neo4j can meet an edge that is half removed. Graphiti then raises, before it has saved anything.
    const shouldRetry = ({ error }) => product === "Neo4j" && /ValidationError|EntityNotFound/.test(error.message);
    const add = async (stated) =>
      written.set(await pRetry(() => call("add", stated), { retries: 2, minTimeout: 0, shouldRetry }), stated.fact);

    // These two read before the run, and save after it.
    const slow = [about("founded"), ending("audits")];
    for (const stated of slow) await call("begin", stated);
    const gate = await closeGate(project, "graphIntent");
    const started = await service.start({ project, keep_history: true });
    await gate.reached();
    // The first batch has read its edges, and not yet written.
    for (const thing of ["advises", "owns", "sues"]) await add(about(thing));
    await add(ending("praises"));
    await gate.commit();
    let isRunning = true;
    const ended = service.ended(started).finally(() => {
      isRunning = false;
    });
    for (let turn = 0; isRunning || turn < 2; turn++) await add(turn % 2 ? about(`met${turn}`) : about("sues"));
    for (const [place, episode] of (await graphiti.call("finish")).entries()) written.set(episode, slow[place].fact);
    expect(await ended).toMatchObject({ status: "succeeded" });
    expect((await ended).counts.exact_deduped).toBeGreaterThan(0);

    // A save from an older read may have brought a copy back.
    await service.compact({ project, keep_history: true });
    const named = await edgesByEpisode();
    for (const [episode, fact] of written) {
      const stated = named[episode].filter((edge) => edge.fact === fact);
      expect(stated, fact).toHaveLength(1);
      // Where Graphiti restates a fact during its merge, it may itself overwrite the list.
      if (fact !== about("sues").fact) expect(stated[0].episodes, fact).toContain(episode);
    }
    for (const thing of ["founded", "advises", "owns", "sues"]) expect(await found(about(thing)), thing).toBe(1);
    // Graphiti ends only the copies that its search ranks among the first ten.
    for (const thing of ["audits", "praises"]) {
      const [episode] = [...written].find(([, fact]) => fact === ending(thing).fact);
      const ends = named[episode].flatMap((edge) => (edge.fact === about(thing).fact ? edge.invalid_at : []));
      expect(ends, thing).toEqual([ending(thing).at]);
    }
  });
});
