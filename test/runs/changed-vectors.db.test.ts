import { afterAll, describe, expect, test } from "vitest";
import { seenByAll } from "../../apps/worker/src/stages/semantic/cache/seen.ts";
import { planTonight, storyteller } from "../../packages/store/test/nights.ts";
import { insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

// A full scan of over 24 edges goes in pieces.
const service = await startService({ limits: { inlineScanBytes: 50_000, blockBytes: 70_000, changedBytes: 1000 } });
const { sql } = service;
afterAll(() => service.stop());
service.claude.judge = () => "duplicate";

async function begin(seed, input = {}, size = 45) {
  const [project, story] = [newProject(), storyteller(seed)];
  await insertEdges(sql, project, story.edges(size));
  const tonight = (more = {}) => planTonight(service, { project, ...input, ...more });
  const { compared, all } = await tonight();
  expect(compared).toBe(all);
  return { project, story, tonight };
}

describe.concurrent("a scan of what changed", () => {
  test.for([
    [1, {}],
    [2, { scope: "same_nodes", similarity_threshold: 0.85 }],
    [5, { scope: "both", fold_text: true, keep: "fullest" }],
  ])("plans as a full scan does, whoever changed the edges: seed %i, %j", async ([seed, input]) => {
    const { project, story, tonight } = await begin(seed, input);
    const anyId = async () =>
      story.pick(await sql`select id from compactor.edges where project = ${project} order by id`).id;
    const set = async (fields, by = sql) =>
      by`update compactor.edges set ${by(fields)} where project = ${project} and id = ${await anyId()}`;
    const edits = [
      () => insertEdges(sql, project, story.edges(2)),
      () => set({ embedding: story.vector() }),
      () => set({ embedding: story.pick([null, [0, 0], []]) }),
      () => set({ fact: "Rewritten.", target: "globex" }),
      () => set({ attributes: { user_id: "bo" } }),
      () => set({ deleted_at: "2026-01-01T00:00:00Z" }),
      async () => sql`delete from compactor.edges where project = ${project} and id = ${await anyId()}`,
    ];
    const nights = [];
    for (let night = 0; night < 4; night++) {
      for (let edit = 0; edit < 4; edit++) await story.pick(edits)();
      // This writer begins before the night's run, and commits after it.
      await sql.begin(async (late) => {
        await set({ embedding: story.vector() }, late);
        nights.push(await tonight());
      });
    }
    for (const night of nights) expect(night).toSatisfy(({ compared, all, pairs }) => compared < all / 3 && pairs > 0);
    const run = await service.compact({ project, ...input, tier: 2 });
    expect(run.counts.semantic_merged).toBeGreaterThan(0);
    await tonight();
    await service.undo(run);
    await tonight();
  });

  test("compares nothing where rows were rewritten with the same vectors", async () => {
    const { project, tonight } = await begin(3, {}, 15);
    await sql`update compactor.edges set provenance = '{later}' where project = ${project}`;
    expect(await tonight()).toMatchObject({ compared: 0 });
  });

  test("gives way to a full scan if the cache is lost, damaged or of another threshold, or too much is new", async () => {
    const { project, story, tonight } = await begin(4, {}, 15);
    const ofProject = sql`project = ${project}`;
    const mishaps = [
      () => sql`delete from compactor.scan_cache where ${ofProject} and key <> 'last scan'`,
      () =>
        sql`update compactor.scan_cache set data = set_byte(data, 20, get_byte(data, 20) # 1) where ${ofProject} and key = 'last scan'`,
      () =>
        sql`update compactor.scan_cache set data = data || '\\x00'::bytea where ${ofProject} and key <> 'last scan'`,
      () => service.compact({ project, tier: 2, dry_run: true, max_llm_calls: 0, similarity_threshold: 0.99 }),
      () => insertEdges(sql, project, story.edges(45)),
    ];
    for (const mishap of mishaps) {
      await mishap();
      await insertEdges(sql, project, [{ ...story.edges(1)[0], fact: newProject(), embedding: story.vector() }]);
      const { compared, all } = await tonight();
      expect(compared).toBe(all);
    }
  });
});

test("trusts only the vectors that every piece read alike", async () => {
  const block = (...stamps) => ({
    segments: [{ entries: stamps.map((stamp) => [stamp[0], "", stamp, ""]) }],
    stamps: [],
  });
  const pieces = [
    block("a1", "b1", "e1"),
    { segments: [], stamps: ["a1", "b2", "c1", "e1", "e2"] },
    block("c1", "d1", "e2"),
  ];
  const segments = await seenByAll(3, async (piece) => pieces[piece], false);
  expect(segments.flatMap(({ entries }) => entries.flatMap((entry) => entry?.[0] ?? []))).toEqual(["a", "c"]);
  expect(await seenByAll(3, async (piece) => (piece === 1 ? null : pieces[piece]), false)).toEqual([]);
});
