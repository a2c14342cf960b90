import { createHash } from "node:crypto";
import { type Database, GRAPH_FINGERPRINT, type Ledger, type Run, type Tx } from "@compactor/ledger";
import type { Edge } from "@compactor/rules";
import { Failure } from "@compactor/runtime";
import { type EdgeStore, type RunEdges, recheckerOf, type StoreSource } from "@compactor/store";
import { applyBatch, readEpisodesByEdge } from "./batches/apply.ts";
import { type RunContext, settle } from "./batches/intent.ts";
import { undoBatch } from "./batches/undo.ts";
import { countAll, countEdges, findEdge, listEdges, listProjects } from "./browse.ts";
import type { Driver } from "./drivers/driver.ts";
import { isFault } from "./drivers/faults.ts";
import { openDriver } from "./drivers/open.ts";
import { type Group, hasAny, locate } from "./group.ts";
import { keepingAlive } from "./ledger.ts";
import { readMarks } from "./marks.ts";
import { entitiesOf } from "./nodes/index.ts";
import { linkOf, readEdgesAt } from "./nodes/read.ts";
import {
  mergeableTest,
  planCopies,
  planErasures,
  readCopiesOf,
  readEdges,
  readLookalikes,
  readTimeline,
} from "./plan.ts";
import { type GraphAddress, parseGraphUrl } from "./url.ts";
import { countTraits, readSameNodeGroups, readTextsToEmbed, sampleDimensions, streamVectors } from "./vectors.ts";

function once<Result>(make: () => Promise<Result>): () => Promise<Result> {
  let made: Promise<Result> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** Not the host, which an API and its workers may know under different names. */
function fingerprintOf({ product, path }: GraphAddress): string {
  const name = path ?? (product === "Neo4j" ? "neo4j" : "");
  return GRAPH_FINGERPRINT + createHash("sha256").update(`${product} ${name}`).digest("base64url").slice(0, 22);
}

/** A Graphiti graph. */
export function graphStore(url: string): StoreSource {
  const address = parseGraphUrl(url);
  const fingerprint = fingerprintOf(address);
  let opened: Promise<Driver> | undefined;
  const connect = (): Promise<Driver> => {
    opened ??= openDriver(address);
    return opened;
  };
  async function check(): Promise<void> {
    await (await connect()).graphNames().catch((error: unknown) => {
      throw isFault(error, "denied", "missing") ? new Failure("invalid_setting", `${error.message}.`) : error;
    });
  }
  return {
    check,
    open: (database) => check().then(async () => storeOn(database, await connect(), address, fingerprint)),
    async settleBatch(database, project) {
      await settle({ driver: await connect(), fingerprint }, (work) => database.transaction(work), project);
    },
    async close() {
      const closing = opened;
      opened = undefined;
      await (await closing)?.close();
    },
  };
}

function storeOn(database: Database, driver: Driver, address: GraphAddress, fingerprint: string): EdgeStore {
  const group = (project: string): Promise<Group> => locate(driver, project);
  const contextOf = (run: Run, ledger: Ledger): (() => Promise<RunContext>) =>
    once(async () => ({ driver, fingerprint, group: await group(run.project), run, ledger }));
  return {
    name: `the graph in ${address.product}`,
    fingerprint,
    keepsHistory: true,
    // When the episode happened that stated the fact, which differs from copy to copy.
    fieldChoice: { ignore_fields: ["reference_time"] },
    listProjects: (among, paging) => listProjects(driver, among, paging),
    listEdges: async ({ project, search }, paging) => listEdges(await group(project), paging, search),
    findEdge: async (project, id) => findEdge(database, fingerprint, await group(project), id),
    readEdges: async (project, ids) => readEdges(await group(project), ids),
    readMarks: async (project, ...wanted) => readMarks(await group(project), ...wanted),
    countEdges: async (project, staleBefore) => countEdges(await group(project), staleBefore),
    async countEdgesIfFew(projects, staleBefore, atMost) {
      const [graphs, counts] = [await driver.graphNames(), []] as [
        string[],
        Awaited<ReturnType<EdgeStore["countEdgesIfFew"]>>,
      ];
      for (const project of projects) {
        const found = await locate(driver, project, graphs);
        counts.push((await countAll(found, atMost + 1)) > atMost ? null : await countEdges(found, staleBefore));
      }
      return counts;
    },
    nodes: {
      async readLinksOf(project, entities, onLink) {
        for (const edge of await readEdgesAt(await group(project), entities)) onLink(linkOf(edge));
      },
      forRun: (run, ledger) => entitiesOf(contextOf(run, ledger)),
    },
    forRun: (run, ledger) => edgesOf(contextOf(run, ledger), run),
  };
}

function edgesOf(context: () => Promise<RunContext>, run: Run): RunEdges {
  const within = <Result>(tx: Tx, work: (group: Group) => Promise<Result>): Promise<Result> =>
    keepingAlive(tx, async () => work((await context()).group));
  const mergeable = async (tx: Tx, edges: Edge[]): Promise<Edge[]> =>
    edges.length === 0 ? [] : edges.filter(await mergeableTest(tx, run));
  const timeline = once(async () => readTimeline((await context()).group));
  const applying = once(async () => ({
    recheck: recheckerOf(run),
    mentions: await readEpisodesByEdge(await context()),
  }));
  return {
    sameNodesOnly: true,
    canRedate: true,
    // A batch locks nothing while it reads.
    heldShare: 1 / 3,
    hasLiveEdges: async () => hasAny((await context()).group),
    readEdges: (tx, ids) => within(tx, (group) => readEdges(group, ids)),
    readMergeable: (tx, ids) => within(tx, async (group) => mergeable(tx, await readEdges(group, ids))),
    readCopiesOf: (tx, ids) => within(tx, async (group) => mergeable(tx, await readCopiesOf(group, ids))),
    planCopies: (tx, place) => within(tx, (group) => planCopies(tx, group, run, place, timeline)),
    readTimeline: (tx) => within(tx, timeline),
    countTraits: async (onTraits) => countTraits(await context(), onTraits),
    readLookalikes: (tx) => within(tx, (group) => readLookalikes(tx, group, run)),
    planErasures: (tx) => within(tx, (group) => planErasures(tx, group, run)),
    readSameNodeGroups: async () => readSameNodeGroups(await context()),
    readTextsToEmbed: async (model) => readTextsToEmbed(await context(), model),
    sampleDimensions: async () => sampleDimensions((await context()).group),
    streamVectors: async (...wanted) => streamVectors(await context(), ...wanted),
    applyBatch: async (range, lastTry) => applyBatch(await context(), await applying(), range, lastTry),
    undoBatch: async (range, lastTry) => undoBatch(await context(), range, lastTry),
  };
}
