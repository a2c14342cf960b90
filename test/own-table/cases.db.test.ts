import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { judgeOf, ruleCases } from "../rules/cases.ts";
import { startTestApi, type TestApi } from "../support/api.ts";
import { withDefaults } from "../support/edges.ts";
import { hasPgvector } from "../support/stack.ts";
import { loadInto, shapes } from "./shapes.ts";
import { dump, startOn } from "./tables.ts";

// Cases with the same input share a run. `match_also` keeps them apart, and a case's number in the relation tells
// the stand-in whose pair it is. So a fault in `match_also` fails nearly all of them.
const numbered = ruleCases.map((example, number) => ({ ...example, number }));
const inputOf = ({ input = {} }) => JSON.stringify(input);
const inputs = [...new Set(numbered.map(inputOf))];
const numberIn = ({ relation }) => Number(relation.split("#")[1]);
const collect = async (listing) => {
  const items = [];
  for await (const item of listing) items.push(item);
  return items;
};

describe.for(shapes)("$name", (shape) => {
  const { project, idOf, sourceOf, stored } = shape;
  const softDeletes = shape.description.columns.deleted_at !== null;
  const isPossible = !shape.needsPgvector || hasPgvector();
  const idIn = ({ number }, id) => idOf(`${number}${id}`);
  const edgesOf = (example) =>
    withDefaults(example.edges).map((edge) => ({
      ...edge,
      project,
      example: example.number,
      id: idIn(example, edge.id),
      relation: `${edge.relation}#${example.number}`,
      provenance: edge.provenance.map(sourceOf),
    }));

  let service: Awaited<ReturnType<typeof startOn>>;
  let api: TestApi;
  beforeAll(async () => {
    if (!isPossible) return;
    service = await startOn(shape.create, shape.description);
    api = await startTestApi(service.env, { edgeTable: shape.description });
    service.claude.judge = (keep, drop) => judgeOf(ruleCases[numberIn(keep)])(keep, drop);
  });
  afterAll(() => Promise.all([api?.stop(), service?.stop()]));

  async function expectOutcomeOf(example, changes) {
    const { merged, gone, fields = {}, pairs_asked } = example.expect;
    const edges = example.edges.map(({ id }) => id);
    const readBack = (id) => api.call(`GET /projects/${project}/edges/${idIn(example, id)}`);
    const answers = Object.fromEntries(await Promise.all(edges.map(async (id) => [id, await readBack(id)])));
    for (const id of edges) {
      const { status, body } = answers[id];
      const where = `${example.name}: ${id}`;
      expect(status, where).toBe(gone.includes(id) ? 404 : 200);
      expect(changes.has(idIn(example, id)), where).toBe(gone.includes(id) || id in merged);
      if (status === 404) continue;
      expect(body.merged_into, where).toBe(id in merged ? idIn(example, merged[id]) : null);
      expect(body.deleted_at !== null, where).toBe(id in merged);
      const { provenance = [], ...others } = fields[id] ?? {};
      expect(body, where).toMatchObject(others);
      if (provenance.length > 0) expect(body.provenance.sort(), where).toEqual(provenance.map(sourceOf));
    }
    const asked = service.claude.pairsAsked().filter(({ keep }) => numberIn(keep) === example.number);
    if (pairs_asked !== undefined) expect(asked, example.name).toHaveLength(pairs_asked);
  }

  test.for(inputs)("the rule cases with the input %s pass, and undo restores every column", async (input, { skip }) => {
    skip(!isPossible, "this PostgreSQL has no pgvector");
    const examples = numbered.filter((example) => inputOf(example) === input);
    const sum = (count) => examples.reduce((total, example) => total + example.expect[count], 0);
    const counts = Object.fromEntries(
      ["exact_deduped", "stale_gc", "semantic_merged"].map((name) => [name, sum(name)]),
    );
    const succeeded = { status: "succeeded", error: null, counts };
    await loadInto(service.sql, shape, examples.flatMap(edgesOf));
    const before = await dump(service.sql, stored);

    const dryRun = await service.compact({ project, ...JSON.parse(input), dry_run: true });
    expect(dryRun).toMatchObject(succeeded);
    expect(await dump(service.sql, stored)).toEqual(before);

    const run = await (input === "{}" ? service.compact({ project }) : service.apply(dryRun));
    expect(run).toMatchObject(succeeded);
    const changes = new Set((await service.changes(run)).map(({ edge_id }) => edge_id));
    for (const example of examples) await expectOutcomeOf(example, changes);
    const left = before.length - (softDeletes ? counts.stale_gc : changes.size);
    expect(await dump(service.sql, stored)).toHaveLength(left);

    if (changes.size > 0) expect(await service.undo(run)).toMatchObject(succeeded);
    expect(await dump(service.sql, stored)).toEqual(before);
  });

  test("the API lists, counts and exports its edges, and refuses an import", async ({ skip }) => {
    skip(!isPossible, "this PostgreSQL has no pgvector");
    const { client, call } = api;
    const example = { number: 0, edges: [{ id: "a" }, { id: "b", embedding: [1, 0.5] }, { id: "c", fact: "Other." }] };
    const [a, b, c] = example.edges.map(({ id }) => idIn(example, id));
    await loadInto(service.sql, shape, edgesOf(example));
    const run = await client.compact({ project });

    expect(await collect(client.changes(run.id))).toMatchObject([{ edge_id: a, survivor_id: b, state: "applied" }]);
    expect(await collect(client.projects())).toMatchObject([{ project }]);
    expect(await client.project(project)).toMatchObject({ counts: { live: 2, soft_deleted: softDeletes ? 1 : 0 } });
    expect(await collect(client.edges(project, { limit: 1 }))).toMatchObject([
      { id: b, source: "ada", embedding: [1, 0.5], created_at: "2025-01-01T00:00:01Z" },
      { id: c, fact: "Other." },
    ]);
    expect(await client.edge(project, a)).toMatchObject({ resolved_id: b });
    const csv = await call(`GET /projects/${project}/edges`, { headers: { accept: "text/csv" } });
    expect(csv.body.trim().split("\n")).toHaveLength(3);
    expect((await call(`GET /projects/${project}/edges/no-such-id`)).status).toBe(404);
    expect((await call("GET /projects/no-such-project/edges")).body).toMatchObject({ items: [] });

    const before = await dump(service.sql, stored);
    const refused = await call(`POST /projects/${project}/edges`, { json: [{ source: "x", target: "y" }] });
    expect(refused.body).toMatchObject({ code: "import_refused" });
    expect(await dump(service.sql, stored)).toEqual(before);
  });
});
