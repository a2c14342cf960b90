import { expect, test } from "vitest";
import { read } from "../../../packages/formats/test/reading.ts";
import { inPageWords } from "../src/import/wording.ts";

/** All that the service says of a file. */
const messagesOn = (content) =>
  read(content).then(
    ({ warnings, problems }) => [...warnings.map(({ message }) => message), ...problems.map(({ problem }) => problem)],
    (error) => [error.message],
  );

test.each([
  ["text,t_valid\na,03/04/2025\n", "“03/04/2025 means”"],
  ["text,t_valid\na,13/04/2025\nb,04/13/2025\n", "“03/04/2025 means”"],
  ["text,t_valid\na,12\n", "“Numeric times are in”"],
  [Buffer.from("text\né\n", "latin1"), "“Encoding”"],
  ["text,content\na,b\n", "under Columns"],
  ["source,target\na,b\n", "under Columns"],
  ['{"text":"a"}\n{"title":"b"}\n', "under Columns"],
])("what is said of %j names the control %s, and no query parameter", async (content, control) => {
  const said = (await messagesOn(content)).map(inPageWords).join(" ");
  expect(said).toContain(control);
  expect(said).not.toMatch(/=|\bpass\b/);
});

test("the file's own words are not reworded", () => {
  expect(inPageWords('t_valid "pass encoding" cannot be read')).toBe('t_valid "pass encoding" cannot be read');
});
