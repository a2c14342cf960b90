import { afterAll, expect, test } from "vitest";
import { daysFromNow, dumpEdges, insertEdges, liveIds } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";
import { compactByTheBook, inherit, isTrueAt } from "./model.ts";
import { identityOf } from "./model-fields.ts";
import { judge, meaningOf, randomGraphs } from "./random-graphs.ts";

// The second works in the smallest steps: a few changes a batch, and every scan in pieces.
const [service, crumbling] = await Promise.all([
  startService(),
  startService({ limits: { batchChanges: 7, inlineScanBytes: 0, blockBytes: 400_000 } }),
]);
afterAll(() => Promise.all([service.stop(), crumbling.stop()]));

service.claude.judge = judge;
crumbling.claude.judge = judge;

const GRAPHS_IN_A_PROJECT = 20;
const inputs = [
  { tier: 2, keep_history: false, stale_after_days: 30, fold_text: true, keep: "fullest", scope: "both" },
  { tier: 2, keep_history: false, stale_after_days: null, match_also: ["weight"], keep: "fullest" },
  { tier: 2, keep_history: true, stale_after_days: null, fold_text: true },
  {
    keep_events: false,
    tier: 2,
    keep_history: false,
    stale_after_days: null,
    ignore_fields: ["user_id", "metadata.tenant"],
    scope: "both",
  },
  { tier: 2, keep_history: false, stale_after_days: 30, match_also: "all", ignore_fields: ["weight", "tags"] },
];
const examples = Array.from({ length: Number(process.env.TEST_GRAPHS ?? 100) / GRAPHS_IN_A_PROJECT }, (_, number) => ({
  number: number + 1,
  edges: randomGraphs(GRAPHS_IN_A_PROJECT, number),
  input: inputs[number % inputs.length],
}));

/** The model sees each graph alone. */
function byTheBook(dump, input) {
  const edges = Object.entries(dump);
  const outcomes = [...new Set(edges.map(([, { source }]) => source))].map((source) =>
    compactByTheBook(Object.fromEntries(edges.filter(([, edge]) => edge.source === source)), input, judge),
  );
  return {
    table: Object.assign({}, ...outcomes.map(({ table }) => table)),
    merges: outcomes.flatMap(({ merges }) => merges),
  };
}

const comparable = (dump) =>
  Object.fromEntries(Object.values(dump).map((edge) => [edge.id, { ...edge, deleted_at: edge.deleted_at && true }]));
const planOf = async ({ changes }, run) =>
  (await changes(run)).map(({ stage, edge_id, survivor_id }) => JSON.stringify([stage, edge_id, survivor_id])).sort();

async function load({ sql }, edges) {
  const project = newProject();
  await insertEdges(sql, project, edges);
  return { project, before: await dumpEdges(sql, project), dump: () => dumpEdges(sql, project) };
}

test.concurrent.for(examples)(
  "random graphs $number: follow the rules, and are undone whole",
  async ({ edges, input }) => {
    const { project, before, dump } = await load(service, edges);
    const dryRun = await service.compact({ project, ...input, dry_run: true });
    const run = await service.compact({ project, ...input });
    const after = await dump();
    expect(comparable(after)).toEqual(comparable(byTheBook(before, input).table));
    expect(run.counts.exact_deduped * run.counts.semantic_merged).toBeGreaterThan(0);
    expect([dryRun.counts, await planOf(service, dryRun)]).toEqual([run.counts, await planOf(service, run)]);
    expect(run.details.kept_by_field).not.toEqual({});

    const claimOf = (edge) => [edge.source, meaningOf(edge), identityOf(edge, input)].join();
    const claimsAt = (table, ms) =>
      new Set(liveIds(table).flatMap((id) => (isTrueAt(table[id], ms) ? [claimOf(table[id])] : [])));
    for (const day of [0, 10, 100, 1000]) {
      const ms = Date.parse(daysFromNow(day));
      expect(claimsAt(after, ms)).toEqual(claimsAt(before, ms));
    }

    const isReversed = ({ edge_id, survivor_id }) =>
      Date.parse(before[survivor_id]?.created_at) < Date.parse(before[edge_id].created_at);
    expect((await service.changes(run)).some(isReversed)).toBe(input.keep === "fullest");
    // An edge that took one in may give way in the next run, and an inherited start may allow a further merge.
    const next = await service.changes(await service.compact({ project, ...input, dry_run: true }));
    expect(next.map(({ edge_id }) => edge_id).sort()).toEqual(
      byTheBook(after, input)
        .merges.map(({ drop }) => drop)
        .sort(),
    );
    expect((await service.undo(run)).counts).toEqual(run.counts);
    expect(await dump()).toEqual(before);
  },
);

test.concurrent.for(examples.slice(0, examples.length / 4))(
  "random graphs $number: neither order of import nor size of batch matters",
  async ({ edges, input }) => {
    const { project, before, dump } = await load(crumbling, edges.toReversed());
    const applied = await crumbling.apply(await crumbling.compact({ project, ...input, dry_run: true }));
    expect(comparable(await dump())).toEqual(comparable(byTheBook(before, input).table));
    await crumbling.undo(applied);
    expect(await dump()).toEqual(before);
  },
);

test.concurrent.for(examples)(
  "random graphs $number: undoing some merges leaves the others' inheritance",
  async (example) => {
    const { project, before, dump } = await load(service, example.edges);
    const run = await service.compact({ project, ...example.input });
    let { merges } = byTheBook(before, example.input);
    for (const every of [5, 3]) {
      const undone = merges.filter((_, place) => (place + example.number) % every === 0);
      merges = merges.filter((merge) => !undone.includes(merge));
      await service.undo(run, { edge_ids: undone.map(({ drop }) => drop) });

      const [after, expected] = [await dump(), structuredClone(before)];
      for (const { keep, drop, ...how } of merges) {
        inherit(expected[keep], expected[drop], how);
        Object.assign(expected[drop], { deleted_at: true, merged_into: keep });
      }
      expect(comparable(after)).toEqual(
        comparable(Object.fromEntries(Object.keys(after).map((id) => [id, expected[id]]))),
      );
    }
    await service.undo(run);
    expect(await dump()).toEqual(before);
  },
);

test.concurrent.for(examples.slice(0, examples.length / 4))(
  "random graphs $number: runs undone newest first restore them",
  async ({ edges }) => {
    const { project, before, dump } = await load(service, edges);
    const first = await service.compact({ project, keep_history: true });
    const between = await dump();
    const second = await service.compact({ project, tier: 2 });
    await service.undo(second);
    expect(await dump()).toEqual(between);
    await service.undo(first);
    expect(await dump()).toEqual(before);
  },
);
