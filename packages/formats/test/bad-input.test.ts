import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../src/index.ts";
import { ndjson, read, refusal } from "./reading.ts";

const ada = { source: "ada", target: "bob", fact: "Ada knows Bob." };
const good = JSON.stringify(ada);
const withRaw = (members) => `{"source":"a","target":"b",${members}}`;
const asLineAndList = (record) => [record, `[${record}]`];

describe("a damaged record", () => {
  test.each([good.slice(0, 20), good + good, "[1]", '{"source":"a"}', '{"source":null,"target":"b"}'])(
    "is named by its line, first or later: %s",
    async (bad) => {
      expect((await read(`${good}\n${bad}\n${good}`)).problems).toMatchObject([{ line: 2 }]);
      if (bad[0] === "{") expect((await read(`${bad}\n${good}`)).problems).toMatchObject([{ line: 1 }]);
    },
  );

  test("two objects on a file's only line are refused", async () => {
    await expect(read(good + good)).rejects.toMatchObject(refusal("invalid_json", 1));
  });

  test.each(["a,b", "a,b,c,d", 'a,b,"c"d'])("the CSV row %s is named", async (row) => {
    expect((await read(`source,target,fact\na,b,5" disk\n${row}\n`)).problems).toMatchObject([{ line: 3 }]);
  });

  test.each(['a,b,"c\nd,e,f\n', 'a,b,"c\nd,e,"f"\n'])("an open quote never swallows rows: %j", async (rows) => {
    await expect(read(`source,target,fact\n${rows}`)).rejects.toMatchObject(refusal("invalid_csv", 2));
  });

  test.each(["\0", "\ud83d"])("%j is refused wherever it stands", async (char) => {
    const places = [{ id: char }, { fact: char }, { project: char }, { provenance: [char] }, { [char]: 1 }];
    const records = [...places, { attributes: { a: [{ b: char }] } }].map((place) => ({ ...ada, ...place }));
    for (const text of [ndjson(...records), JSON.stringify(records)]) {
      expect((await read(text)).rows.map((row) => row.problem)).toEqual(
        records.map(() => expect.stringMatching(/NUL|surrogate/)),
      );
    }
    expect((await read(Buffer.from(`source,target\na,b${char}\n`, "utf16le"))).problems).toMatchObject([{ line: 2 }]);
  });
});

describe("a doubtful record", () => {
  test.each(["NaN", "-Infinity", "null", "1e39"])("loses only its vector to %s, with a warning", async (number) => {
    for (const text of asLineAndList(withRaw(`"fact":"NaN, Infinity","embedding":[1,${number}]`))) {
      const edges = [{ fact: "NaN, Infinity", embedding: null }];
      expect(await read(text)).toMatchObject({ edges, codes: ["unusable_vector"] });
    }
  });

  test("a number too small for a float becomes 0", async () => {
    expect((await read(withRaw('"embedding":[1e-60,0.1]'))).edges[0].embedding).toEqual([0, 0.1]);
  });

  test("long integers keep their digits", async () => {
    for (const text of asLineAndList(withRaw('"fact":"f","id":9007199254740993,"n":12345678901234567891'))) {
      const edges = [{ id: "9007199254740993", attributes: { n: "12345678901234567891" } }];
      expect(await read(text)).toMatchObject({ edges, codes: ["number_as_text"] });
    }
  });

  test("an infinite attribute is kept as text, since null would equal no attribute", async () => {
    const { edges } = await read(withRaw('"fact":"f","limit":Infinity,"floor":-1e999,"missing":NaN'));
    expect(edges[0].attributes).toEqual({ limit: "Infinity", floor: "-Infinity", missing: null });
  });

  test("edges that end before they start are kept, under one warning", async () => {
    const backwards = { ...ada, t_valid: "2020-01-01T00:00:00.5Z", t_invalid: "2020-01-01T00:00:00Z" };
    const { edges, warnings } = await read(ndjson(ada, backwards, backwards));
    expect(edges).toHaveLength(3);
    expect(warnings).toEqual([{ code: "ends_before_start", message: expect.stringContaining("2 times: lines 2, 3") }]);
  });

  test("a repeated id is passed on in order, for the last to win", async () => {
    const edges = [1, 2].map((n) => ({ ...ada, id: "x", fact: `f${n}` }));
    expect((await read(ndjson(...edges))).edges).toEqual(edges);
  });

  test.each([`"[""a"",""b c""]"`, `"['a', 'b c']"`, "['a' 'b c']", `"{a,""b c""}"`])("%s is a list", async (cell) => {
    const { edges } = await read(`source,target,provenance,embedding\na,b,${cell},[ 1. -2e-1]\n`);
    expect(edges).toMatchObject([{ provenance: ["a", "b c"], embedding: [1, -0.2] }]);
  });
});

