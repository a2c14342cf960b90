import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { daysFromNow, dumpEdges, insertEdges, liveIds } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";
import { compactByTheBook, inherit, isTrueAt } from "./model.ts";

// The second works in the smallest steps: a few changes a batch, and every scan in pieces.
const [service, crumbling] = await Promise.all([
  startService(),
  startService({ limits: { batchChanges: 7, inlineScanBytes: 0, blockBytes: 100_000 } }),
]);
afterAll(() => Promise.all([service.stop(), crumbling.stop()]));

const meaningOf = (edge) => edge.fact.split(" ")[0];
const judge = (keep, drop) => (meaningOf(keep) === meaningOf(drop) ? "duplicate" : "distinct");
service.claude.judge = judge;
crumbling.claude.judge = judge;

const days = [-400, -31, -29, -3, 3, 50, 400].map(daysFromNow);
const justLater = days[3].replace("Z", "001Z");
const time = fc.constantFrom(
  null,
  null,
  null,
  justLater,
  "0100-01-01T00:00:00Z",
  "9999-12-31T23:59:59.999999Z",
  ...days,
);
const angle = fc.integer({ min: 0, max: 9 }).map((step) => [Math.cos(step ** 1.3 / 9), Math.sin(step ** 1.3 / 9)]);
const edge = fc.record({
  id: fc.string({ unit: fc.constantFrom(..."aB1 _'\"\\,{é艾😀"), minLength: 1, maxLength: 4 }),
  fact: fc
    .tuple(fc.constantFrom(..."pqrs"), fc.constantFrom("so", "So", "so ", "thus"))
    .map((words) => words.join(" ")),
  relation: fc.constantFrom("IS", "IS", ""),
  t_valid: time,
  t_invalid: fc.oneof(time, time, time, fc.constantFrom(null, "1970-01-01T00:00:00Z", "0001-01-01T00:00:00Z")),
  created_at: fc.constantFrom(justLater, ...days.slice(0, 4)),
  provenance: fc.array(fc.constantFrom("x", "y", "z", "NULL", '"', "a,b", ""), { maxLength: 3 }),
  embedding: fc.oneof(angle, angle, angle, fc.constantFrom(null, [], [0, 0], [1, 0, 0])),
  attributes: fc.constantFrom({}, { weight: 1.5, tags: [null] }),
  deleted_at: fc.oneof({ arbitrary: fc.constant(null), weight: 15 }, { arbitrary: fc.constant(days[2]), weight: 1 }),
});
const graphs = fc.sample(fc.uniqueArray(edge, { selector: ({ id }) => id, minLength: 120, maxLength: 140 }), {
  seed: 7,
  numRuns: Number(process.env.TEST_GRAPHS ?? 6),
});
const inputs = [
  { tier: 2, keep_history: false, stale_after_days: 30 },
  { tier: 2, keep_history: false, stale_after_days: null },
  { tier: 2, keep_history: true, stale_after_days: null },
];
const examples = graphs.map((edges, number) => ({ number, edges, input: inputs[number % inputs.length] }));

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
  "random graph $number: follows the rules, and is undone whole",
  async ({ edges, input }) => {
    const { project, before, dump } = await load(service, edges);
    const dryRun = await service.compact({ project, ...input, dry_run: true });
    const run = await service.compact({ project, ...input });
    const after = await dump();
    expect(comparable(after)).toEqual(comparable(compactByTheBook(before, input, judge).table));
    expect(run.counts.exact_deduped * run.counts.semantic_merged).toBeGreaterThan(0);
    expect([dryRun.counts, await planOf(service, dryRun)]).toEqual([run.counts, await planOf(service, run)]);

    const meaningsAt = (table, ms) =>
      new Set(liveIds(table).flatMap((id) => (isTrueAt(table[id], ms) ? [meaningOf(table[id])] : [])));
    for (const day of [0, 10, 100, 1000]) {
      const ms = Date.parse(daysFromNow(day));
      expect(meaningsAt(after, ms)).toEqual(meaningsAt(before, ms));
    }

    expect(await planOf(service, await service.compact({ project, ...input }))).toEqual([]);
    expect((await service.undo(run)).counts).toEqual(run.counts);
    expect(await dump()).toEqual(before);
  },
);

test.concurrent.for(examples.slice(0, examples.length / 2))(
  "random graph $number: neither order of import nor size of batch matters",
  async ({ edges, input }) => {
    const { project, before, dump } = await load(crumbling, edges.toReversed());
    const applied = await crumbling.apply(await crumbling.compact({ project, ...input, dry_run: true }));
    expect(comparable(await dump())).toEqual(comparable(compactByTheBook(before, input, judge).table));
    await crumbling.undo(applied);
    expect(await dump()).toEqual(before);
  },
);

test.concurrent.for(examples)(
  "random graph $number: undoing some merges leaves the others' inheritance",
  async (example) => {
    const { project, before, dump } = await load(service, example.edges);
    const run = await service.compact({ project, ...example.input });
    let { merges } = compactByTheBook(before, example.input, judge);
    for (const every of [5, 3]) {
      const undone = merges.filter((_, place) => (place + example.number) % every === 0);
      merges = merges.filter((merge) => !undone.includes(merge));
      await service.undo(run, { edge_ids: undone.map(({ drop }) => drop) });

      const [after, expected] = [await dump(), structuredClone(before)];
      for (const { keep, drop, isExact } of merges) {
        inherit(expected[keep], expected[drop], isExact);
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

test.concurrent.for(examples.slice(0, 2))(
  "random graph $number: runs undone newest first restore it",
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
