import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { LIMITS, whyNotRewritable } from "../src/index.ts";
import { bytesOf, read, refusal } from "./reading.ts";

const graph = (body, keys = "") => `<graphml>${keys}<graph>\n${body}\n</graph></graphml>`;

const lightrag = `<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="d4" for="edge" attr.name="created_at" attr.type="long"/>
  <key id="d3" for="edge" attr.name="source_id" attr.type="string"/>
  <key id="d2" for="edge" attr.name="description" attr.type="string"/>
  <key id="d1" for="edge" attr.name="weight" attr.type="double"/>
  <key id="d0" for="node" attr.name="description" attr.type="string"/>
  <graph edgedefault="undirected">
    <node id="Zoë"><data key="d0">A person.</data></node>
    <edge source="Zoë" target="R&amp;D">
      <data key="d1">2.0</data>
      <data key="d2">Zoë leads
R&amp;D.</data>
      <data key="d3">chunk-1&lt;SEP&gt;chunk-2</data>
      <data key="d4">1700000000</data>
    </edge>
  </graph>
</graphml>
`;

test.each([
  ["as LightRAG writes it", lightrag],
  ["gzipped", gzipSync(lightrag)],
  ["with CRLF and a byte-order mark", `\ufeff${lightrag.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", iconv.encode(lightrag, "utf-16le", { addBOM: true })],
  ["in Windows-1252", iconv.encode(lightrag, "windows-1252")],
  ["with CDATA", lightrag.replace("R&amp;D.", "<![CDATA[R&D.]]>")],
  ["with a prefix", lightrag.replace(/<(\/?)(?=\w)/g, "<$1g:")],
])("reads GraphML %s", async (_, content) => {
  const edge = {
    source: "Zoë",
    target: "R&D",
    fact: "Zoë leads\nR&D.",
    provenance: ["chunk-1", "chunk-2"],
    created_at: "2023-11-14T22:13:20Z",
    attributes: { weight: 2 },
  };
  expect((await read(content)).rows).toEqual([{ line: 10, group: null, edge }]);
});

test("does not take NetworkX's keys, which repeat, for ids", async () => {
  const edges = ["0", "0", "e7"].map((id, n) => `<edge source="a" target="${n}" id="${id}" label="R"/>`);
  const file = await read(graph(edges.join("")));
  expect(file.edges.map(({ id, relation }) => [id, relation])).toEqual([
    [undefined, "R"],
    [undefined, "R"],
    ["e7", "R"],
  ]);
});

test("applies defaults and types, and keeps data named source apart from the node", async () => {
  const keys =
    '<key id="v" attr.name="valid" attr.type="boolean"><default>True</default></key><key id="s" attr.name="source"/>';
  const body =
    '<edge source="a" target="b"/><edge source="a" target="b"><data key="v">false</data><data key="s">chat</data></edge>';
  expect((await read(graph(body, keys))).edges).toEqual([
    { source: "a", target: "b", attributes: { valid: true } },
    { source: "a", target: "b", attributes: { valid: false, data_source: "chat" } },
  ]);
});

test("names bad edges by line", async () => {
  const long = `<edge source="a" target="b"><data key="fact">${"x".repeat(LIMITS.textBytes + 1)}</data></edge>`;
  const { problems } = await read(graph(`<edge source="a"/>\n<hyperedge/>\n${long}`));
  expect(problems.map(({ line }) => line)).toEqual([2, 3, 4]);
});

test("refuses a file that is cut off anywhere", async () => {
  for (let end = 6; end < lightrag.length - 1; end += 7) {
    await expect(read(lightrag.slice(0, end))).rejects.toMatchObject(refusal("invalid_graphml"));
  }
});

test.each([
  ["a wrong closing tag", graph("<edge></node>"), "invalid_graphml"],
  ["two documents", graph("") + graph(""), "invalid_graphml"],
  [
    "an entity of its own",
    `<!DOCTYPE graphml [<!ENTITY a "b">]>${graph('<edge source="&a;" target="b"/>')}`,
    "invalid_graphml",
  ],
  ["other XML", '<?xml version="1.0"?><gexf/>', "unknown_format"],
  ["deep nesting", graph("<a>".repeat(200)), "nesting_too_deep"],
  ["an endless edge", graph(`<edge><data>${"x".repeat(LIMITS.lineLength + 70_000)}`), "line_too_long"],
])("refuses %s", async (_, text, code) => {
  await expect(read(text)).rejects.toMatchObject(refusal(code));
});

test("tells that it cannot be rewritten", async () => {
  expect(await whyNotRewritable(() => bytesOf(lightrag))).toMatch(/GraphML/);
});

test("an edge's desc is its description, and overwrites no data of that name", async () => {
  const keys = '<key id="d" for="edge" attr.name="description"/>';
  const edge = (body) => `<edge source="a" target="b">${body}</edge>`;
  const [desc, data] = ["<desc>one</desc>", '<data key="d">other</data>'];
  const { edges } = await read(graph([desc, desc + data, data + desc].map(edge).join(""), keys));
  const both = { source: "a", target: "b", fact: "other", attributes: { desc: "one" } };
  expect(edges).toEqual([{ source: "a", target: "b", fact: "one" }, both, both]);
});
