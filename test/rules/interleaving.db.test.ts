import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { ndjson } from "../support/command.ts";
import { daysFromNow } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";
import { judge, meaningOf, mostly } from "./random-graphs.ts";

const service = await startService();
const { client, call, stop } = await startTestApi(service.env);
afterAll(async () => {
  await stop();
  await service.stop();
});

service.claude.judge = judge;

/** What an edge says, for whom, and in which state. */
const claimOf = (edge) => [meaningOf(edge), edge.attributes.user_id, edge.attributes.valid].join();
const moments = [0, 75, 200].map((days) => Date.parse(daysFromNow(days)));
const isTrueAt = ({ t_valid, t_invalid }, ms) => !(Date.parse(t_valid) > ms || Date.parse(t_invalid) <= ms);
const isLive = (edge) => !edge.deleted_at;

/** Those of the edges that are true now or later, at a moment when no live edge of the table says the same. */
const unsaid = (edges, table) =>
  edges.filter((edge) => {
    const sayers = table.filter((other) => isLive(other) && claimOf(other) === claimOf(edge));
    return moments.some((ms) => isTrueAt(edge, ms) && !sayers.some((other) => isTrueAt(other, ms)));
  });

const fields = {
  fact: fc.constantFrom("p so", "p so", "p thus", "q so", "q thus"),
  attributes: fc.record({ user_id: mostly("ada", "bob"), valid: mostly(true, false), weight: fc.nat(1) }),
  t_valid: fc.constantFrom(null, ...[-400, -400, -100, -10, -10, 50].map(daysFromNow)),
  t_invalid: mostly(null, ...[-90, -5, 100].map(daysFromNow)),
  created_at: fc.constantFrom(...[-60, -20, -3, -1].map(daysFromNow)),
  provenance: fc.subarray(["x", "y", "z"]),
};
const edit = fc.oneof(
  fc.record({ deleted_at: fc.constantFrom(null, daysFromNow(-2)) }),
  ...Object.entries(fields).map(([name, value]) => fc.record({ [name]: value })),
);
const EDGES = 14;
const nats = (length) => fc.array(fc.nat(9999), { minLength: length, maxLength: length });
const pick = (items, number) => items[number % items.length];
const some = (items, numbers) => [...new Set(numbers.map((number) => pick(items, number)))];

/** Each step takes the story so far, and dice that say what to act on. One that starts a run returns it. */
const steps = {
  async import({ project, file }, { dice, edits }) {
    const listed = dice[0] % 3 === 0 ? file : some(file, dice);
    for (const [place, change] of edits.entries()) Object.assign(pick(listed, dice[place]), change);
    await client.importEdges(project, ndjson(...listed));
    return { listed };
  },
  run: ({ project }, { input }) => client.start({ project, ...input }),
  plan: ({ project }, { input }) => client.start({ project, ...input, dry_run: true }),
  async decide({ project, table }, { dice, verdict }) {
    const drop = pick(dice[0] % 4 ? table.filter(isLive) : table, dice[1]);
    const isTruthful = (keep) => verdict !== "duplicate" || meaningOf(keep) === meaningOf(drop);
    const keep =
      drop &&
      pick(
        table.filter((edge) => edge !== drop && isLive(edge) && isTruthful(edge)),
        dice[2],
      );
    if (!keep) return;
    const json = { keep_id: keep.id, drop_id: drop.id, verdict };
    const { status, body } = await call(`POST /projects/${project}/reviews`, { json });
    if (status !== 200) expect(body.code).toBe("end_before_start");
  },
  async withdraw({ project, decisions }, { dice }) {
    const decision = pick(decisions, dice[0]);
    if (decision) expect((await call(`DELETE /projects/${project}/decisions/${decision.id}`)).status).toBe(204);
  },
  async exclude({ plans }, { dice }) {
    const plan = plans.at(-1);
    if (!plan) return;
    const add = some(plan.edgeIds, dice.slice(0, 2));
    expect((await call(`PATCH /compactions/${plan.id}/exclusions`, { json: { add } })).status).toBe(200);
    plan.excluded.push(...add);
  },
  apply: ({ plans }, { dice }) => plans.length > 0 && client.startApply(pick(plans.slice(-3), dice[0]).id),
  undo({ applied }, { dice }) {
    const run = pick(applied, dice[0]);
    return run && client.startUndo(run.id, dice[1] % 2 ? {} : { edge_ids: some(run.edgeIds, dice.slice(2, 4)) });
  },
};

