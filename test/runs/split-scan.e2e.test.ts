import { cacheEmbeddings } from "@compactor/ledger";
import { reconcile, requireRun } from "@compactor/runs";
import { builtInTable, openEdgeTable } from "@compactor/store-postgres";
import { afterAll, expect, test } from "vitest";
import { sampleDimensions } from "../../packages/store-postgres/src/edges/vectors.ts";
import { insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService({ env: { SCAN_THREADS: "2" }, limits: { inlineScanBytes: 0, blockBytes: 2048 } });
const { sql, context } = service;
afterAll(() => service.stop());

test.each([
  ["project", 28],
  ["same_nodes", 4],
])("the readers of a split scan take each edge once, with scope %s", async (scope, pairs) => {
  const project = newProject();
  const edges = [..."abcdefghij"].map((id, place) => ({
    id,
    target: `node ${place % 4}`,
    fact: `Ada likes ${id}.`,
    embedding: place < 8 ? [1, 0] : null,
  }));
  await insertEdges(sql, project, edges);

  const started = service.start({
    project,
    tier: 2,
    scope,
    similarity_threshold: 0.9,
    dry_run: true,
    max_llm_calls: 0,
  });
  expect((await service.ended(started)).details).toMatchObject({ candidate_pairs: pairs, without_embedding: 2 });
});

test("a split scan's progress counts the pieces that are done, in whatever order they came", async () => {
  // Holds each piece just before it is stored, until a row of `turns` lets it through.
  await sql`
    create table turns ();
    create function wait_for_turn() returns trigger language plpgsql as $$ begin
      while (select count(*) from turns) <= (select count(*) from compactor.scan_pieces where run = new.run) loop
        perform pg_sleep(0.05);
      end loop;
      return new;
    end $$;
    create trigger wait_for_turn before insert on compactor.scan_pieces for each row execute function wait_for_turn()
  `.simple();
  const project = newProject();
  const edges = [..."abcd"].map((id) => ({ id, fact: `Ada likes ${id}.`, embedding: [1, 0] }));
  await insertEdges(sql, project, edges);

  const started = await service.start({ project, tier: 2, dry_run: true, max_llm_calls: 0 });
  const observe = async () =>
    reconcile(context, await context.database.transaction((tx) => requireRun(tx, started.id)));
  for (let stored = 0; stored < 3; stored++) {
    const withinThisPiece = expect.toSatisfy((done) => done >= stored * 1000 && done <= (stored + 1) * 1000);
    await expect
      .poll(observe)
      .toMatchObject({ stage: "scanPiece", progress: { done: withinThisPiece, total: 10_000 } });
    await sql`insert into turns default values`;
  }
  await sql`insert into turns select from generate_series(1, 7)`;
  expect(await service.ended(started)).toMatchObject({ status: "succeeded", details: { candidate_pairs: 6 } });
});

test("sizes blocks by the longest vectors, whether stored or cached by an earlier run", async () => {
  const [stored, cached] = [newProject(), newProject()];
  const short = Array.from({ length: 200 }, (_, n) => ({ id: `e${n}`, embedding: [1, 0] }));
  await insertEdges(sql, stored, [...short, { id: "long", embedding: Array(3072).fill(1) }]);
  await insertEdges(sql, cached, [{ id: "a", fact: "Ada sings." }]);
  const dimensions = await context.database.transaction(async (tx) => {
    await cacheEmbeddings(tx, 0, "large", [{ text: "Ada sings.", vector: Array(4096).fill(1) }]);
    const table = await openEdgeTable(tx, builtInTable);
    const of = (project, model) => sampleDimensions(tx, { table, project }, model);
    return [await of(stored, "large"), await of(cached, "large"), await of(cached, "other")];
  });
  expect(dimensions).toEqual([3072, 4096, 0]);
});
