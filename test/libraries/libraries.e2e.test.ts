import { Database } from "@compactor/ledger";
import { examineDatabase, parseTableDescription, suggestDescription } from "@compactor/store-postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { dumpAll } from "../own-table/tables.ts";
import { startService } from "../support/service.ts";
import { createMigratedDatabase } from "../support/stack.ts";
import { home, skipped, startLibrary } from "./library.ts";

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

const mem0 = (table, list) => ({
  preset: "mem0",
  table,
  projectOf: (user) => user,
  pointers: `select jsonb_array_elements_text(payload -> '${list}') from ${table}_entities`,
});
const langGraph = (separator) => ({
  preset: "langgraph",
  table: "public.store",
  own: { namespaces: ["memories.*"] },
  projectOf: (user) => `memories${separator}${user}`,
  pointers: "select key from store_vectors",
});

describe.for([
  { language: "Python", ...mem0("public.mem0", "linked_memory_ids") },
  { language: "JavaScript", ...mem0("public.memories", "linkedMemoryIds") },
  { language: "Python", ...langGraph(".") },
  { language: "JavaScript", ...langGraph(":") },
])("the real $preset for $language", ({ preset, language, table, own, projectOf, pointers }) => {
  const edgeTable = { preset, ...own };
  let [service, library] = [];
  /** Who added each memory, by id. */
  const authors = {};

  beforeAll(async () => {
    if (!home) return;
    const DATABASE_URL = await createMigratedDatabase();
    library = await startLibrary(preset, language, DATABASE_URL);
    for (const [user, known] of [...Object.entries(users), ...Object.entries(users)]) {
      for (const words of known.flatMap((fact) => facts[fact])) authors[await library.call("add", user, words)] = user;
    }
    const database = new Database(DATABASE_URL);
    const { description } = await database.transaction((tx) => suggestDescription(tx, table));
    await database.close();
    expect(description).toMatchObject({ preset, table });
    service = await startService({ env: { DATABASE_URL }, edgeTable, limits: { batchChanges: 2 } });
    service.claude.judge = (keep, drop) => (factOf(keep.fact) === factOf(drop.fact) ? "duplicate" : "distinct");
  });
  afterAll(() => Promise.all([library?.stop(), service?.stop()]));

  test("doctor finds nothing amiss but the indexes that many users need", async ({ skip }) => {
    skip(!home, skipped);
    const findings = await examineDatabase(service.context.database, parseTableDescription(edgeTable));
    expect(findings).toContainEqual(expect.objectContaining({ check: "preset", level: "ok" }));
    expect(findings.filter(({ level, check }) => level !== "ok" && check !== "indexes")).toEqual([]);
  });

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

  if (preset === "mem0") {
    test("erases an expired memory with its entities, and undo does not bring it back after delete_all", async ({
      skip,
    }) => {
      skip(!home, skipped);
      const expired = await library.call("add", "ed", "He stays in Oslo.", { expiration_date: "2020-01-01" });
      await library.call("add", "ed", "Likes jam.");
      const named = async () => (await service.sql.unsafe(pointers).values()).flat();
      expect(await named()).toContain(expired);
      const run = await service.compact({ project: "ed" });
      expect(await named()).not.toContain(expired);

      await library.call("erase", "ed");
      expect(await service.changes(await service.undo(run))).toMatchObject([{ skip_reason: "project_emptied" }]);
      expect(await service.store.listProjects(["ed"], { limit: 1 })).toMatchObject({ items: [] });
    });
  } else {
    test("merges leased items whatever is read meanwhile, and the survivor lasts as long as either", async ({
      skip,
    }) => {
      skip(!home, skipped);
      const project = projectOf("ed");
      const older = await library.call("lease", "ed", "Likes jam.");
      const newer = await library.call("lease", "ed", "Likes jam.");
      const leases = async () =>
        Object.fromEntries(
          await service.sql`select key, expires_at::text from store where key in (${older}, ${newer})`.values(),
        );
      await library.call("renew", "ed", older);
      const plan = await service.compact({ project, dry_run: true });
      for (const key of [newer, older]) await library.call("renew", "ed", key);
      const before = await leases();
      expect(before[older]).not.toBe(before[newer]);

      const run = await service.apply(plan);
      expect(await leases()).toEqual({ [newer]: before[older] });
      await service.undo(run);
      expect(await leases()).toEqual(before);
    });
  }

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
