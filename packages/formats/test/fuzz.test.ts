import fc from "fast-check";
import { expect, test } from "vitest";
import { FileError } from "../src/index.ts";
import { anyFile, fuzzRuns, KINDS } from "./any-file.ts";
import { read, rewrite as rewriteWith } from "./reading.ts";

const options = { date_order: "dmy" };
const rewrite = (bytes, fate) => rewriteWith(bytes, () => fate, options);

test.each(KINDS)("any %s file gives a FileError, or rows that can be stored and rewritten", async (kind) => {
  const outcomes = new Set();
  const property = fc.asyncProperty(anyFile(kind), async (bytes) => {
    const file = await read(bytes, options).catch((error) =>
      error instanceof FileError ? null : Promise.reject(error),
    );
    outcomes.add(file ? file.edges.length > 0 : "refused");
    if (!file) return;
    expect(JSON.stringify(file.edges).replaceAll("\\\\", "")).not.toMatch(/\\u0000|\\ud[89a-f]/);
    // Gzip, and damaged UTF-16 or UTF-32, need not come out as the same bytes.
    if (["parquet", "graphml"].includes(file.format) || bytes.subarray(0, 8).includes(0) || bytes[0] >= 0xfe) return;
    expect(await rewrite(bytes, "keep")).toEqual(bytes);
    const patched = await read(await rewrite(bytes, { provenance: ["p"] }), options);
    const withoutProvenance = ({ edges }) => edges.map(({ provenance: _, ...edge }) => edge);
    expect(withoutProvenance(patched)).toEqual(withoutProvenance(file));
  });
  // Each Parquet file starts a process.
  await fc.assert(property, fuzzRuns(kind === "parquet" ? 20 : 300));
  expect([...outcomes]).toEqual(expect.arrayContaining([true, "refused"]));
});
