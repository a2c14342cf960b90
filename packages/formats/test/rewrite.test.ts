import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { whyNotRewritable } from "../src/index.ts";
import { cutsOf, Splicer } from "../src/rewrite/splices.ts";
import { fuzzRuns } from "./any-file.ts";
import { bytesOf, ndjson, read, refusal, rewrite, without } from "./reading.ts";

const byLine = (content, fates) => rewrite(content, ({ line }) => fates[line]);
const inherited = { provenance: ["a", "b"], t_valid: "2020-01-01T00:00:00Z" };

describe("a survivor", () => {
  test("changes only in the inherited values, and all other lines stay", async () => {
    const survivor =
      '{ "id": 9007199254740993, "source":"a", "target":"b", "x":{"provenance":1.0}, "y":-Infinity, "provenance": [] }';
    const output = await byLine(`{"source":"a","target":"b"}\r\n\r\nbroken\r\n${survivor}\r\n`, {
      1: "drop",
      4: inherited,
    });
    const patched = survivor.replace("[] }", '["a","b"] ,"t_valid":"2020-01-01T00:00:00Z"}');
    expect(String(output)).toBe(`\r\nbroken\r\n${patched}\r\n`);
  });

  const { provenance: episodes, t_valid } = inherited;
  test.each([
    ["Zep", (more) => ({ sourceNodeUuid: "a", targetNodeUuid: "b", ...more }), { episodes, validAt: t_valid }],
    [
      "MCP",
      (more) => ({ type: "relation", from: "a", to: "b", ...more }),
      { provenance: episodes, validFrom: "1 Jan 2020" },
    ],
    [
      "APOC",
      (properties) => ({ label: "R", start: { id: 1 }, end: { id: 2 }, properties }),
      { episodes, valid_at: t_valid },
    ],
    ["Qdrant", (more) => ({ id: 1, payload: { data: "d", ...more } }), { episodes, valid_from: 1577836800000 }],
  ])("of %s gains a field that it lacked, as the dropped row wrote it", async (_, record, fields) => {
    const output = await byLine(ndjson(record({}), record(fields)), { 1: inherited, 2: "drop" });
    expect(String(output)).toBe(ndjson(record(fields)));
  });

  const bm25 = { indices: [3], values: [1] };
  test.each([
    [null, [1, 0], [1, 0]],
    [null, { text: [1, 0] }, { text: [1, 0] }],
    [{ bm25 }, { "": [1, 0], bm25 }, { bm25, "": [1, 0] }],
    [{ text: [0, 1], image: [1, 1] }, { text: [1, 0] }, { text: [0, 1], image: [1, 1] }],
  ])("with the vectors %j of Qdrant inherits %j by name, and loses none", async (own, dropped, expected) => {
    const point = (id, vector) => ({ id, payload: { data: "d" }, vector });
    const output = await byLine(ndjson(point(1, own), point(2, dropped)), { 1: { embedding: [1, 0] }, 2: "drop" });
    expect(String(output)).toBe(ndjson(point(1, expected)));
  });

  test("takes a later time of creation only from a row that had one", async () => {
    const later = { created_at: "2026-03-02T00:00:00Z" };
    const older = { text: "Drinks cocoa at night", createdAt: 1772323200000 };
    const output = await byLine(ndjson(older, { text: "Drinks cocoa", createdAt: 1772409600000 }), {
      1: later,
      2: "drop",
    });
    expect(String(output)).toBe(ndjson({ ...older, createdAt: 1772409600000 }));
    expect(String(await byLine(ndjson(older, { text: "Drinks cocoa" }), { 1: later, 2: "drop" }))).toBe(ndjson(older));
  });

  test.each([
    ["utf8", false],
    ["utf8", true],
    ["utf-16be", true],
    ["windows-1252", false],
  ])("keeps a CSV's title, delimiter, line ends and gzip in %s (marked: %s)", async (encoding, addBOM) => {
    const file = (rows) =>
      iconv.encode(`Mémoire\r\nSource;Target;Fact;Provenance\r\n${rows}"é"; x;;`, encoding, { addBOM });
    const input = gzipSync(file('a;b;"one\r\ntwo";\r\na;b;\'=1;a\r\n\r\n'));
    expect(gunzipSync(await byLine(input, { 3: "drop", 5: inherited }))).toEqual(
      file('a;b;\'=1;"[""a"",""b""]"\r\n\r\n'),
    );
  });
});

