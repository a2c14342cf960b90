import * as db from "@compactor/ledger";
import { afterAll, expect, test } from "vitest";
import { createMigratedDatabase } from "../../../test/support/stack.ts";
import { importEdges } from "../src/import/store.ts";
import { builtInTable, openEdgeTable } from "../src/index.ts";
import { findEdge, listEdges } from "../src/read/edges.ts";
import { countEdgesIfFew, listProjectNames } from "../src/read/projects.ts";

const database = new db.Database(await createMigratedDatabase());
afterAll(() => database.close());
const table = await database.transaction((tx) => openEdgeTable(tx, builtInTable));
const execute = (text) => database.longTransaction((tx) => tx.$client.unsafe(text));

/** Edges, and as many runs, changes, kept pairs and reviews. The ledger's rows belong to the project's first run. */
const fill = (project, size) => {
  const rows = `from generate_series(1, ${size}) n`;
  const run = `(select min(number) from compactor.runs where project = '${project}')`;
  return execute(`set local search_path = compactor;
    insert into edges (project, id, source, target) select '${project}', n, 'a', 'b' ${rows};
    insert into runs (id, project, kind, status, input, edge_table, workflow_id, finished_at)
      select gen_random_uuid(), '${project}', 'compact', 'succeeded', '{}', '${table.fingerprint}', '', now() ${rows};
    insert into changes (run, seq, stage, state, edge_id, hash) select ${run}, n, 'stale', 'planned', n, '' ${rows};
    insert into kept_pairs (run, seq, stage, reason, edge_id, hash, survivor_id)
      select ${run}, n, 'exact', 'unsure', n, '', '1' ${rows};
    insert into reviews select '${project}', n, '1', '', n, '', ${run}, n ${rows}`);
};

async function* oneUpdate() {
  yield [{ line: 1, edge: { id: "1", source: "a", target: "b", attributes: { updated_at: performance.now() } } }];
}

const page = { limit: 10 };
const reads = {
  edges: (tx) => listEdges(tx, table, { project: "small" }, page),
  "a later page of the large project's edges": (tx) =>
    listEdges(tx, table, { project: "large" }, { ...page, after: "5" }),
  "an absent edge": (tx) => findEdge(tx, table, "small", "none"),
  projects: (tx) => listProjectNames(tx, table, "all", page),
  "a key's projects": (tx) => listProjectNames(tx, table, ["none", "small"], page),
  counts: (tx) => countEdgesIfFew(tx, table, ["small", "large"], null, 50),
  runs: (tx) => db.listRuns(tx, { projects: ["small"] }, page),
  "last runs": (tx) => db.readLastRuns(tx, ["small", "large", "none"]),
  changes: (tx) => db.listChanges(tx, 1, {}, page),
  "kept pairs": (tx) => db.listKeptPairs(tx, 1, {}, page),
  reviews: (tx) => db.listQueuedReviews(tx, table.fingerprint, "small", page),
  "an import of one edge into the large project": (tx) => importEdges(tx, table, "large", oneUpdate()),
};

const rowsReadBy = (read) =>
  database.transaction(async (tx) => {
    const sofar = async () => {
      const [{ rows }] = await tx.$client`select sum(pg_stat_get_xact_tuples_returned(oid))::integer as rows
        from pg_class where relnamespace = 'compactor'::regnamespace`;
      return rows;
    };
    const before = await sofar();
    await read(tx);
    return (await sofar()) - before;
  });

test("a page reads few rows beside a large project, whether statistics are missing, stale or fresh", async () => {
  await fill("small", 20);
  expect(await rowsReadBy(reads.edges)).toBeGreaterThan(0);
  const steps = {
    missing: () => fill("large", 2000),
    fresh: () => execute("analyze"),
    stale: () => fill("larger", 8000),
  };
  for (const [statistics, step] of Object.entries(steps)) {
    await step();
    for (const [name, read] of Object.entries(reads)) {
      expect.soft(await rowsReadBy(read), `${name}, ${statistics}`).toSatisfy((rows) => rows < 200);
    }
  }
});
