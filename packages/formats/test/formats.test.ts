import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { ndjson, read, refusal } from "./reading.ts";

const ada = { source: "ada", relation: "KNOWS", target: "bob" };

describe("each tool's file", () => {
  test.each([
    ["NDJSON", ndjson(ada), "ndjson"],
    ["a JSON list", JSON.stringify([ada]), "json"],
    ["a page of the API", JSON.stringify({ items: [ada], next_cursor: null }), "json"],
    ["one indented object", JSON.stringify(ada, null, 2), "json"],
    ["CSV", "source,relation,target\nada,KNOWS,bob\n", "csv"],
    ["triples", ndjson({ subject: "ada", predicate: "KNOWS", object: "bob" }), "ndjson"],
    [
      "mem0",
      '{"results":[{"id":1}],"relations":[{"source":"ada","relationship":"KNOWS","destination":"bob"}]}',
      "json",
      'under "results": 1',
    ],
    [
      "an MCP memory file",
      ndjson(
        { type: "entity", name: "ada", entityType: "person", observations: [] },
        { type: "relation", from: "ada", to: "bob", relationType: "KNOWS" },
      ),
      "ndjson",
      "entities without observations: 1",
    ],
    ["APOC's CSV", '_id,_labels,fact,_start,_end,_type\n"0",":P","x",,,\n,,,"ada","bob","KNOWS"\n', "csv", "nodes: 1"],
  ])("reads %s, gzipped or not, leaving absent fields absent", async (_, text, format, unread = undefined) => {
    const warnings = unread ? [{ code: "passed_over", message: expect.stringContaining(`: ${unread}.`) }] : [];
    for (const content of [text, gzipSync(text)]) {
      const file = await read(content);
      expect(file).toMatchObject({ format, problems: [], warnings });
      expect(file.edges).toStrictEqual([ada]);
    }
  });

  test("finds Graphiti's edges inside episodes, and does not take expired_at for an end", async () => {
    const edge = { uuid: "u", group_id: "g", source_node_uuid: "a", target_node_uuid: "b", name: "R", episodes: ["e"] };
    const episode = { episode: { source: "message", name: "" }, nodes: [{ uuid: "a", name: "Ada" }] };
    const text = JSON.stringify({
      g: [{ ...episode, edges: [{ ...edge, expired_at: "2020-01-01", invalid_at: null }] }],
    });
    const fields = { provenance: ["e"], t_invalid: null, attributes: { expired_at: "2020-01-01" } };
    expect((await read(text)).rows).toEqual([
      { line: 1, group: "g", edge: { id: "u", source: "a", target: "b", relation: "R", ...fields } },
    ]);
  });

  test("reads Zep's camelCase", async () => {
    const { edges } = await read(ndjson({ sourceNodeUuid: "a", targetNodeUuid: "b", validAt: "2020-01-01" }));
    expect(edges).toEqual([{ source: "a", target: "b", t_valid: "2020-01-01T00:00:00Z" }]);
  });

  test("pairs LightRAG's rows with their vectors, and refuses a matrix of another size", async () => {
    const row = { src_id: "a", tgt_id: "b", content: "c", source_id: "x<SEP>y", __created_at__: 1700000000.25 };
    const data = Array.from({ length: 300 }, (_, index) => ({ __id__: `r${index}`, ...row }));
    const matrix = Buffer.from(Float32Array.from({ length: 30_000 }, (_, index) => index).buffer).toString("base64");
    const { edges } = await read(JSON.stringify({ embedding_dim: 100, data, matrix }));
    expect(edges[0]).toMatchObject({
      id: "r0",
      fact: "c",
      provenance: ["x", "y"],
      created_at: "2023-11-14T22:13:20.25Z",
    });
    const ends = edges.map(({ embedding }) => [embedding[0], embedding.at(-1)]);
    expect(ends).toEqual(data.map((_, index) => [index * 100, index * 100 + 99]));
    await expect(read(JSON.stringify({ embedding_dim: 99, data, matrix }))).rejects.toMatchObject(
      refusal("invalid_json"),
    );
  });

  test("reads GraphRAG's cells that span lines, and counts those lines", async () => {
    const { rows } = await read('source,target,description,weight\r\nA,B,"one\r\ntwo",2.0\r\nC,D,three,\r\n');
    expect(rows).toEqual([
      { line: 2, group: null, edge: { source: "A", target: "B", fact: "one\r\ntwo", attributes: { weight: "2.0" } } },
      { line: 4, group: null, edge: { source: "C", target: "D", fact: "three" } },
    ]);
  });

  test("an edge that only resembles APOC's records loses nothing", async () => {
    const past = await read(ndjson({ start: "a", end: "b", label: "R", type: "past" }));
    expect(past.edges).toEqual([{ source: "a", target: "b", relation: "R", attributes: { record_type: "past" } }]);
    const typed = await read(ndjson({ id: "1", type: "node", src_id: "a", tgt_id: "b", fact: "f" }));
    expect(typed.edges).toMatchObject([{ id: "1", source: "a", target: "b" }]);
  });

  test("reads APOC's JSON, as lines or as one document", async () => {
    const node = { type: "node", id: "1", labels: ["P"] };
    const rel = {
      type: "relationship",
      id: "7",
      label: "R",
      start: node,
      end: { id: 2 },
      properties: { fact: "f", n: 1 },
    };
    for (const text of [
      ndjson(node, rel),
      JSON.stringify([node, rel]),
      JSON.stringify({ nodes: [node], rels: [rel] }),
    ]) {
      const edge = { id: "7", source: "1", target: "2", relation: "R", fact: "f", attributes: { n: 1 } };
      expect((await read(text)).rows).toMatchObject([{ edge }]);
    }
  });
});

