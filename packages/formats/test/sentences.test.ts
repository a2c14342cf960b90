import { describe, expect, test } from "vitest";
import { ndjson, read, refusal, without } from "./reading.ts";

const sentence = (fact, more = {}) => ({ source: "", target: "", fact, ...more });
const factsIn = async (text, options) => (await read(text, options)).edges.map(({ fact }) => fact);

describe("a row with a sentence and no nodes", () => {
  test.each(["fact", "memory", "Text", "content", "data", "observation"])(
    "is read from %s, in any format",
    async (key) => {
      const row = { id: "1", [key]: "Likes tea, a lot.", type: "taste", source: "chat" };
      const csv = `id,${key},type,source\n1,"Likes tea, a lot.",taste,chat\n`;
      for (const text of [
        ndjson(row),
        JSON.stringify([row]),
        JSON.stringify({ memories: [row] }),
        JSON.stringify(row, null, 1),
        csv,
      ]) {
        const { edges, warnings } = await read(text);
        expect(edges).toEqual([
          sentence("Likes tea, a lot.", { id: "1", attributes: { type: "taste", source: "chat" } }),
        ]);
        expect(warnings).toEqual([]);
      }
    },
  );

  test("takes fact before the others, and text before an object", async () => {
    expect(
      await factsIn(ndjson({ text: "b", fact: "a" }, { data: { n: 1 }, content: "c" }, { fact: null, text: "d" })),
    ).toEqual([..."acd"]);
  });

  test.each(["text,content\na,b\n", ndjson({ text: "a", content: "b" }), '[{"text":"a","content":"b"}]'])(
    "is refused if it is unclear which column holds it: %j",
    async (text) => {
      await expect(read(text)).rejects.toThrow(/"text" and "content".*columns=fact=/);
      expect(await factsIn(text, { columns: "fact=content" })).toEqual(["b"]);
    },
  );

  test("under an unknown name gets a message that offers the columns", async () => {
    const text = "id,project,type,title,narrative\n1,shop,discovery,Found it,It is in the config.\n";
    await expect(read(text)).rejects.toThrow(/"title", "narrative".*columns=fact=NAME/);
    expect((await read(text, { columns: "fact=narrative" })).rows).toMatchObject([
      { group: "shop", edge: { fact: "It is in the config." } },
    ]);
  });

  test("is no edge that lacks one of its nodes", async () => {
    const { problems } = await read(
      ndjson({ text: "a" }, { source: "ada", relation: "KNOWS", fact: "Ada knows Bob." }),
    );
    expect(problems).toMatchObject([{ line: 2 }]);
  });

  test.each([
    "text\nLikes tea, a lot\nLives in Leeds, England\n",
    'Our notes\n\ntext\n"Likes tea, a lot"\nLives in Leeds, England\n',
    ',text\n0,"Likes tea, a lot"\n1,"Lives in Leeds, England"\n',
    "# Exported: today\ntext\nLikes tea, a lot\nLives in Leeds, England\n",
    "sep=,\ntext\nLikes tea, a lot\nLives in Leeds, England\n",
    "Memory\n\nid;text\n1;Likes tea, a lot\n2;Lives in Leeds, England\n",
  ])("is read whole from the CSV %j", async (text) => {
    expect(await factsIn(text)).toEqual(["Likes tea, a lot", "Lives in Leeds, England"]);
  });

  test("is counted, and left alone, if the sentence is empty", async () => {
    const { edges, warnings } = await read(ndjson({ text: "a" }, { text: "" }, { text: null }));
    expect(edges).toHaveLength(1);
    expect(warnings).toEqual([{ code: "passed_over", message: expect.stringContaining("empty sentence: 2") }]);
  });

  test("has dates under valid_from and valid_to", async () => {
    const { edges } = await read(
      "subject,predicate,object,valid_from,Valid To\nada,works_at,acme,2018-01-01,2019-12-31\n",
    );
    expect(edges).toMatchObject([{ t_valid: "2018-01-01T00:00:00Z", t_invalid: "2019-12-31T00:00:00Z" }]);
  });

  test("has a vector as its embedding only if that is numbers", async () => {
    const named = { "": [3, 4], bm25: { indices: [1], values: [1] } };
    const { edges } = await read(
      ndjson(...[[1, 2], "[1, 2]", named, "mosquito"].map((vector) => ({ text: "a", vector }))),
    );
    expect(edges.map(({ embedding, attributes }) => attributes ?? embedding)).toEqual([
      [1, 2],
      [1, 2],
      [3, 4],
      { vector: "mosquito" },
    ]);
    expect((await read(ndjson({ src_id: "a", tgt_id: "b", vector: "eJwL" }))).edges).toEqual([
      { source: "a", target: "b" },
    ]);
  });
});

