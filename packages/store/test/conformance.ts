import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allCases, judgeOf } from "../../../test/rules/cases.ts";
import { daysFromNow, withDefaults } from "../../../test/support/edges.ts";
import { newProject, type startService } from "../../../test/support/service.ts";
import { hasTemporal } from "../../../test/support/stack.ts";
import { planTonight, storyteller } from "./nights.ts";
import { claimsOf, randomCopies } from "./random-copies.ts";

type Service = Awaited<ReturnType<typeof startService>>;
type Fields = Record<string, unknown>;

/** A store as its owner uses it: these go straight to its database, past the product. */
export interface Opened {
  /** Started with `startService`, and the given options. */
  service: Service;
  insert(project: string, edges: Fields[]): Promise<unknown>;
  /** Sets `fact`, `t_invalid` or `provenance` in one write. False if there is no such live edge. */
  edit(project: string, id: string, fields: Fields): Promise<boolean>;
  erase(project: string, id: string): Promise<unknown>;
  /** The fact of each edge that the store's own readers see, by id. */
  liveFacts(project: string): Promise<Record<string, string>>;
  /** All that the store holds of the project, with its types. */
  dump(project: string): Promise<unknown>;
  stop?(): Promise<unknown>;
}

export interface Fixture {
  name: string;
  /** What this machine lacks to run it, if anything. */
  missing?: string;
  open(options: { limits: object }): Promise<Opened>;
  /** Spells a case's id as the store needs it. It must keep the order of ids of one length. */
  idOf?(project: string, id: string): string;
  /** The sentence in a fact as Claude sees it, where the store shows more. */
  sentenceIn?(fact: string): string;
  /** Set if the store takes vectors of only one length. It must take 6. */
  hasOneVectorLength?: boolean;
  /** Set if the store keeps more of a node than its name. */
  keepsNodes?: boolean;
  /** Why the store's fields cannot express a case, if so. */
  cannotExpress?(example: { edges: Fields[]; input?: Fields; expect?: Fields }): string | undefined;
}

const copies = (fact: string, older = {}) => [
  { id: `${fact}-1`, fact, ...older },
  { id: `${fact}-2`, fact },
];