describe("a JSON document", () => {
  test("does not take something inside an edge for another edge", async () => {
    const links = [{ source: "x", target: "y" }];
    const { edges } = await read(JSON.stringify([{ attributes: { links }, ...ada, more: links }]));
    expect(edges).toEqual([{ ...ada, attributes: { links, more: links } }]);
  });

  test("names each member of a list of edges that is not one", async () => {
    const { problems } = await read(`[\n{"source":"a"},\n${JSON.stringify(ada)},\n7\n]`);
    expect(problems.map(({ line }) => line)).toEqual([2, 4]);
  });

  test.each([
    [{ ann: [ada], ben: [ada, ada] }, "ben"],
    [
      [
        { user: "ann", edges: [ada] },
        { user: "ben", edges: [ada, ada] },
      ],
      "1.edges",
    ],
    [{ ann: [{ text: "Likes tea" }], ben: [{ text: "Likes tea" }, { text: "Likes tea" }] }, "ben"],
  ])("keeps the rows of several lists apart by a field, as they may be different people's", async (document, list) => {
    const { edges, codes } = await read(JSON.stringify(document));
    expect(edges.map(({ attributes }) => attributes?.list_id)).toEqual([undefined, list, list]);
    expect(codes).toEqual(["several_lists"]);
  });

  test.each([
    '[{"source":"a","target":"b"}',
    '[{"source":"a","target":"b"},]',
    "[] x",
    "[{} 12345678901234567891]",
    "// edges\n[{}]",
  ])("refuses %j", (text) => expect(read(text)).rejects.toMatchObject(refusal("invalid_json", 1)));
});

describe("a file as people save it", () => {
  const clean = "source,target,fact\nZoë,Köln,Zoë’s home\n";
  test.each([
    ["a byte-order mark", `\ufeff${clean}`],
    ["UTF-16", iconv.encode(clean, "utf-16le", { addBOM: true })],
    ["UTF-16 with no mark", iconv.encode(clean, "utf-16be")],
    ["Windows-1252", iconv.encode(clean, "windows-1252")],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["CR", clean.replaceAll("\n", "\r")],
    ["semicolons", `sep=;\n${clean.replaceAll(",", ";")}`],
    ["tabs", clean.replaceAll(",", "\t")],
    ["spaces after commas", clean.replaceAll(",", ", ")],
    ["a title and empty rows", `My "memory, 2025\n\n${clean.replaceAll("\n", "\n,,\n\n")}`],
    ["another case in the header", clean.replace("source,target", "SOURCE, Target ")],
  ])("gives the same edges with %s", async (_, content) => {
    expect((await read(content)).rows).toMatchObject([{ edge: { source: "Zoë", target: "Köln", fact: "Zoë’s home" } }]);
  });

  test("says when it assumes an encoding, and takes another", async () => {
    const content = iconv.encode("source,target,fact\nМир,b,c\n", "windows-1251");
    expect((await read(content)).codes).toEqual(["assumed_encoding"]);
    expect((await read(content, { encoding: "windows-1251" })).edges[0].source).toBe("Мир");
  });

  test.each([1, 50])("refuses a file that is only partly UTF-8, in %i lines", async (lines) => {
    const content = Buffer.concat([
      Buffer.from(clean + "Zoë,Köln,é\n".repeat(lines - 1)),
      Buffer.from("é,b,c\n", "latin1"),
    ]);
    // The line that is named is one of the rarer kind, if there is one.
    await expect(read(content)).rejects.toMatchObject(refusal("invalid_encoding", lines === 1 ? 2 : lines + 2));
  });

  test.each(["utf8", "windows-1252"])("reads %s whose first accent comes anywhere, even last", async (encoding) => {
    for (const length of encoding === "utf8" ? [5, 65_529, 65_530, 65_531, 200_000] : [5, 200_000]) {
      const { edges } = await read(
        iconv.encode(
          `text\n${"x"
            .repeat(99)
            .concat("\n")
            .repeat(length / 100)}${"x".repeat(length % 100)}é`,
          encoding,
        ),
      );
      expect(edges.at(-1).fact.at(-1)).toBe("é");
    }
  });

  test.each(["utf8", "utf-16le"])("keeps characters whole across blocks of %s", async (encoding) => {
    const edges = Array.from({ length: 9 }, (_, index) => ({ ...ada, fact: "x".repeat(index) + "😀".repeat(9000) }));
    const csv = `source,relation,target,fact\n${edges.map((edge) => Object.values(edge).join()).join("\n")}`;
    for (const text of [csv, ndjson(...edges), JSON.stringify(edges)]) {
      expect((await read(iconv.encode(text, encoding))).edges).toEqual(edges);
    }
  });

  test.each(["", "[]", '{"edges":[]}', "source,target\n"])("warns that %j holds no edges", async (text) => {
    expect(await read(text)).toMatchObject({ rows: [], codes: ["no_edges"] });
  });
});