describe("each tool's dump", () => {
  test("of mem0 gives its memories and its relations", async () => {
    const memory = {
      id: "m1",
      memory: "Drinks cocoa",
      metadata: null,
      created_at: "2026-03-01T10:00:00-08:00",
      user_id: "ada",
    };
    const relation = { source: "ada", relationship: "drinks", target: "cocoa" };
    const { edges, warnings } = await read(JSON.stringify({ results: [memory], relations: [relation] }));
    expect(edges).toEqual([
      sentence("Drinks cocoa", {
        id: "m1",
        created_at: "2026-03-01T18:00:00Z",
        attributes: { metadata: null, user_id: "ada" },
      }),
      { source: "ada", relation: "drinks", target: "cocoa" },
    ]);
    expect(warnings).toEqual([]);
  });

  const points = [{ id: 1, payload: { data: "Drinks cocoa" } }];
  test.each([
    [{ ann: { result: { points } }, ben: { result: { points } } }],
    [{ ann: { points }, ben: { points } }],
    [["ann", "ben"].map((name) => ({ name, points }))],
    [["ann", "ben"].map((name) => ({ name, result: { points } }))],
    [["ann", "ben"].map((name) => ({ points, name }))],
  ])("of several collections of Qdrant keeps them apart: %j", async (document) => {
    const { edges, codes } = await read(JSON.stringify(document));
    expect(edges.map(({ attributes }) => attributes?.list_id)).toEqual([undefined, expect.any(String)]);
    expect(codes).toContain("several_lists");
  });

  test("of Qdrant gives its points, from one page or several", async () => {
    const point = (id) => ({
      id,
      payload: { id: "own", data: "Drinks cocoa", createdAt: "2026-03-01" },
      vector: [1, 0],
    });
    const page = (...points) => ({ result: { points, next_page_offset: null }, status: "ok" });
    const edge = (id) =>
      sentence("Drinks cocoa", {
        id,
        created_at: "2026-03-01T00:00:00Z",
        embedding: [1, 0],
        attributes: { "payload.id": "own" },
      });
    for (const text of [
      ndjson(page(point(1), point(2))),
      ndjson(page(point(1)), page(point(2))),
      ndjson(point(1), point(2)),
      JSON.stringify([page(point(1)), page(point(2))]),
      ndjson(page(point(1)).result, page(point(2)).result),
    ]) {
      const { edges, warnings } = await read(text);
      expect({ edges, warnings }).toEqual({ edges: [edge("1"), edge("2")], warnings: [] });
    }
  });

  test("of Chroma gives a row for each id, as lists or as rows", async () => {
    const lists = {
      ids: ["a", "b"],
      embeddings: null,
      data: null,
      included: ["documents", "metadatas"],
      documents: ["One", null],
      metadatas: [null, { data: "Two", user_id: "u" }],
    };
    expect((await read(JSON.stringify(lists))).edges).toMatchObject([
      sentence("One", { id: "a" }),
      sentence("Two", { id: "b", attributes: { user_id: "u" } }),
    ]);
    expect(await factsIn(JSON.stringify([{ text: "Own", ids: ["a"], documents: ["Cited"] }]))).toEqual(["Own"]);
    expect(await factsIn(ndjson({ id: "a", document: "One", metadata: {} }))).toEqual(["One"]);
    await expect(read(JSON.stringify({ ...lists, ids: ["a"] }))).rejects.toMatchObject(refusal("invalid_json"));
    await expect(read(ndjson({ document: "a.pdf", chunk: "Its words" }))).rejects.toMatchObject(
      refusal("unknown_format"),
    );
  });

  test("of a graph gives no memories for its episodes and nodes, and counts them", async () => {
    const edges = [{ source: "a", target: "b", fact: "f" }];
    const graph = {
      episodes: [{ content: "Hi" }, { content: "Hi" }],
      nodes: [{ id: "a", text: "A", labels: ["x"] }],
      edges,
    };
    const file = await read(JSON.stringify(graph));
    expect(file.edges).toEqual(edges);
    expect(file.warnings).toEqual([
      { code: "passed_over", message: expect.stringContaining('under "episodes": 2; under "nodes": 1.') },
    ]);
  });

  test("of passages with their relations gives the relations, and counts the passages", async () => {
    const file = await read(ndjson({ text: "A knows B.", relations: [{ source: "a", relation: "R", target: "b" }] }));
    expect(file).toMatchObject({ edges: [{ source: "a" }], codes: ["passed_over"] });
  });
});

describe("an MCP entity", () => {
  const ada = {
    name: "Ada",
    entityType: "person",
    observations: ["Lives in Leeds", { content: "Likes tea", certainty: "low" }],
  };

  test.each([
    ndjson({ type: "entity", ...ada }),
    JSON.stringify({ entities: [ada] }),
    JSON.stringify({ entities: { Ada: ada } }),
  ])("gives an edge for each observation: %s", async (text) => {
    const { edges, warnings } = await read(text);
    expect(edges).toEqual([
      { source: "Ada", target: "", fact: "Lives in Leeds", attributes: { entityType: "person" } },
      { source: "Ada", target: "", fact: "Likes tea", attributes: { entityType: "person", certainty: "low" } },
    ]);
    expect(warnings).toEqual([]);
  });

  test("stays when all of its observations go", async () => {
    expect(await without(ndjson(ada), 0, 1)).toBe(ndjson({ ...ada, observations: [] }));
  });
});
