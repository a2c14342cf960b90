import type { EdgeCounts } from "@compactor/contract";
import type { Database, Ledger, Run, Tx } from "@compactor/ledger";
import type { Edge } from "@compactor/rules";
import { Failure } from "@compactor/runtime";
import { type EdgeStore, type RunEdges, recheckerOf, type StoreSource } from "@compactor/store";
import { applyBatch, readEpisodesByEdge } from "./batches/apply.ts";
import { type RunContext, settle } from "./batches/intent.ts";
import { undoBatch } from "./batches/undo.ts";
import { countAll, countEdges, findEdge, listEdges, listProjects } from "./browse.ts";
import { Directory } from "./directory.ts";
import type { Driver } from "./drivers/driver.ts";
import { isFault } from "./drivers/faults.ts";
import { openDriver } from "./drivers/open.ts";
import { readFingerprint } from "./fingerprint.ts";
import { type Group, hasAny } from "./group.ts";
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
import { readRestatements } from "./restatements.ts";
import { type GraphAddress, parseGraphUrl } from "./url.ts";
import { countTraits, readSameNodeGroups, readTextsToEmbed, sampleDimensions, streamVectors } from "./vectors.ts";

function once<Result>(make: () => Promise<Result>): () => Promise<Result> {
  let made: Promise<Result> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

interface Connection {
  driver: Driver;
  directory: Directory;
}

/** A Graphiti graph. */
export function graphStore(url: string): StoreSource {
  const address = parseGraphUrl(url);
  let opened: Promise<Connection> | undefined;
  const connect = (): Promise<Connection> => {
    opened ??= openDriver(address).then((driver) => ({ driver, directory: new Directory(driver) }));
    return opened;
  };
  async function check(): Promise<void> {
    await (await connect()).driver.graphNames().catch((error: unknown) => {
      throw isFault(error, "denied", "missing") ? new Failure("invalid_setting", `${error.message}.`) : error;
    });
  }
  return {
    check,
    async open(database) {
      await check();
      const connection = await connect();
      return storeOn(database, connection, address, await readFingerprint(connection.driver, address));
    },
    async settleBatch(database, project) {
      const { driver } = await connect();
      await settle(
        driver,
        () => readFingerprint(driver, address),
        (work) => database.transaction(work),
        project,
      );
    },
    async close() {
      const closing = opened;
      opened = undefined;
      await (await closing)?.driver.close();
    },
  };
}

function storeOn(
  database: Database,
  { driver, directory }: Connection,
  address: GraphAddress,
  fingerprint: string,
): EdgeStore {
  const group = (project: string): Promise<Group> => directory.locate(project);
  const contextOf = (run: Run, ledger: Ledger): (() => Promise<RunContext>) =>
    once(async () => ({ driver, fingerprint, group: await group(run.project), run, ledger }));
  return {
    name: `the graph in ${address.product}`,
    fingerprint,
    keepsHistory: true,
    // When the episode happened that stated the fact, which differs from copy to copy.
    fieldChoice: { ignore_fields: ["reference_time"] },
    listProjects: (among, paging) => listProjects(directory, among, paging),
    listEdges: async ({ project, search }, paging) => listEdges(await group(project), paging, search),
    findEdge: async (project, id) => findEdge(database, fingerprint, await group(project), id),
    readEdges: async (project, ids) => readEdges(await group(project), ids),
    readMarks: async (project, ...wanted) => readMarks(await group(project), ...wanted),
    countEdges: async (project, staleBefore) => countEdges(await group(project), staleBefore),
    async countEdgesIfFew(projects, staleBefore, atMost) {
      const counts: (EdgeCounts | null)[] = [];
      for (const project of projects) {
        const found = await group(project);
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
    recheck: recheckerOf(run, async (_, ids) => readRestatements((await context()).group, ids)),
    mentions: await readEpisodesByEdge(await context()),
  }));
  return {
    sameNodesOnly: true,
    canRedate: true,
    // A batch locks nothing while it reads.
    heldShare: 1 / 3,
    hasLiveEdges: async () => hasAny((await context()).group),
    readEdges: (tx, ids) => within(tx, (group) => readEdges(group, ids)),
    readBookkeeping: (tx, ids) => within(tx, (group) => readRestatements(group, ids)),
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