const step = fc.record({
  name: fc.constantFrom(...Object.keys(steps), "import", "import", "decide", "decide", "plan", "apply"),
  dice: nats(7),
  edits: fc.array(edit, { maxLength: 4 }),
  verdict: fc.constantFrom("duplicate", "distinct", "supersedes", "supersedes"),
  input: fc.record({ tier: fc.constantFrom(1, 2), keep_history: mostly(false, true) }),
});
const story = fc.record({
  edges: fc.array(fc.record(fields), { minLength: EDGES, maxLength: EDGES }),
  script: fc.array(step, { minLength: 40, maxLength: 40 }),
});
const seeds = Array.from({ length: Number(process.env.TEST_STORIES ?? 4) }, (_, seed) => seed);
const happened = new Set();

/** Whether this run ended the edge, and a person had said so of it or of a copy. */
const wasEndedByPerson = (edge, changes, { table, decisions }) =>
  changes.some(({ stage, state, edge_id }) => stage === "end" && state === "applied" && edge_id === edge.id) &&
  decisions.some(({ verdict, drop_id }) => {
    const named = table.find(({ id }) => id === drop_id);
    return verdict === "supersedes" && named?.fact === edge.fact && claimOf(named) === claimOf(edge);
  });

test.concurrent.for(seeds)("random story %i: only an import or a person takes a fact away", async (seed) => {
  const [{ edges, script }] = fc.sample(story, { seed, numRuns: 1, unbiased: true });
  const project = newProject();
  const same = { source: "ada", target: "acme", embedding: [1, 0], deleted_at: null };
  const file = edges.map((edge, number) => ({ id: `e${number}`, ...same, ...edge }));
  const read = async () => ({
    table: await client.edges(project, { include_deleted: true }).all(),
    decisions: (await call(`GET /projects/${project}/decisions`)).body.items,
  });
  await client.importEdges(project, ndjson(...file));
  const [plans, applied] = [[], []];
  let before = await read();

  for (const [number, { name, ...choices }] of script.entries()) {
    const outcome = await steps[name]({ project, file, plans, applied, ...before }, choices);
    const run = outcome?.id && (await client.wait(outcome));
    const changes = run ? await client.changes(run.id).all() : [];
    const [after, where] = [await read(), `step ${number}, ${name}`];

    const owed = outcome?.listed ?? before.table.filter((edge) => !wasEndedByPerson(edge, changes, before));
    expect(unsaid(owed.filter(isLive), after.table), where).toEqual([]);
    if (run) expect(run.status, where).toBe("succeeded");
    for (const id of (name === "apply" && plans.find((plan) => plan.id === run?.parent_id)?.excluded) || []) {
      const fate = ({ table }) => table.filter((edge) => edge.id === id).map((e) => [e.deleted_at, e.t_invalid]);
      expect(fate(after), where).toEqual(fate(before));
      happened.add("excluded");
    }

    const edgeIds = changes.flatMap(({ state, edge_id }) => (state === "skipped" ? [] : edge_id));
    if (edgeIds.length > 0 && name === "plan") plans.push({ id: run.id, edgeIds, excluded: [] });
    else if (edgeIds.length > 0 && name !== "undo") applied.push({ id: run.id, edgeIds });
    for (const { stage, state } of changes) happened.add(`${stage} ${state}`);
    const isRevived = ({ id, merged_into }) => merged_into && after.table.some((e) => e.id === id && isLive(e));
    if (name === "import" && before.table.some(isRevived)) happened.add("revived");
    before = after;
  }
});

test("the stories hold every kind of change", () => {
  const changes = ["exact", "semantic", "stale", "end"].flatMap((stage) => [`${stage} applied`, `${stage} undone`]);
  expect([...happened]).toEqual(expect.arrayContaining([...changes, "revived", "excluded"]));
});
