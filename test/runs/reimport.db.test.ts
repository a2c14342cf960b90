import { afterAll, describe, expect, test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { ndjson } from "../support/command.ts";
import { daysFromNow, dumpEdges, liveIds, mergesIn, withDefaults } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

const service = await startService();
const { client, stop } = await startTestApi(service.env);
afterAll(async () => {
  await stop();
  await service.stop();
});
service.claude.judge = () => "duplicate";

const year = (number) => `${number}-01-01T00:00:00Z`;
const reworded = { fact: "Acme employs Ada.", embedding: [1, 0.1] };

/**
 * A project in which one run merged `a` into `b`, a later one `b` into `c`, and so on. Its `again` imports the
 * edges that it names, each as at first but for the given changes.
 */
async function chain(fields, input = {}) {
  const project = newProject();
  const edges = withDefaults(Object.entries(fields).map(([id, more]) => ({ id, embedding: [1, 0], ...more })));
  for (const [place, edge] of edges.entries()) {
    await client.importEdges(project, ndjson(edge));
    if (place > 0) await client.compact({ project, ...input });
  }
  const dump = () => dumpEdges(service.sql, project);
  expect(mergesIn(await dump())).toEqual(Object.fromEntries(edges.slice(1).map(({ id }, n) => [edges[n].id, id])));
  const again = (changes) =>
    client.importEdges(project, ndjson(...edges.flatMap((e) => (changes[e.id] ? { ...e, ...changes[e.id] } : []))));
  return { project, dump, again, live: async () => liveIds(await dump()) };
}

const ada = { attributes: { user_id: "ada" }, t_valid: year(2020) };
const weakenings = Object.entries({
  "says something else": { fact: "Ada left Acme." },
  "joins another node": { target: "bell" },
  "ends sooner": { t_invalid: daysFromNow(5) },
  "is deleted": { deleted_at: year(2025) },
  "starts in the future": { t_valid: daysFromNow(5) },
  "has another owner": { attributes: { user_id: "bob" } },
  "is marked invalid": { attributes: { user_id: "ada", metadata: { valid: false } } },
});

describe.concurrent.for(weakenings)("once its survivor %s", ([, change]) => {
  const warnings = [...(change.deleted_at ? [{ code: "stored_as_deleted" }] : []), { code: "survivor_changed" }];

  test("a merged edge in the same file is live", async () => {
    const { again, dump } = await chain({ a: ada, b: ada });
    expect(await again({ a: {}, b: change })).toMatchObject({ updated: 2, warnings });
    expect((await dump()).a).toMatchObject({ deleted_at: null, merged_into: null });
  });

  test("a merged edge stays merged, with a warning, until a file lists it", async () => {
    const { again, live } = await chain({ a: ada, b: ada });
    expect(await again({ b: change })).toMatchObject({ updated: 1, warnings });
    expect(await live()).not.toContain("a");
    expect(await again({ a: {} })).toMatchObject({ updated: 1, unchanged: 0, warnings: [] });
    expect(await live()).toContain("a");
  });

  test("an edge that reached it through others is live, and those stay merged", async () => {
    const { again, dump } = await chain({ a: ada, b: ada, c: ada, d: ada });
    await again({ a: {}, d: change });
    expect(mergesIn(await dump())).toEqual({ b: "c", c: "d", ...(change.deleted_at && { d: null }) });
  });
});

describe.concurrent("a merged edge that a file lists is live again", () => {
  test.for(
    Object.entries({
      "is erased": (sql, project) => sql`delete from compactor.edges where project = ${project} and id = 'b'`,
      "is reworded": (sql, project) =>
        sql`update compactor.edges set fact = '' where project = ${project} and id = 'b'`,
    }),
  )("when by another program its survivor %s", async ([, edit]) => {
    const { project, again, live } = await chain({ a: {}, b: {} });
    await edit(service.sql, project);
    await again({ a: {} });
    expect(await live()).toContain("a");
  });

  test.for([
    { what: "its owner changes", file: { a: { attributes: { user_id: "bob" } } } },
    {
      what: "its survivor moves an inherited start to the future",
      a: year(2018),
      file: { a: {}, b: { t_valid: year(2999) } },
    },
    { what: "its survivor now starts after it", a: year(2021), file: { a: {}, b: { t_valid: year(2024) } } },
    { what: "it starts earlier", file: { a: { t_valid: year(2010) } } },
    { what: "the file merges its survivor into it", file: { a: {}, b: { deleted_at: year(2025), merged_into: "a" } } },
  ])("when $what", async ({ a = ada.t_valid, file }) => {
    const { again, dump } = await chain({ a: { ...ada, t_valid: a }, b: ada });
    await again(file);
    const after = await dump();
    expect(after.a.deleted_at).toBeNull();
    expect(after).toMatchObject(file);
  });

  test("when the rewording that Claude confirmed is reworded", async () => {
    const { again, live } = await chain({ a: {}, b: reworded }, { tier: 2 });
    await again({ a: {}, b: { fact: "Acme employed Ada." } });
    expect(await live()).toEqual(["a", "b"]);
  });

  test("when a field differs that its run had to match", async () => {
    const english = { attributes: { locale: "en" } };
    const { again, live } = await chain({ a: english, b: english }, { match_also: ["locale"] });
    await again({ a: {}, b: { attributes: { locale: "de" } } });
    expect(await live()).toEqual(["a", "b"]);
  });

  test("when its run kept history, and the ends now differ", async () => {
    const { again, live } = await chain(
      { a: { t_invalid: year(2024) }, b: { t_invalid: year(2024) } },
      { keep_history: true },
    );
    await again({ a: {}, b: { t_invalid: null } });
    expect(await live()).toEqual(["a", "b"]);
  });

  test("when it has a new source, which the next run passes on", async () => {
    const { project, again, dump, live } = await chain({ a: { provenance: ["ep1"] }, b: {}, c: {} });
    await again({ a: { provenance: ["ep1", "ep2"] } });
    await client.compact({ project });
    expect(await live()).toEqual(["c"]);
    expect((await dump()).c.provenance).toEqual(["ep1", "ep2"]);
    expect(await again({ a: { provenance: ["ep1", "ep2"] }, b: {}, c: {} })).toMatchObject({ updated: 0 });
  });

  test("also among more edges than are read at once", async () => {
    const project = newProject();
    const copies = withDefaults(Array.from({ length: 4001 }, (_, n) => ({ id: `e${n}`, attributes: { weight: n } })));
    await client.importEdges(project, ndjson(...copies));
    await client.compact({ project });
    expect(await client.importEdges(project, ndjson(...copies))).toMatchObject({ updated: 0 });
    const file = ndjson(...copies.with(-1, { ...copies.at(-1), attributes: { user_id: "bob" } }));
    expect(await client.importEdges(project, file)).toMatchObject({ updated: 4001 });
  });
});

describe.concurrent("a merge stands", () => {
  test.for([
    {
      what: "a chain of copies",
      edges: {
        a: { provenance: ["ep1"], t_valid: year(2018) },
        b: { t_valid: year(2020) },
        c: { t_valid: year(2022) },
      },
    },
    {
      what: "a chain of rewordings",
      edges: { a: {}, b: reworded, c: { fact: "Ada is with Acme." } },
      input: { tier: 2 },
    },
    { what: "other bookkeeping", edges: { a: { attributes: { weight: 1 } }, b: { attributes: { weight: 2 } } } },
    { what: "owners that the run ignored", edges: { a: ada, b: {} }, input: { ignore_fields: ["user_id"] } },
    {
      what: "an earlier period",
      edges: { a: { t_valid: year(2010), t_invalid: year(2012) }, b: { t_valid: year(2020) } },
      input: { stale_after_days: null },
    },
    {
      what: "unset times",
      edges: { a: { t_valid: year(1970) }, b: { t_valid: year(2020) }, c: { t_invalid: year(1970) } },
    },
  ])("when the file is unchanged, with $what", async ({ edges, input }) => {
    const { again, dump } = await chain(edges, input);
    const before = await dump();
    expect(await again({ a: {}, b: {}, c: {} })).toMatchObject({ updated: 0, warnings: [] });
    expect(await again({ a: {} })).toMatchObject({ updated: 0, warnings: [] });
    expect(await dump()).toEqual(before);
  });

  test.for([
    {
      what: "bookkeeping changes",
      file: {
        a: { attributes: { ...ada.attributes, weight: 1 } },
        b: { attributes: { ...ada.attributes, weight: 2 } },
      },
    },
    {
      what: "both go to another owner",
      file: { a: { attributes: { user_id: "bob" } }, b: { attributes: { user_id: "bob" } } },
    },
    {
      what: "the file lists the merged edge as deleted",
      file: { a: { deleted_at: year(2025) }, b: { fact: "Ada left Acme." } },
    },
  ])("when $what", async ({ file }) => {
    const { again, live } = await chain({ a: ada, b: ada });
    await again(file);
    expect(await live()).toEqual(["b"]);
  });
});
