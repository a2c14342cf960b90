import type { ChangeStage } from "@compactor/contract";
import { type Database, type Ledger, type Run, searchTransaction } from "@compactor/ledger/sql";
import { type EdgeStore, type RunEdges, recheckerOf, type StoreSource } from "@compactor/store";
import { applyBatch, undoBatch } from "./batches.ts";
import { skipMergesLosingRows } from "./companions/own-rows.ts";
import { readBookkeeping } from "./edges/bookkeeping.ts";
import { readCopiesOf, readEdges, readMergeable, readSameNodeGroups } from "./edges/mergeable.ts";
import { countTraits, listVersions, readTextsToEmbed, sampleDimensions, streamVectors } from "./edges/vectors.ts";
import { importEdges } from "./import/store.ts";
import { nodesIn } from "./nodes/index.ts";
import { planCopies } from "./plan/copies.ts";
import { planErasures } from "./plan/erasures.ts";
import { readLookalikes } from "./plan/lookalikes.ts";
import { readTimeline } from "./plan/timeline.ts";
import { explainUnexported, findEdge, listEdges, searchEdges } from "./read/edges.ts";
import { readMarks } from "./read/marks.ts";
import { countEdges, countEdgesIfFew, hasLiveEdges, listProjectNames } from "./read/projects.ts";
import { scopeOf } from "./scope.ts";
import { type EdgeTable, openEdgeTable } from "./table/edge-table.ts";
import type { GivenTable } from "./table/parse.ts";
import { inWords } from "./table/problems.ts";

/** A table in the ledger's own database. */
export const postgresStore = (given: GivenTable): StoreSource => ({
  open: async (database) => storeOn(database, await database.transaction((tx) => openEdgeTable(tx, given))),
});

function storeOn(database: Database, table: EdgeTable): EdgeStore {
  const short = database.transaction.bind(database);
  const long = database.longTransaction.bind(database);
  const limits = { cannotEnd: whyNoEnds(table), lacksNodes: !table.mapped.source };
  return {
    name: table.name,
    fingerprint: table.fingerprint,
    fieldChoice: table.fieldChoice,
    softDeletes: table.mapped.deleted_at !== undefined,
    ...limits,
    listProjects: (among, paging, patient) =>
      (patient ? long : short)((tx) => listProjectNames(tx, table, among, paging)),
    listEdges: (filter, paging) =>
      filter.search
        ? searchTransaction(database, filter.search, (tx) => searchEdges(tx, table, filter, paging))
        : short((tx) => listEdges(tx, table, filter, paging)),
    explainUnexported: (filter) => long((tx) => explainUnexported(tx, table, filter)),
    findEdge: (project, id) => short((tx) => findEdge(tx, table, project, id)),
    readEdges: (project, ids) => short((tx) => readEdges(tx, table, project, ids)),
    countEdges: (project, staleBefore) => long((tx) => countEdges(tx, table, project, staleBefore)),
    countEdgesIfFew: (...wanted) => short((tx) => countEdgesIfFew(tx, table, ...wanted)),
    readMarks: (project, wanted, onMark) =>
      long((tx) => readMarks(tx, table, project, wanted, onMark), { signal: wanted.signal }),
    importEdges: table.isBuiltIn ? (...given) => long((tx) => importEdges(tx, table, ...given)) : undefined,
    nodes: nodesIn(database, table),
    forRun: (run, ledger) => ({ ...limits, ...edgesOf(table, run, ledger) }),
  };
}

function whyNoEnds({ name, lease, mapped: { t_invalid } }: EdgeTable): string | undefined {
  if (lease) return `"${lease.name}" of ${name} is a lease: if a run set it, the store itself would erase the memory.`;
  if (!t_invalid) return `${name} has no t_invalid that a run could set. Map one in EDGE_TABLE.`;
  if (t_invalid.writable) return undefined;
  return `A run may not set "${t_invalid.name}" of ${name}: it is computed, or the store itself would erase the memory.`;
}

function edgesOf(table: EdgeTable, run: Run, { write, readLong }: Ledger): RunEdges {
  const scope = scopeOf(table, run);
  const recheck = recheckerOf(run, (tx, ids) => readBookkeeping(tx, scope, ids));
  const stages: ChangeStage[] = table.mapped.deleted_at ? ["stale", "purge"] : ["stale", "purge", "exact", "semantic"];
  return {
    irreversible: table.deleteHazards.length > 0 ? { stages, because: inWords(table.deleteHazards) } : undefined,
    hasLiveEdges: () => readLong((tx) => hasLiveEdges(tx, scope.table, run.project)),
    skipLossyMerges: (tx) => skipMergesLosingRows(tx, scope),
    readEdges: (tx, ids) => readEdges(tx, scope.table, run.project, ids),
    readBookkeeping: (tx, ids) => readBookkeeping(tx, scope, ids),
    readMergeable: (tx, ids) => readMergeable(tx, scope, ids),
    readCopiesOf: (tx, ids) => readCopiesOf(tx, scope, ids),
    canRedate: table.canRedate,
    readTimeline: (tx, edges) => readTimeline(tx, scope, edges),
    countTraits: (onTraits) => readLong((tx) => countTraits(tx, scope, onTraits)),
    planCopies: (tx, place) => planCopies(tx, scope, place),
    readLookalikes: (tx) => readLookalikes(tx, scope),
    planErasures: (tx) => planErasures(tx, scope),
    readSameNodeGroups: (withEmptyNodes) => readLong((tx) => readSameNodeGroups(tx, scope, withEmptyNodes)),
    readTextsToEmbed: (model) => readLong((tx) => readTextsToEmbed(tx, scope, model)),
    sampleDimensions: (model) => readLong((tx) => sampleDimensions(tx, scope, model)),
    streamVectors: (...wanted) => readLong((tx) => streamVectors(tx, scope, ...wanted)),
    listVersions: (...wanted) => readLong((tx) => listVersions(tx, scope, ...wanted)),
    applyBatch: (range, lastTry) => write((tx) => applyBatch(tx, scope, run, range, lastTry, recheck)),
    undoBatch: (range, lastTry) => write((tx) => undoBatch(tx, scope, run, range, lastTry)),
  };
}