test.each([
  ["89504e470d0a1a0a", /is an image; export/],
  ["80049510000000", /is a Python pickle; .*json\.dump/],
  [Buffer.from("SQLite format 3\0").toString("hex"), /is an SQLite database; .*sqlite3/],
  ["504b030414000600", /is a workbook.*as CSV/],
  ["d0cf11e0a1b11ae1", /is a workbook.*as CSV/],
])("a file that starts with %s is refused as what it is, with how to export it", async (start, message) => {
  await expect(read(Buffer.from(`${start}00ff`, "hex"))).rejects.toMatchObject({
    code: "unknown_format",
    message: expect.stringMatching(message),
  });
});

describe("limits", () => {
  const nested = (depth) => (depth === 0 ? 1 : { a: nested(depth - 1) });
  test.each([
    ["fact", (extra) => "é".repeat(LIMITS.textBytes / 2 + extra)],
    ["embedding", (extra) => Array(LIMITS.vectorLength + extra).fill(1)],
    ["attributes", (extra) => nested(LIMITS.nesting + extra)],
    ["id", (extra) => "x".repeat(LIMITS.idLength + extra)],
    ["id", (extra) => "😀".repeat(LIMITS.idBytes / 4 + extra)],
    ["project", (extra) => "😀".repeat(LIMITS.projectLength + extra)],
  ])("%s may reach its limit, but not pass it", async (field, make) => {
    const { problems } = await read(ndjson({ ...ada, [field]: make(0) }, { ...ada, [field]: make(1) }));
    expect(problems).toEqual([{ line: 2, problem: expect.stringContaining(field) }]);
  });

  test.each([
    [`${good}\n{"fact":"`, "x", "line_too_long"],
    ['[{"fact":"', "x", "line_too_long"],
    ['source,target\na,"', "x\n", "line_too_long"],
    ["- A note", " that goes on", "line_too_long"],
    ["[", "[", "nesting_too_deep"],
  ])("endless input after %j is refused, and let go of", async (start, filler, code) => {
    let closed = false;
    async function* endless() {
      try {
        yield Buffer.from(start);
        for (;;) yield Buffer.alloc(65_536, filler);
      } finally {
        closed = true;
      }
    }
    await expect(read(endless())).rejects.toMatchObject(refusal(code));
    expect(closed).toBe(true);
  });

  test("an upload past the limit is refused", async () => {
    async function* huge() {
      yield { length: LIMITS.uploadBytes + 1 };
    }
    await expect(read(huge())).rejects.toMatchObject(refusal("file_too_large"));
  });

  test("gzip that unpacks out of all proportion is refused", async () => {
    const member = gzipSync(`${" ".repeat(2 ** 20)}\n`);
    await expect(read(Buffer.concat(Array(100).fill(member)))).rejects.toMatchObject(refusal("file_too_large"));
  });

  test("cut-off gzip is the file's fault, and a broken stream is not", async () => {
    const packed = gzipSync(ndjson(...Array(100).fill(ada)));
    await expect(read(packed.subarray(0, -4))).rejects.toMatchObject(refusal("damaged_gzip"));
    async function* broken() {
      yield gzipSync(good.repeat(5000), { level: 0 }).subarray(0, 100_000);
      throw new Error("connection reset");
    }
    await expect(read(broken())).rejects.toThrow(/^connection reset$/);
  });
});