describe("a JSON document", () => {
  const sentence = fc
    .string({ unit: fc.constantFrom(...'ab ",[]{}\\\né😀'), minLength: 1, maxLength: 6 })
    .map((text) => `x${text}`);
  /** Each gives the document for a list of numbered sentences. */
  const shapes = {
    list: (rows) => rows.map(([id, text]) => ({ id, text, history: [{ text: "was" }] })),
    mem0: (rows) => ({
      results: rows.map(([id, memory]) => ({ history: [{ memory: "was" }], id, memory })),
      relations: [],
    }),
    Qdrant: (rows) => ({
      result: { points: rows.map(([id, data]) => ({ id, payload: { data }, vector: [1, 0] })) },
      status: "ok",
    }),
    "edges by id": (rows) => ({
      edges: Object.fromEntries(rows.map(([id, fact]) => [id, { source: "a", target: "b", fact }])),
    }),
    Chroma: (rows) => ({
      ids: rows.map(([id]) => id),
      embeddings: rows.map(([id]) => [id.length, 1]),
      documents: rows.map(([, text]) => text),
      uris: null,
      metadatas: rows.map(([id]) => (id === "r1" ? null : { origin: id })),
    }),
    MCP: (rows) => ({
      entities: [{ name: "a", entityType: "t", observations: rows.map(([, text]) => text) }],
      relations: [],
    }),
    LightRAG: (rows) => ({
      embedding_dim: 1,
      data: rows.map(([__id__, content]) => ({ __id__, src_id: "a", tgt_id: "b", content })),
      matrix: Buffer.from(Float32Array.from(rows, ([id]) => Number(id.slice(1))).buffer).toString("base64"),
    }),
  };

  test.each(Object.keys(shapes))("of %s is, without any of its rows, the document of the others", async (shape) => {
    const choices = fc.array(fc.tuple(sentence, fc.boolean()), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(choices, fc.constantFrom(0, 2, "\t"), async (chosen, indent) => {
      const rows = chosen.map(([text], place) => [`r${place}`, text]);
      const left = rows.filter((_, place) => !chosen[place][1]);
      const text = JSON.stringify(shapes[shape](rows), null, indent);
      expect((await read(text)).edges.map(({ fact }) => fact)).toEqual(chosen.map(([fact]) => fact));
      const output = String(await rewrite(text, (_, place) => (chosen[place][1] ? "drop" : "keep")));
      expect(JSON.parse(output)).toEqual(shapes[shape](left));
      if (left.length > 0) expect(output).toBe(JSON.stringify(shapes[shape](left), null, indent));
    });
    await fc.assert(property, fuzzRuns(60));
  });

  test.each(Object.keys(shapes))("of %s is rewritten right across many blocks", async (shape) => {
    const rows = Array.from({ length: 3000 }, (_, place) => [
      `r${place}`,
      `Sentence é ${place} ${"x".repeat(place % 90)}`,
    ]);
    const stays = (_, place) => place > 1500 && place % 3 === 0;
    const output = await rewrite(JSON.stringify(shapes[shape](rows), null, 1), (row, place) =>
      stays(row, place) ? "keep" : "drop",
    );
    expect(String(output) === JSON.stringify(shapes[shape](rows.filter(stays)), null, 1)).toBe(true);
  });

  test("is spliced the same wherever its text is cut into parts", () => {
    const text = "[ 1 , 2 ,\n 3 , 4 ]";
    const spans = [
      { start: 2, end: 3, previousEnd: null },
      { start: 6, end: 7, previousEnd: 3 },
      { start: 15, end: 16, previousEnd: 12 },
    ];
    for (let at = 0; at <= text.length; at++) {
      const splicer = new Splicer(cutsOf(spans));
      expect(splicer.write(text.slice(0, at)) + splicer.write(text.slice(at))).toBe("[ 3 ]");
    }
  });

  test("is patched inside a member, whatever stands around it", async () => {
    const document = (more) => JSON.stringify({ edges: { e1: { source: "a", target: "b", ...more } } });
    expect(String(await rewrite(document({}), () => inherited))).toBe(document(inherited));
  });

  test("that is one of several goes whole", async () => {
    expect(await without('{\n"text": "a"\n}\n{\n"text": "b"\n}\n', 0)).toBe('\n{\n"text": "b"\n}\n');
  });
});

describe("merged nodes", () => {
  const entity = (name, entityType, ...observations) => ({ type: "entity", name, entityType, observations });
  const relation = (from) => ({ type: "relation", from, to: "Armonk", relationType: "in" });
  const newNames = new Map([
    ["IBM", "I.B.M."],
    ["Big Blue", "I.B.M."],
  ]);
  const fateOf = ({ edge }) =>
    edge.fact === "Copy" ? "drop" : newNames.has(edge.source) ? { source: "I.B.M." } : "keep";
  const asDocument = (...records) =>
    JSON.stringify(
      { entities: records.filter(({ name }) => name), relations: records.filter(({ from }) => from) },
      null,
      2,
    );

  test.each([ndjson, asDocument])("give their observations to the surviving entity, and lose no type", async (file) => {
    const before = file(
      entity("IBM", "company", "Copy", "Old"),
      entity("I.B.M.", "company", "Large"),
      entity("Big Blue", "nickname", "Blue"),
      relation("IBM"),
    );
    const after = file(
      entity("I.B.M.", "company", "Large", "Old", "Blue"),
      entity("Big Blue", "nickname"),
      relation("I.B.M."),
    );
    expect(String(await rewrite(before, fateOf, {}, newNames)).replace(/\[\s+\]/, "[]")).toBe(after);
  });

  test("rename the entity where the surviving name has none", async () => {
    const before = ndjson(entity("IBM", "company"), entity("Big Blue", "company", "Blue"), relation("I.B.M."));
    expect(String(await rewrite(before, fateOf, {}, newNames))).toBe(
      ndjson(entity("I.B.M.", "company", "Blue"), relation("I.B.M.")),
    );
  });

  test("are text in a spreadsheet", async () => {
    expect(String(await rewrite("source,target\nIBM,b\n", () => ({ source: "=IBM" })))).toBe(
      "source,target\n'=IBM,b\n",
    );
  });

  test("cannot be written where nodes are objects", async () => {
    const open = () => bytesOf(ndjson({ source: { id: "IBM" }, target: { id: "b" }, type: "R" }));
    expect(await whyNotRewritable(open)).toBeUndefined();
    expect(await whyNotRewritable(open, {}, { renamesNodes: true })).toMatch(/more than names/);
  });
});

test.each([
  ['{"text":"a"}\n', '{"text":"a","t_invalid":"2026-01-01T00:00:00Z"}\n'],
  ["text,valid_to\na,\n", "text,valid_to\na,2026-01-01T00:00:00Z\n"],
  ["text\na\n", undefined],
  ["- a\n", undefined],
  ['{"name":"Ada","observations":["a"]}\n', undefined],
])("the end of a fact is written into %j as %j, or refused up front", async (text, ended) => {
  const obstacle = await whyNotRewritable(() => bytesOf(text), {}, { endsFacts: true });
  expect(obstacle ? undefined : String(await rewrite(text, () => ({ t_invalid: "2026-01-01T00:00:00Z" })))).toBe(ended);
});

test("GraphML cannot be rewritten", async () => {
  await expect(without("<graphml></graphml>")).rejects.toMatchObject(refusal("not_rewritable"));
});