/** What every store must pass. In a `db` file there are no workflows, so it leaves out their results and schedules. */
export function describeStore({
  name,
  missing,
  open,
  idOf = (_, id) => id,
  sentenceIn = (fact) => fact,
  cannotExpress,
  hasOneVectorLength,
  keepsNodes = false,
}: Fixture) {
  let store: Opened;
  const succeeded = (counts) => ({
    status: "succeeded",
    error: null,
    counts,
    ...(hasTemporal() && { returned: counts }),
  });
  const testWithTemporal = hasTemporal() ? test : () => {};

  /** A new project with these edges, or else a skipped test. */
  async function given(example, skip) {
    const why = missing ?? cannotExpress?.(example);
    skip(why !== undefined, why);
    const project = newProject();
    const id = (short) => idOf(project, short);
    const edges = withDefaults(example.edges).map((edge) => ({ ...edge, id: id(edge.id) }));
    await store.insert(project, edges);
    const fates = async (run) => {
      const changes = await store.service.changes(run);
      const shortOf = (full) => example.edges.find((edge) => id(edge.id) === full).id;
      return Object.fromEntries(changes.map((change) => [shortOf(change.edge_id), change.skip_reason ?? change.state]));
    };
    return { project, id, fates, before: await store.dump(project) };
  }

  async function passesCase(example, { expect, skip }) {
    const { merged, gone, fields = {}, pairs_asked, ...counts } = example.expect;
    const [{ project, id, before }, neighbour] = [await given(example, skip), await given(example, skip)];
    const { service } = store;
    // On a graph, history is kept unless a run says otherwise.
    const input = { keep_history: false, ...example.input };
    if (example.input?.tier === 2) {
      await service.sql`truncate compactor.verdicts`;
      const judge = (...pair) => judgeOf(example)(...pair.map(({ fact }) => ({ fact: sentenceIn(fact) })));
      Object.assign(service.claude, { judge, requests: [] });
    }
    const plan = await service.compact({ project, ...input, dry_run: true });
    expect(plan).toMatchObject(succeeded(counts));
    expect(await store.dump(project)).toEqual(before);

    const isDirect = allCases.indexOf(example) % 2 === 0;
    const run = await (isDirect ? service.compact({ project, ...input }) : service.apply(plan));
    expect(run).toMatchObject(succeeded(counts));
    const stay = example.edges.filter((edge) => !(edge.id in merged || gone.includes(edge.id) || edge.deleted_at));
    expect(Object.keys(await store.liveFacts(project)).sort()).toEqual(stay.map((edge) => id(edge.id)).sort());
    const find = (short) => service.store.findEdge(project, id(short));
    for (const [drop, keep] of Object.entries(merged))
      expect(await find(drop)).toMatchObject({ merged_into: id(keep) });
    for (const erased of gone) expect(await find(erased)).toBeUndefined();
    for (const [survivor, expected] of Object.entries(fields)) {
      const edge = await find(survivor);
      expect({ ...edge, provenance: edge.provenance.toSorted() }).toMatchObject(expected);
    }
    if (pairs_asked !== undefined && example.input?.tier === 2)
      expect(service.claude.pairsAsked()).toHaveLength(pairs_asked);
    expect(await store.dump(neighbour.project)).toEqual(neighbour.before);

    if (stay.length < example.edges.length) expect(await service.undo(run)).toMatchObject(succeeded(counts));
    expect(await store.dump(project)).toEqual(before);
  }

  describe(name, () => {
    beforeAll(async () => {
      if (!missing) store = await open({ limits: { batchChanges: 12 } });
    });
    afterAll(async () => {
      await store?.service.stop();
      await store?.stop?.();
    });

    // Tier 2 has one stand-in for Claude, so its cases take turns.
    const asksClaude = ({ input }) => input?.tier === 2;
    test.concurrent.for(allCases.filter((example) => !asksClaude(example)))("$name", passesCase);
    test.for(allCases.filter(asksClaude))("$name", passesCase);

    test.concurrent.for(randomCopies)(
      "loses no words, field or event of random copies $seed",
      async (example, { expect, skip }) => {
        const { project, id, before } = await given(example, skip);
        const run = await store.service.compact({ project });
        const live = await store.liveFacts(project);
        const left = await Promise.all(
          example.edges
            .filter((edge) => id(edge.id) in live)
            .map(async (edge) => ({
              ...edge,
              t_valid: (await store.service.store.findEdge(project, id(edge.id))).t_valid,
            })),
        );
        expect(left.length).toBeLessThan(example.edges.length - 10);
        expect(new Set(left.flatMap(claimsOf))).toEqual(new Set(example.edges.flatMap(claimsOf)));
        await store.service.undo(run);
        expect(await store.dump(project)).toEqual(before);
      },
    );

    test.concurrent("checks a merge again before it is applied", async ({ expect, skip }) => {
      const facts = ["reworded", "erased", "outgrown", "orphaned", "plain"];
      const { project, id, fates } = await given({ edges: facts.flatMap((fact) => copies(fact)) }, skip);
      const plan = await store.service.compact({ project, dry_run: true });
      await store.edit(project, id("reworded-1"), { fact: "other" });
      await store.edit(project, id("outgrown-2"), { fact: "another" });
      await store.erase(project, id("erased-1"));
      await store.erase(project, id("orphaned-2"));
      const { [id("plain-1")]: _, ...others } = await store.liveFacts(project);
      expect(await fates(await store.service.apply(plan))).toEqual({
        "reworded-1": "edge_changed",
        "erased-1": "edge_missing",
        "outgrown-1": "survivor_changed",
        "orphaned-1": "survivor_missing",
        "plain-1": "applied",
      });
      expect(await store.liveFacts(project)).toEqual(others);
    });

    test.concurrent("checks the dates again, before a change and before its undo", async ({ expect, skip }) => {
      const edges = [{ id: "revived", t_invalid: -40 }, ...copies("ended"), ...copies("later")];
      const { project, id, fates } = await given({ edges }, skip);
      const plan = await store.service.compact({ project, dry_run: true });
      await store.edit(project, id("revived"), { t_invalid: null });
      await store.edit(project, id("ended-2"), { t_invalid: daysFromNow(9) });
      const run = await store.service.apply(plan);
      expect(await fates(run)).toEqual({
        revived: "no_longer_stale",
        "ended-1": "survivor_changed",
        "later-1": "applied",
      });
      await store.edit(project, id("later-2"), { t_invalid: daysFromNow(9) });
      expect(await fates(await store.service.undo(run))).toEqual({ "later-1": "survivor_ended" });
    });

    test.concurrent("restores only by force a copy whose survivor was corrected or erased", async ({
      expect,
      skip,
    }) => {
      const edges = [...copies("vegan"), ...copies("erased"), { id: "erased-3", fact: "erased" }];
      const { project, id, fates } = await given({ edges }, skip);
      const before = await store.liveFacts(project);
      const run = await store.service.compact({ project });
      await store.edit(project, id("vegan-2"), { fact: "no longer vegan" });
      await store.erase(project, id("erased-3"));
      const corrected = await store.liveFacts(project);
      expect(await fates(await store.service.undo(run))).toEqual({
        "vegan-1": "survivor_changed",
        "erased-1": "survivor_missing",
        "erased-2": "survivor_missing",
      });
      expect(await store.liveFacts(project)).toEqual(corrected);

      const edge_ids = [id("vegan-1"), id("erased-1")];
      await store.service.undo(run, { edge_ids, force: true });
      const restored = Object.fromEntries(edge_ids.map((edge) => [edge, before[edge]]));
      expect(await store.liveFacts(project)).toEqual({ ...corrected, ...restored });
    });

    test.concurrent("restores an erased edge only by force once the owner has emptied the project", async ({
      expect,
      skip,
    }) => {
      const edges = [
        { id: "old", fact: "ended", t_invalid: -40 },
        { id: "new", fact: "current" },
      ];
      const { project, id, fates } = await given({ edges }, skip);
      const run = await store.service.compact({ project });
      await store.erase(project, id("new"));
      expect(await fates(await store.service.undo(run))).toEqual({ old: "project_emptied" });
      expect(await store.liveFacts(project)).toEqual({});
      expect(await fates(await store.service.undo(run, { edge_ids: [id("old")], force: true }))).toEqual({
        old: "undone",
      });
    });

    test.concurrent("counts the copies that would fold, in any script, and keeps them from a decided wording", async ({
      expect,
      skip,
    }) => {
      const spellings = [
        ["АДА\u00a0РАБОТАЕТ.", "Ада работает"],
        ["Ada\u3000sings\n", "ada sings"],
        ["Ada  DANCES daily", "Ada dances daily"],
        ["\u212aIM U\u0308BT", "Kim übt."],
      ];
      const edges = spellings.flatMap((facts, n) => facts.map((fact, place) => ({ id: `${n}-${place}`, fact })));
      const input = { fold_text: true };
      const { project, id, fates } = await given({ edges }, skip);
      const { details, warnings } = await store.service.compact({ project, dry_run: true });
      const run = await store.service.compact({ project, ...input });
      if (cannotExpress?.({ edges, input })) return expect([warnings, await fates(run)]).toEqual([{}, {}]);
      expect([details.folded_copies, Object.keys(warnings)]).toEqual([4, ["folded_copies"]]);
      expect(await fates(run)).toEqual({ "0-0": "applied", "1-0": "applied", "2-0": "applied", "3-0": "applied" });
      await store.service.undo(run, { edge_ids: [id("1-0")], keep_apart: true });
      await store.insert(project, withDefaults([{ id: id("1-2"), fact: "ADA SINGS" }]));
      expect((await store.service.compact({ project, ...input })).counts.exact_deduped).toBe(0);
    });

    test.concurrent("undoes two runs, of which the second merged the first one's survivor", async ({
      expect,
      skip,
    }) => {
      const { project, id } = await given({ edges: copies("fact", { provenance: ["first"] }) }, skip);
      const [newest] = withDefaults([{ id: id("fact-3"), fact: "fact", created_at: "2025-06-01T00:00:00Z" }]);
      await store.insert(project, [newest]);
      const before = await store.dump(project);
      await store.erase(project, newest.id);
      const first = await store.service.compact({ project });
      await store.insert(project, [newest]);
      const second = await store.service.compact({ project });
      const found = await store.service.store.findEdge(project, id("fact-1"));
      expect(found).toMatchObject({ merged_into: id("fact-2"), resolved_id: newest.id });
      for (const run of [first, second]) expect((await store.service.undo(run)).counts.exact_deduped).toBe(1);
      expect(await store.dump(project)).toEqual(before);
    });

    test("compares only what changed between two nights, and plans as a full scan does", async ({ skip }) => {
      const [story, length] = [storyteller(1), hasOneVectorLength ? 6 : undefined];
      const { project, id } = await given({ edges: [] }, skip);
      const edges = [];
      const add = (some) => {
        edges.push(...some);
        return store.insert(
          project,
          some.map((edge) => ({ ...edge, id: id(edge.id) })),
        );
      };
      await add(story.edges(40, length));
      await planTonight(store.service, { project });
      for (let night = 0; night < 3; night++) {
        const [gone, moved] = [edges.shift(), edges.shift()];
        for (const edge of [gone, moved]) await store.erase(project, id(edge.id));
        await add([...story.edges(2, length), { ...moved, embedding: story.vector(length) }]);
        await store.edit(project, id(story.pick(edges).id), { fact: `Rewritten ${"again ".repeat(night)}` });
        if (night === 1) await store.service.undo(await store.service.compact({ project }));
        const { compared, all, pairs } = await planTonight(store.service, { project });
        expect([compared > 0, compared < all / 3, pairs > 0]).toEqual([true, true, true]);
      }
    });

    test("finds the edges that hold every word, in any case, with no wildcards", async ({ skip }) => {
      const facts = { a: "Zoë pays 50% (net).", b: "ZOË pays 500 net", c: "ΟΔΟΣ a_b c\\d it's", d: "οδος axb" };
      const edges = Object.entries(facts).map(([id, fact]) => ({ id, fact }));
      const [{ project, id }] = [await given({ edges }, skip), await given({ edges }, skip)];
      const find = async (text, paging = { limit: 9 }) => {
        const search = { words: text.split(" "), signal: new AbortController().signal };
        return store.service.store.listEdges({ project, search }, paging);
      };
      const wanted = {
        "NET zoË": "ab",
        "50%": "a",
        "ë.": "",
        "(net).": "a",
        a_b: "c",
        "\\": "c",
        "T'S": "c",
        οδος: "cd",
        "zoë οδος": "",
      };
      for (const [text, ids] of Object.entries(wanted)) {
        expect(
          (await find(text)).items.map((edge) => edge.id),
          text,
        ).toEqual([...ids].map(id));
      }
      const first = await find("pays", { limit: 1 });
      expect(await find("pays", { limit: 1, after: first.next })).toMatchObject({
        items: [{ id: id("b") }],
        next: null,
      });
      const [{ source, relation, target }] = first.items;
      expect((await find(`${id("a")} ${source} ${relation} ${target} 50%`.toUpperCase())).items).toEqual(first.items);
    });

    testWithTemporal("a schedule passes over a project until someone else changes it", async ({ skip }) => {
      const along = (axis) => [0, 1, 2, 3, 4, 5].map((place) => Number(place === axis));
      const other = { id: "other", fact: "other", embedding: along(1) };
      const edges = [...copies("fact").map((copy) => ({ ...copy, embedding: along(0) })), other];
      const { project, id } = await given({ edges, input: { tier: 2 } }, skip);
      store.service.claude.judge = () => "distinct";
      const passed = [];
      const night = async () => {
        const firing = await store.service.fire({ projects: [project], input: { tier: 2 }, skip_unchanged: true });
        passed.push(firing.outcomes.failed ? "failed" : firing.outcomes.unchanged);
      };
      await night().then(night);
      await store.erase(project, id("other"));
      const [, , turned] = withDefaults([{}, {}, { ...other, id: id("other"), embedding: along(0) }]);
      await store.insert(project, [turned]);
      await night().then(night);
      await store.edit(project, id("other"), { fact: "fact" });
      await night();
      expect(passed).toEqual([0, 1, 0, 1, 0]);
    });

    test("marks each edge and node, and a write changes the marks of only what it touched", async ({ skip }) => {
      const { project, id } = await given({ edges: ["a", "b", "c"].map((fact) => ({ id: fact, fact })) }, skip);
      const readMarks = async (nodes) => {
        const marks = [];
        await store.service.store.readMarks(project, { vectors: false, exactFor: [], nodes }, (mark) =>
          marks.push(mark),
        );
        const ofEdges = marks.filter((mark) => mark.id !== "").sort((a, b) => (a.id < b.id ? -1 : 1));
        return { ofEdges, ofNodes: new Set(marks.filter((mark) => mark.id === "")) };
      };
      const before = await readMarks(true);
      const [a, b, c] = before.ofEdges;
      expect(before.ofEdges.map((mark) => mark.id)).toEqual(["a", "b", "c"].map(id));
      expect(before.ofNodes.size).toBe(keepsNodes ? 2 : 0);
      expect(await readMarks(false)).toEqual({ ...before, ofNodes: new Set() });

      await store.edit(project, id("b"), { fact: "other" });
      const edited = await readMarks(true);
      expect(edited).toEqual({ ...before, ofEdges: [a, { ...b, rest: expect.any(String) }, c] });
      expect(edited.ofEdges[1].rest).not.toBe(b.rest);

      await store.erase(project, id("b"));
      const erased = await readMarks(true);
      expect([erased.ofEdges, erased.ofNodes.size]).toEqual([[a, c], before.ofNodes.size]);
      for (const mark of erased.ofNodes) expect([...before.ofNodes]).not.toContainEqual(mark);
    });

    /** Does some work between two batches of a run. No batch can begin while someone holds the run's row. */
    async function betweenBatches(run, work) {
      for (let isDone = false; !isDone; ) {
        isDone = await store.service.sql.begin(async (tx) => {
          const [{ finished_at }] =
            await tx`select finished_at from compactor.runs where id = ${run.id} for no key update`;
          expect(finished_at).toBeNull();
          const applied = await tx`select from compactor.changes where run = ${run.number} and state = 'applied'`;
          if (applied.length > 0) await work();
          return applied.length > 0;
        });
      }
    }

    test("loses no write of a writer beside the run", async ({ skip }) => {
      const facts = Array.from({ length: 120 }, (_, n) => `fact${n}`);
      const { project } = await given({ edges: facts.flatMap((fact) => copies(fact)) }, skip);
      const started = await store.service.start({ project });
      const written = {};
      const rewriteOneSide = async ({ seq, edge_id, survivor_id }) => {
        const edge = seq % 2 === 0 ? edge_id : survivor_id;
        if (await store.edit(project, edge, { fact: `new ${seq}` })) written[edge] = `new ${seq}`;
      };

      // The last ten changes meet their write for certain. All the others race theirs.
      let plan = [];
      await betweenBatches(started, async () => {
        plan = await store.service.changes(started);
        for (const change of plan.slice(-10)) await rewriteOneSide(change);
      });
      expect(Object.keys(written)).toHaveLength(10);
      const queue = plan.slice(0, -10).values();
      const writer = async () => {
        for (const change of queue) await rewriteOneSide(change);
      };
      const [run] = await Promise.all([store.service.ended(started), writer(), writer()]);

      expect(run.status).toBe("succeeded");
      const reasons = (await store.service.changes(run)).slice(-10).map(({ skip_reason }) => skip_reason);
      expect(reasons).toEqual(Array(5).fill(["survivor_changed", "edge_changed"]).flat());
      const after = await store.liveFacts(project);
      expect(after).toMatchObject(written);
      expect(Object.keys(after)).toHaveLength(2 * facts.length - run.counts.exact_deduped);
      expect(run.counts.exact_deduped).toBeGreaterThan(0);
      expect(run.counts.exact_deduped + run.details.skipped).toBe(facts.length);
    });
  });
}
