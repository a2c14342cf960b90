import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { readEdges } from "../src/index.ts";
import { ndjson, read, refusal, rewrite } from "./reading.ts";

describe("the relation and the fact", () => {
  test("a label in type or name is the relation", async () => {
    const file = await read("source,target,type,name,description\na,b,OWNS,OWNS,\na,b,SOLD,SOLD,\na,b,LENT,,\n");
    expect(file.edges.map(({ relation }) => relation)).toEqual(["OWNS", "SOLD", "LENT"]);
    expect(file.columns).toEqual({
      source: ["source"],
      target: ["target"],
      relation: ["name", "type"],
      fact: ["description"],
    });
  });

  test("a type beside a fact, an owner and a state go to attributes", async () => {
    const { edges } = await read("source,target,fact,type,user_id,valid\na,b,f,note,u1,false\n");
    const attributes = { type: "note", user_id: "u1", valid: "false" };
    expect(edges).toEqual([{ source: "a", target: "b", fact: "f", attributes }]);
  });

  test("a sentence under an unknown name is kept, with a warning that names it", async () => {
    const text = "source,target,relation,Satz,weight\na,b,KENNT,A kennt B.,1\n";
    expect(await read(text)).toMatchObject({
      edges: [{ attributes: { Satz: "A kennt B." } }],
      warnings: [{ code: "no_fact", message: expect.stringMatching(/read as the fact.*columns=.*: "Satz"\.$/) }],
    });
    expect(await read(text, { columns: "fact=Satz" })).toMatchObject({ columns: { fact: ["Satz"] }, warnings: [] });
  });

  test("warns of a file that has only nodes' names", async () => {
    expect((await read("source,target\na,b\n")).codes).toEqual(["no_statement"]);
  });
});

describe("as tools write it", () => {
  test.each(["_type", null])("an MCP memory file whose lines are marked by %s", async (key) => {
    const mark = (type) => key && { [key]: type };
    const text = ndjson(
      { ...mark("entity"), name: "ada", entityType: "person", observations: ["Is tall"] },
      { ...mark("relation"), from: "ada", to: "bob", relationType: "KNOWS" },
    );
    const { rows, warnings } = await read(text);
    expect(rows).toEqual([
      {
        line: 1,
        group: null,
        edge: { source: "ada", target: "", fact: "Is tall", attributes: { entityType: "person" } },
      },
      { line: 2, group: null, edge: { source: "ada", target: "bob", relation: "KNOWS" } },
    ]);
    expect(warnings).toEqual([]);
  });

  test("an edge with the keys of an MCP entity is still an edge", async () => {
    const keys = { name: "ada", observations: [] };
    expect((await read(ndjson({ ...keys, src_id: "a", tgt_id: "b" }))).edges).toHaveLength(1);
    expect((await read(ndjson({ ...keys, whom: "b" }), { columns: "source=name,target=whom" })).edges).toHaveLength(1);
  });

  const [source, target] = [{ id: "n1", properties: { name: "Ada" } }, { id: "n2" }];
  test.each([
    { source, target, type: "KNOWS" },
    { source, target, relationship: { type: "KNOWS", properties: { name: "since school" } } },
    { source, relationship: { type: "relationship", label: "KNOWS", start: source, end: target }, target },
  ])("nodes that are objects: %j", async (record) => {
    for (const text of [JSON.stringify([record]), ndjson(record)]) {
      expect((await read(text)).rows).toMatchObject([{ edge: { source: "n1", target: "n2", relation: "KNOWS" } }]);
    }
  });

  test("a nested edge's properties are its fields, and are rewritten where they stand", async () => {
    const line = (episodes) =>
      ndjson({ source, target, relationship: { type: "R", properties: { user: 7, episodes } } });
    expect((await read(line(["a"]))).edges).toMatchObject([{ provenance: ["a"], attributes: { user: 7 } }]);
    const output = await rewrite(line(["a"]), () => ({ provenance: ["a", "b"] }));
    expect(String(output)).toBe(line(["a", "b"]));
  });

  test("Graphiti's edges from APOC go by uuid and name, and other relationships by their type", async () => {
    const rel = (label, properties) => ({
      type: "relationship",
      id: "7",
      label,
      start: { id: 1 },
      end: { id: 2 },
      properties,
    });
    const json = ndjson(
      rel("RELATES_TO", { uuid: "u", group_id: "g", name: "LIKES", fact: "f" }),
      rel("MENTIONS", { uuid: "v", group_id: "g" }),
    );
    const csv =
      "_id,_labels,uuid,name,_start,_end,_type,uuid,group_id,name,fact\n1,:Entity,n,Ada,,,,,,,\n,,,,1,2,RELATES_TO,u,g,LIKES,f\n,,,,1,2,MENTIONS,v,g,,\n";
    for (const text of [json, csv]) {
      expect((await read(text)).rows).toMatchObject([
        { edge: { id: "u", relation: "LIKES" } },
        { edge: { id: "v", relation: "MENTIONS" } },
      ]);
    }
    expect((await read(ndjson(rel("OWNS", { name: "lease" })))).edges).toMatchObject([{ id: "7", relation: "OWNS" }]);
  });

  test("GraphRAG's text_unit_ids are provenance, however many", async () => {
    const ids = Array.from({ length: 900 }, (_, index) => String(index).padStart(128, "0"));
    const { edges } = await read(`source,target,text_unit_ids\na,b,"['${ids.join("'\n '")}']"\na,b,['x' ... 'y']\n`);
    expect(edges.map(({ provenance }) => provenance)).toEqual([ids, ["x", "y"]]);
  });

  test.each([
    [100_000, true, 600],
    [1000, false, 70_000],
  ])("LightRAG's %i rows with a vector each (matrix: %s)", async (count, hasMatrix, length) => {
    const vector = "v".repeat(length);
    async function* file() {
      yield Buffer.from('{"embedding_dim":1,"data":[');
      for (let n = 0; n < count; n += 1000) {
        const rows = Array.from({ length: 1000 }, (_, m) => ({ __id__: `${n + m}`, src_id: "a", tgt_id: "b", vector }));
        yield Buffer.from((n ? "," : "") + JSON.stringify(rows).slice(1, -1));
      }
      const matrix = Buffer.from(Float32Array.from({ length: count }, (_, n) => n).buffer).toString("base64");
      yield Buffer.from(hasMatrix ? `],"matrix":"${matrix}"}` : "]}");
    }
    let right = 0;
    for await (const rows of readEdges(file())) {
      for (const { edge } of rows) if (edge.id === `${right}` && (!hasMatrix || edge.embedding[0] === right)) right++;
    }
    expect(right).toBe(count);
  });
});

describe("a small gzip of a gigabyte", () => {
  const starts = ["", "source,target\n", '{"source":"a","target":"b"}\n', "[", "<graphml>"];
  test.each(["\n", " ", ",\r\n"].flatMap((filler) => [1, 9].map((level) => [filler, level])))(
    "of %j, at level %i, is refused",
    async (filler, level) => {
      const members = Array(1024).fill(gzipSync(Buffer.alloc(2 ** 20, filler), { level }));
      for (const start of filler === "\n" && level === 1 ? starts : [""]) {
        await expect(read(Buffer.concat([gzipSync(start), ...members]))).rejects.toMatchObject(
          refusal("file_too_large"),
        );
      }
    },
  );
});
