import { Database } from "@compactor/ledger";
import { suggestDescription } from "@compactor/store-postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dumpAll } from "../own-table/tables.ts";
import { serve } from "../support/http-stand-in.ts";
import { startService } from "../support/service.ts";
import { createMigratedDatabase } from "../support/stack.ts";
import { home, startLibrary } from "./library.ts";

const skipped = "they need Python: run `npm run test:libraries`";
if (!home) console.warn(`The tests with the real mem0 and LangGraph are skipped, as ${skipped}.`);

/** Each fact in its wordings. Some facts are as near to each other as rewordings are. */
const facts = {
  job: ["She works at Acme as a nurse.", "She is a nurse at Acme.", "She is employed by Acme as a nurse."],
  home: ["He lives in Lisbon.", "He resides in Lisbon."],
  tea: ["Likes green tea."],
  noTea: ["Does not like green tea."],
  dog: ["Has a dog named Rex.", "Owns a dog called Rex."],
  nuts: ["Is allergic to peanuts."],
};
const users = { ada: ["job", "tea", "noTea", "dog"], bo: ["home", "tea", "dog"], cy: ["job", "nuts"] };
const factOf = (words: string) => Object.keys(facts).find((fact) => facts[fact].some((one) => words.includes(one)));

describe.for([
  {
    preset: "mem0",
    table: "public.mem0",
    projectOf: (user) => user,
    pointers: "select jsonb_array_elements_text(payload -> 'linked_memory_ids') from mem0_entities",
  },
  {
    preset: "langgraph",
    table: "public.store",
    own: { namespaces: ["memories.*"] },
    projectOf: (user) => `memories.${user}`,
    pointers: "select key from store_vectors",
  },
])("the real $preset", ({ preset, table, own, projectOf, pointers }) => {
  let [service, library, unused] = [];
  /** Who added each memory, by id. */
  const authors = {};

  beforeAll(async () => {
    if (!home) return;
    const DATABASE_URL = await createMigratedDatabase();
    unused = await serve(() => ({ status: 400 }));
    library = await startLibrary(preset, DATABASE_URL, unused.url);
    for (const [user, known] of [...Object.entries(users), ...Object.entries(users)]) {
      for (const words of known.flatMap((fact) => facts[fact])) authors[await library.call("add", user, words)] = user;
    }
    const database = new Database(DATABASE_URL);
    const { description } = await database.transaction((tx) => suggestDescription(tx, table));
    await database.close();
    expect(description).toMatchObject({ preset, table });
    const edgeTable = { ...description, ...own };
    service = await startService({ env: { DATABASE_URL }, edgeTable, limits: { batchChanges: 2 } });
    service.claude.judge = (keep, drop) => (factOf(keep.fact) === factOf(drop.fact) ? "duplicate" : "distinct");
  });
  afterAll(() => Promise.all([library?.stop(), service?.stop(), unused?.close()]));

  test("finds each fact once after a run, for its own user only, and undo restores every table", async ({ skip }) => {
    skip(!home, skipped);
    const before = await dumpAll(service.sql);
    const { items: projects } = await service.store.listProjects("all", { limit: 10 });
    expect(projects).toEqual(Object.keys(users).map(projectOf));
    const runs = [];
    for (const project of projects) runs.push(await service.compact({ project, tier: 2, similarity_threshold: 0.75 }));
    expect((await service.keptPairs(runs[0])).map(({ reason }) => reason)).toContain("distinct");

    const live = [];
    for (const [user, known] of Object.entries(users)) {
      const listed = await library.call("list", user);
      live.push(...Object.keys(listed));
      expect(Object.values(listed).map(factOf).sort()).toEqual(known.toSorted());
      for (const fact of Object.keys(facts)) {
        const found = await library.call("search", user, facts[fact][0]);
        expect(Object.keys(found).filter((id) => authors[id] !== user)).toEqual([]);
        expect(Object.values(found).filter((words) => factOf(words) === fact)).toHaveLength(+known.includes(fact));
      }
    }
    const named = (await service.sql.unsafe(pointers).values()).flat();
    expect(named.length).toBeGreaterThanOrEqual(5);
    expect(live).toEqual(expect.arrayContaining(named));

    for (const run of runs) expect((await service.undo(run)).counts).toEqual(run.counts);
    expect(await dumpAll(service.sql)).toEqual(before);
  });

  test("loses no write that it makes all through a run", async ({ skip }) => {
    skip(!home, skipped);
    const add = (words) => library.call("add", "di", words);
    const pairs = [];
    for (let n = 0; n < 80; n++) pairs.push([await add(`Fact ${n} of Acme.`), await add(`Fact ${n} of Acme.`)]);
    const started = await service.start({ project: projectOf("di") });
    await expect.poll(async () => (await service.changes(started)).length, { interval: 5 }).toBeGreaterThan(0);
    let run: Awaited<ReturnType<typeof service.ended>> | undefined;
    const ended = service.ended(started).then((result) => {
      run = result;
    });
    const [written, touched] = [{}, new Set()];
    for (let turn = 0; !run; turn++) {
      const [id, words] = [pairs[turn]?.[turn % 2], `News ${turn} of Acme.`];
      if (id && (await library.call("update", "di", id, words))) {
        written[id] = words;
        touched.add(turn);
      }
      written[await add(`More ${turn} of Acme.`)] = `More ${turn} of Acme.`;
    }
    await ended;

    expect(run.status).toBe("succeeded");
    expect([run.counts.exact_deduped > 0, run.details.skipped > 0]).toEqual([true, true]);
    const after = await library.call("list", "di");
    expect(after).toMatchObject(written);
    const untouched = [...pairs.keys()].filter((n) => !touched.has(n)).map((n) => `Fact ${n} of Acme.`);
    expect(Object.values(after)).toEqual(expect.arrayContaining(untouched));
    // Nor did a write land in a row just before it was dropped.
    expect(JSON.stringify((await service.changes(run)).map(({ image }) => image))).not.toContain("News");
  });
});
