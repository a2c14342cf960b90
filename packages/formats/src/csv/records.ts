import { finished } from "node:stream/promises";
import { CsvError, type Options, Parser } from "csv-parse";
import { damaged, type Entry, tooLong } from "../entries.ts";
import { FileError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Warnings } from "../warnings.ts";
import { unguardFormula } from "./cells.ts";
import type { CsvHeader } from "./header.ts";

const NULL_WORDS = /^\s*(?:null|none|nat|\\N)\s*$/i;
const NULLABLE = ["t_valid", "t_invalid", "created_at", "deleted_at", "embedding", "provenance", "attributes"] as const;

export const csvOptions = ({ delimiter, padded }: CsvHeader): Options => ({
  delimiter,
  trim: padded,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
});

const isBlank = (cell: string): boolean => cell.trim() === "";

/** A quote inside a bare cell is harmless. One that opens a cell and closes early may have swallowed other cells. */
const isMisquoted = (cell: string, text: string): boolean =>
  cell[0] === '"' && !text.includes(`"${cell.replaceAll('"', '""')}"`);

/** Null for a record that holds no edge. */
function readRecord(cells: string[], line: number, text: string, header: CsvHeader, warnings: Warnings): Entry | null {
  const { layout } = header;
  const isHeader = header.cells.every((name, index) => name === (cells[index] ?? "").trim());
  if (isHeader || cells.every(isBlank)) return null;
  if (cells.some((cell) => isMisquoted(cell, text))) {
    const problem = 'a quoted cell is not closed properly; inside one, write each " as ""';
    if (/[\r\n]/.test(text.trimEnd())) throw new FileError("invalid_csv", problem, line);
    return damaged(line, problem);
  }
  const width = header.cells.length;
  if (cells.length <= header.cells.findLastIndex(Boolean) || !cells.slice(width).every(isBlank)) {
    return damaged(line, `the row has ${cells.length} cells, but the header has ${width}`);
  }
  const values: unknown[] = cells.slice(header.from, width).map(unguardFormula);
  const { source = 0, target = 0 } = layout.at;
  if (layout.dialect.names.source[0] === "_start" && !values[source] && !values[target]) {
    warnings.passOver("nodes");
    return null;
  }
  for (const index of layout.others) values[index] ||= undefined;
  for (const field of NULLABLE) {
    const index = layout.at[field];
    if (index !== undefined && NULL_WORDS.test(values[index] as string)) values[index] = null;
  }
  return { line, size: text.length, fields: { keys: header.keys, values, layout }, row: null };
}

export async function* csvEntries(
  texts: AsyncIterable<string>,
  header: CsvHeader,
  warnings: Warnings,
): AsyncGenerator<Entry[]> {
  const entries: Entry[] = [];
  let toSkip = header.above.join("").length;
  let start = toSkip;
  let line = header.above.length + 1;
  // The bytes that no record has claimed yet, and where in the parser's input they start.
  let unclaimed: Buffer = Buffer.alloc(0);
  let offset = 0;

  const parser = new Parser({
    ...csvOptions(header),
    on_record: (cells: string[], { bytes }): null => {
      if (bytes - offset > LIMITS.lineLength) throw tooLong(line);
      const text = unclaimed.toString("utf8", 0, bytes - offset);
      const entry = offset === 0 ? null : readRecord(cells, line, text, header, warnings);
      if (entry) entries.push(Object.assign(entry, { span: { start, end: start + text.length } }));
      start += text.length;
      unclaimed = unclaimed.subarray(bytes - offset);
      offset = bytes;
      line += text.match(/\r\n?|\n/g)?.length ?? 0;
      return null;
    },
  });
  const done = finished(parser.resume());
  done.catch(() => {});

  try {
    for await (const whole of texts) {
      // Half a surrogate pair has no UTF-8. As NUL, it gets its row refused instead of changed.
      const bytes = Buffer.from(whole.slice(toSkip).replace(/\p{Surrogate}/gu, "\0"));
      toSkip = Math.max(toSkip - whole.length, 0);
      unclaimed = Buffer.concat([unclaimed, bytes]);
      await new Promise<void>((resolve, reject) => parser.write(bytes, (error) => (error ? reject(error) : resolve())));
      if (unclaimed.length > LIMITS.lineLength) throw tooLong(line, "; is a closing quote missing?");
      yield entries.splice(0);
    }
    parser.end();
    await done;
    yield entries;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new FileError("invalid_csv", "a quoted cell that starts in this row is not closed properly", line);
  } finally {
    parser.destroy();
  }
}