describe("unknown column names", () => {
  test.each(["Who,Whom,What\na,b,c\n", ndjson({ Who: "a", Whom: "b", What: "c" })])(
    "are named, and can be mapped",
    async (text) => {
      await expect(read(text)).rejects.toThrow(/"Who", "Whom", "What".*columns=/);
      const { edges } = await read(text, { columns: "source=who,target=Whom,fact=What" });
      expect(edges).toEqual([{ source: "a", target: "b", fact: "c" }]);
    },
  );

  test.each(["fact=Sentense", "colour=x", "fact"])("refuses the mapping %s", async (columns) => {
    await expect(read(ndjson(ada), { columns })).rejects.toMatchObject(refusal("invalid_option"));
  });

  test("a guessed column can be left unmapped, and is then an attribute", async () => {
    const file = "ID,Project,Person,Thing,Note,Created At\n1,Apollo,Ana,Acme,Ana works at Acme,Q1 2024\n";
    const { rows } = await read(file, { columns: "source=Person,target=Thing,fact=Note,id=,project=, created_at= " });
    const attributes = { given_ID: "1", Project: "Apollo", "Created At": "Q1 2024" };
    expect(rows).toEqual([
      { line: 2, group: null, edge: { source: "Ana", target: "Acme", fact: "Ana works at Acme", attributes } },
    ]);
  });

  test.each([
    ["Entity1;Entity2;Said\nAna;Acme;Ana sells anvils, springs, rockets, and glue.\nBo;Oslo;Bo lives in Oslo.\n"],
    [
      'Entity1,Entity2,Said\nAna,Acme,"Ana works at Acme.\nShe covers sales, support, billing, and hiring.\nSince May."\nBo,Oslo,Bo.\n',
    ],
    ['Entity1,Entity2,Said\nAna,Acme,"Ana covers:\n- sales\n- support"\nBo,Oslo,Bo.\n'],
    ["Entity1,Entity2,Said\nAna,Acme,Ana works at Acme\nBo,Oslo,Bo lives in Oslo, Norway\nCy,Tea\n"],
    ["Our memory, 2025\n\nEntity1,Entity2,Said\nAna,Acme,text\nBo,Oslo,data\n"],
    ["Entity1\tEntity2\tSaid\n"],
  ])("those offered are the header's, and no pieces of a row: %j", async (text) => {
    await expect(read(text)).rejects.toMatchObject({ particulars: { columns: ["Entity1", "Entity2", "Said"] } });
  });

  test("once they are mapped, the ragged rows are named", async () => {
    const text = "Who,Whom,Sentence\nAna,Acme,Ana works at Acme\nBo,Oslo,Bo lives in Oslo, Norway\nCy,Tea\n";
    const { problems } = await read(text, { columns: "source=Who,target=Whom,fact=Sentence" });
    expect(problems.map(({ line }) => line)).toEqual([3, 4]);
  });

  test("refuses two columns for one field", async () => {
    await expect(read("source,target,fact,fact\na,b,c,d\n")).rejects.toMatchObject(refusal("ambiguous_columns", 1));
  });

  test("warns when all that tells edges apart would go to attributes", async () => {
    expect((await read("source,target,kind\na,b,likes\n")).codes).toEqual(["no_statement"]);
  });
});
