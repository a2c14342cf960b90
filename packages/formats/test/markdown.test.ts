import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fuzzRuns } from "./any-file.ts";
import { read, rewrite, without } from "./reading.ts";

/** What decides whether two items can merge. */
const itemsIn = async (text) => (await read(text)).edges.map(({ fact, attributes }) => ({ fact, ...attributes }));

test("each list item is a memory, and its headings, introduction and parents are a field", async () => {
  const text =
    "---\ntags:\n  - notes\n---\n# Ada\n\n## Food\n\nLikes:\n* Tea,\n  if strong\n* Fruit\n  + [x] Pears\n\nWork\n----\n- Acme\n";
  expect(await itemsIn(text)).toEqual([
    { fact: "Tea,\nif strong", context: "Ada > Food > Likes:" },
    { fact: "Fruit", context: "Ada > Food > Likes:", line: 12 },
    { fact: "[x] Pears", context: "Ada > Food > Likes: > Fruit", checked: true },
    { fact: "Acme", context: "Ada > Work" },
  ]);
});

test.each([
  ["headings", "# Ada\n- tea\n# Bob\n- tea\n"],
  ["introductions", "Likes:\n\n- tea\n\nHates:\n\n- tea\n"],
  ["introductions without a blank line", "Ada:\n- tea\n- rain\nBob:\n- tea\n"],
  ["a paragraph further up", "Ada\n\nLikes:\n- tea\n\nBob\n\nLikes:\n- tea\n"],
  [
    "a paragraph under a repeated heading",
    "# Patient\nAda\n## Allergies\n- tea\n# Patient\nBob\n## Allergies\n- tea\n",
  ],
  ["labels that look like the definitions of links", "[Ada]: likes\n- tea\n\n[Bob]: likes\n- tea\n"],
  ["speakers who take turns", "Ada\n\nLikes:\n- rain\n\nBob\n\nLikes:\n- tea\n\nAda\n\nLikes:\n- tea\n"],
  ["a block of HTML", "<summary>Ada</summary>\n\n- tea\n\n<summary>Bob</summary>\n\n- tea\n"],
  ["parents", "- Ada\n  - tea\n- Bob\n  - tea\n"],
  ["the ends of long headings", `# ${"x".repeat(400)} Ada\n- tea\n# ${"x".repeat(400)} Bob\n- tea\n`],
  ["their numbers", "1. tea\n1. tea\n"],
])("equal items are told apart by %s", async (_, text) => {
  const [one, other] = (await itemsIn(text)).filter(({ fact }) => fact === "tea");
  expect(other).toBeDefined();
  expect(one).not.toEqual(other);
});

test("an item that looks like the definition of a link is a memory too", async () => {
  expect(await itemsIn("- [diet]: vegan\n")).toEqual([{ fact: "[diet]: vegan" }]);
});

test("equal items under a heading that is repeated are copies", async () => {
  const [one, , other] = await itemsIn("# Food\nLikes:\n- tea\n# Work\n- Acme\n# Food\nLikes:\n- tea\n");
  expect(one).toEqual(other);
});

test("code, tables, quotations and paragraphs are left alone, and counted", async () => {
  const text =
    'Memory\n\n| source | target |\n|---|---|\n| a | b |\n\n```\n{"text": "x"}\n- code\n```\n\n> - quoted\n\n- Item\n';
  const { format, edges, warnings } = await read(text);
  expect({ format, edges }).toMatchObject({ format: "markdown", edges: [{ fact: "Item" }] });
  expect(warnings[0].message).toContain("paragraphs: 1; tables: 1; code blocks: 1; quotations: 1.");
});

test.each([
  "<!-- notes -->\n- Item\n",
  "[[Home]]\n- Item\n",
  "Notes, text, and so on\n- Item\n",
  "\ufeff- Item\r\n",
  "# Notes\r\r- Item\r",
])("%j is Markdown", async (text) =>
  expect(await read(text)).toMatchObject({ format: "markdown", edges: [{ fact: "Item" }] }),
);

test("notes without a list hold no memories, and say so", async () => {
  expect(await read("# Notes\n\nAda likes tea.\n")).toMatchObject({
    format: "markdown",
    codes: ["no_edges", "passed_over"],
  });
});

describe("written back", () => {
  test("a dropped item takes only its own lines", async () => {
    expect(await without("# A\r\n\r\n- One\r\n- Two\r\n  lines\r\n\r\nText\r\n", 1)).toBe(
      "# A\r\n\r\n- One\r\n\r\nText\r\n",
    );
  });

  test.each([
    "1. One\n",
    "- One\n  ```\n  code\n  ```\n",
    "- One\n\n  More.\n",
    "- - One\n",
    "- One\nBob:\n",
    "- One\n\n  [a]: b\n",
  ])("%j is never dropped", async (text) => {
    expect((await read(text)).rows).toMatchObject([{ mustStay: true }]);
    expect(await without(text, 0)).toBe(text);
  });

  const starts = [
    "- ",
    "- ",
    "- ",
    "* ",
    "  - ",
    "    - ",
    "1. ",
    "# ",
    "## ",
    "",
    "  ",
    "> ",
    "\n",
    "\n- ",
    "```\n- ",
  ];
  const notes = fc
    .array(fc.constantFrom(...starts), { maxLength: 25, size: "max" })
    .map((lines) => `- w0\n${lines.map((start, place) => `${start}w${place + 1}\n`).join("")}`);

  test("any notes lose the words of the dropped items, and no others", async () => {
    const wordsIn = (text) => text.match(/w\d+/g) ?? [];
    const property = fc.asyncProperty(
      notes,
      fc.array(fc.boolean(), { minLength: 26, maxLength: 26 }),
      async (text, drops) => {
        const dropped = (await read(text)).rows.filter(({ mustStay }, place) => drops[place] && !mustStay);
        const gone = dropped.flatMap(({ edge }) => wordsIn(edge.fact));
        const output = String(await rewrite(text, (_, place) => (drops[place] ? "drop" : "keep")));
        expect(wordsIn(output)).toEqual(wordsIn(text).filter((word) => !gone.includes(word)));
        expect(text.split("\n")).toEqual(expect.arrayContaining(output.split("\n")));
      },
    );
    await fc.assert(property, fuzzRuns(300));
  });

  test("any notes read the same wherever a block of bytes ends in them", async () => {
    const property = fc.asyncProperty(notes, fc.nat(150), async (text, cut) => {
      const padded = (length) => `- ${"x".repeat(60_000)}\n- ${"x".repeat(length)}\n\n# Notes\n${text}`;
      expect((await itemsIn(padded(5520 - cut))).slice(2)).toEqual((await itemsIn(padded(1))).slice(2));
    });
    await fc.assert(property, fuzzRuns(60));
  });
});
