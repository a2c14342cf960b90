import { describe, expect, test } from "vitest";
import { serveProjects } from "./projects.ts";

const { service, client, given, fates, apply, undo } = await serveProjects();
const { sql } = service;

const ada = { user_id: "ada" };
const pairs = {
  exact: (a = ada, b = ada) => [
    { id: "a", attributes: a },
    { id: "b", attributes: b },
  ],
  semantic: (a, b) => pairs.exact(a, b).map((edge) => ({ ...edge, fact: `Ada is ${edge.id}.`, embedding: [1, 0] })),
};

describe.concurrent.for(["exact", "semantic"])("the recheck of a merge in the stage %s", (stage) => {
  test.for([
    ["a", { user_id: "bob" }],
    ["b", {}],
    ["b", { ...ada, metadata: { valid: false } }],
    ["a", { ...ada, locale: "de" }],
  ])("skips it once %s has the fields %j", async ([id, attributes]) => {
    const { plan, edit, live } = await given(pairs[stage]());
    const planned = await plan({ tier: 2, match_also: ["locale"] });
    await edit(id, { attributes: sql.json(attributes) });
    expect(await fates(await apply(planned))).toEqual({ a: "match_also_differs" });
    expect(await live()).toEqual(["a", "b"]);
  });

  test("minds neither bookkeeping nor what the plan ignores", async () => {
    const { plan, edit } = await given(pairs[stage]());
    const planned = await plan({ tier: 2, ignore_fields: ["user_id"] });
    await edit("a", { attributes: sql.json({ user_id: "bob", weight: 2 }) });
    expect(await fates(await apply(planned))).toEqual({ a: `${stage} applied` });
  });
});

describe.concurrent("other fields", () => {
  test("are counted where they keep edges apart, and where a merge passes over them", async () => {
    const { plan } = await given([
      { id: "bobs", attributes: { user_id: "bob" } },
      { id: "heavy", attributes: { ...ada, weight: 9 } },
      { id: "newest", attributes: ada },
      ...pairs.semantic({ metadata: { valid: false } }, {}),
    ]);
    const countsOf = async (tier) => {
      const { kept_by_field, differing_fields } = (await plan({ tier })).details;
      return [kept_by_field, differing_fields];
    };
    expect(await countsOf(1)).toEqual([{ user_id: 1 }, { weight: 1 }]);
    // Of the four edges that are left, two have a user and one is marked.
    expect(await countsOf(2)).toEqual([{ user_id: 2, "metadata.valid": 1 }, { weight: 1 }]);
  });

  test("outrank a person's merge, who is told so", async () => {
    const { decide, run } = await given(pairs.semantic(ada, { user_id: "bob" }));
    const { warnings } = await decide("b", "duplicate", "a");
    expect(warnings).toMatchObject([{ code: "match_also_differs", message: expect.stringContaining("user_id") }]);
    expect(await fates(await run({ tier: 2 }))).toEqual({});
    expect(await fates(await run({ tier: 2, ignore_fields: ["user_id"] }))).toEqual({ a: "semantic applied" });
  });

  test("keep an undo from reviving a fact that its owner has since marked invalid", async () => {
    const { run, edit } = await given(pairs.exact());
    const merged = await run();
    await edit("b", { attributes: sql.json({ ...ada, valid: false }) });
    expect(await fates(await undo(merged))).toEqual({ a: "survivor_ended" });
  });
});

describe.concurrent("two owners whose ids are one and the same float", () => {
  const ids = { a: "9007199254740992", b: "9007199254740993", c: "9007199254740993" };
  const edges = Object.keys(ids).map((id) => ({ id, embedding: [1, 0] }));

  test.for(['{"user_id": ID}', '{"meta": {"user_id": -ID}}', '{"users": [1, ID]}', '{"note": "\\"", "user_id": ID.0}'])(
    "stay apart in %s",
    async (json) => {
      const { project, run } = await given(edges);
      for (const [id, owner] of Object.entries(ids)) {
        await sql`update compactor.edges set attributes = ${json.replace("ID", owner)}::text::jsonb
          where project = ${project} and id = ${id}`;
      }
      expect(await fates(await run({ tier: 2 }))).toEqual({ b: "exact applied" });
    },
  );

  test("stay apart when a file brings them", async () => {
    const { project, run } = await given([]);
    const line = ([id, owner]) =>
      `{"id": "${id}", "source": "ada", "target": "acme", "fact": "F", "user_id": ${owner}}\n`;
    await client.importEdges(project, new Blob(Object.entries(ids).map(line)));
    expect(await fates(await run())).toEqual({ b: "exact applied" });
  });
});
