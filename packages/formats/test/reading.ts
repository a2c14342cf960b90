import { Readable } from "node:stream";
import { readEdges, rewriteEdges } from "../src/index.ts";

export const bytesOf = (content) => Readable.from([Buffer.from(content)]);

export const ndjson = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export async function collect(stream) {
  const parts = [];
  for await (const part of stream) parts.push(Buffer.from(part));
  return Buffer.concat(parts);
}

export async function read(content, options = {}) {
  const reader = readEdges(content[Symbol.asyncIterator] ? content : bytesOf(content), options);
  const rows = [];
  for await (const batch of reader) rows.push(...batch);
  const reading = reader.reading();
  return {
    ...reading,
    rows,
    edges: rows.filter((row) => row.edge).map((row) => row.edge),
    problems: rows.filter((row) => row.problem),
    codes: reading.warnings.map(({ code }) => code),
  };
}

/** `fateOf` also gets the row's place among the rows. */
export function rewrite(content, fateOf, options = {}, newNames = undefined) {
  let place = 0;
  return collect(
    rewriteEdges(
      () => bytesOf(content),
      options,
      (row) => fateOf(row, place++) ?? "keep",
      newNames,
    ),
  );
}

/** The text of a file without the rows at these places. */
export const without = async (content, ...places) =>
  String(await rewrite(content, (_, place) => (places.includes(place) ? "drop" : "keep")));

export const refusal = (code, line = undefined) => ({ name: "FileError", code, ...(line ? { line } : {}) });
