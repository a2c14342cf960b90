import { expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";

const { service, client, call, given, apply, undo, fates } = await serveProjects();
service.claude.judge = (keep) => (keep.fact.startsWith("rival") ? "conflict" : "duplicate");

const MB = 2 ** 20;
const filler = "and so on ".repeat(6000);
const name = (n) => n.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);

/** Pairs of rewordings of 60 kB each. Each pair has a direction of its own. */
const pairsOf = (count, first) =>
  Array.from({ length: 2 * count }, (_, place) => ({
    id: `e${String(place).padStart(4, "0")}`,
    fact: `${first} ${name(place)} ${filler}`,
    embedding: Array.from({ length: count }, (_, axis) => Number(axis === place >> 1)),
  }));

async function expectPagedBySize(listing, total) {
  const { items, next_cursor } = await listing.page();
  expect(next_cursor).not.toBeNull();
  expect(JSON.stringify(items).length).toBeLessThan(8.5 * MB);
  const all = await listing.all();
  expect(new Set(all.map((item) => item.id ?? item.edge_id ?? item.drop_id)).size).toBe(total);
  expect(all).toHaveLength(total);
}

test("every list of large facts is paged by size, and holds each item once", async () => {
  const all = { limit: 1000 };
  const merging = await given(pairsOf(75, "same"));
  const plan = await merging.plan({ tier: 2 });
  await expectPagedBySize(client.edges(merging.project, all), 150);
  await expectPagedBySize(client.edges(merging.project, { ...all, q: "same" }), 150);
  await expectPagedBySize(client.changes(plan.id, all), 75);
  await expectPagedBySize(client.changes(plan.id, { ...all, order: "risk" }), 75);
  await expectPagedBySize(client.projectChanges(merging.project, all), 75);
  const exported = await call(`GET /projects/${merging.project}/edges`, {
    headers: { accept: "application/x-ndjson" },
  });
  expect(exported.body.trimEnd().split("\n")).toHaveLength(150);

  const rivals = await given(pairsOf(75, "rival"));
  const kept = await rivals.plan({ tier: 2 });
  await expectPagedBySize(client.keptPairs(kept.id, all), 75);
  await expectPagedBySize(client.reviews(rivals.project, all), 75);
  for (const { keep_id, drop_id } of await client.reviews(rivals.project).all())
    await rivals.decide(keep_id, "distinct", drop_id);
  await expectPagedBySize(client.decisions(rivals.project, all), 75);
});

test("more facts than a run holds in memory are judged, merged and restored word for word", async () => {
  const edges = pairsOf(150, "same");
  const memory = await given(edges);
  const before = await memory.dump();
  const plan = await memory.plan({ tier: 2 });
  const planned = (await client.changes(plan.id).all()).flatMap(({ edge, survivor }) => [edge, survivor]);
  const factsOf = (some) => Object.fromEntries(some.map(({ id, fact }) => [id, fact]));
  expect(factsOf(planned)).toEqual(factsOf(edges));
  const run = await apply(plan);
  expect(await memory.live()).toHaveLength(150);
  await undo(run);
  expect(await memory.dump()).toEqual(before);
});

test("a row that plain SQL nested very deeply is left out of a run and an export, and named", async () => {
  const memory = await given([{ id: "a" }, { id: "b" }, { id: "c" }, { id: "深" }]);
  const { project } = memory;
  const nest = (id) => service.sql`update compactor.edges
    set attributes = ('{"a":' || repeat('[', 5000) || repeat(']', 5000) || '}')::jsonb where project = ${project} and id = ${id}`;
  await nest("深");
  const plan = await memory.plan({ tier: 2 });
  expect(plan.warnings).toContainEqual({
    code: "nested_too_deeply",
    message: expect.stringContaining('1, such as "深"'),
  });

  const { body, headers } = await call(`GET /projects/${project}/edges`, {
    headers: { accept: "application/x-ndjson" },
  });
  expect(
    body
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual(["a", "b", "c"]);
  expect(headers.get("compactor-warning")).toContain('1, such as "\\u6df1"');
  expect(await client.edge(project, "深")).toMatchObject({ attributes: { not_shown: expect.any(String) } });

  await nest("a");
  expect(await fates(await apply(plan))).toEqual({ a: "match_also_differs", b: "exact applied" });
});
