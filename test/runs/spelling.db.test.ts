import { afterAll, expect, test } from "vitest";
import { dumpEdges, insertEdges, mergesIn } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

// Past three edges, the scan is split into pieces.
const service = await startService({ limits: { inlineScanBytes: 3 * 4096, blockBytes: 2 * 4096 } });
afterAll(() => service.stop());
service.claude.judge = () => "duplicate";

const sentence = (id, fact, more = {}) => ({ id, source: "", relation: "", target: "", fact, ...more });
const rewordings = [sentence("old", "She works as a nurse at Acme."), sentence("new", "She works at Acme as a nurse.")];

async function compact(edges, input = {}) {
  const project = newProject();
  await insertEdges(service.sql, project, edges);
  const run = await service.compact({ project, tier: 2, ...input });
  return {
    ...run,
    merges: mergesIn(await dumpEdges(service.sql, project)),
    codes: Object.keys(run.warnings),
  };
}

test.each([1, 5])(
  "sentences without vectors are compared by spelling, beside %i others, and the run says so",
  async (count) => {
    const others = ["Likes green tea.", "Owns a bicycle.", "住在里斯本", "Is allergic to nuts.", "Plays chess."].slice(
      0,
      count,
    );
    const run = await compact([...rewordings, ...others.map((fact) => sentence(fact, fact))]);
    expect(run).toMatchObject({ merges: { old: "new" }, codes: ["compared_spellings"] });
    expect(run.details).toMatchObject({ candidate_pairs: 1, without_embedding: 0 });
    expect(run.details.similarity_histogram[0].above).toBe(0.6);
  },
);

test.each([0.9, 0.95])("a threshold of %d that is given holds for spellings too", async (similarity_threshold) => {
  const loose = [
    sentence("old", "She works as a nurse at Acme."),
    sentence("new", "She is working as a nurse at Acme."),
  ];
  expect((await compact(loose)).merges).toEqual({ old: "new" });
  expect((await compact(loose, { similarity_threshold })).merges).toEqual({});
});

test("one vector in the project, and spellings are not compared", async () => {
  const run = await compact([...rewordings, sentence("other", "Likes tea.", { embedding: [1, 0] })]);
  expect(run.merges).toEqual({});
  expect(run.codes).toEqual(["without_embedding"]);
});

test("what is observed of two entities, or belongs to two users, is never a pair", async () => {
  const [one, other] = rewordings;
  const observed = await compact([
    { ...one, source: "Ada" },
    { ...other, source: "Eve" },
  ]);
  const owned = await compact([{ ...one, attributes: { user_id: "ada" } }, other]);
  expect([observed.merges, owned.merges]).toEqual([{}, {}]);
});
