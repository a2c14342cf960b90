import { unpack } from "./bytes.ts";
import { Columns, type Layout } from "./columns.ts";
import { csvEntries } from "./csv.ts";
import { type CsvHeader, findHeader } from "./csv-header.ts";
import { GRAPHML } from "./dialects.ts";
import type { Entry } from "./entries.ts";
import { FileError } from "./errors.ts";
import { graphmlEntries } from "./graphml.ts";
import { documentEntries } from "./json-document.ts";
import { fieldsOf, isNode } from "./json-records.ts";
import { EdgeSearch } from "./json-search.ts";
import { isObject, parseJson } from "./json-tokens.ts";
import { LIMITS } from "./limits.ts";
import { ndjsonEntries } from "./ndjson.ts";
import type { ReadOptions } from "./options.ts";
import { parquetEntries } from "./parquet.ts";
import { peek } from "./peek.ts";
import { resolveRows } from "./resolve.ts";
import type { FileFormat } from "./rows.ts";
import { Codec, countLineEnds } from "./text.ts";
import type { Warnings } from "./warnings.ts";

export interface OpenFile {
  format: FileFormat;
  gzipped: boolean;
  codec: Codec;
  columns: Columns;
  /** Null unless the file is CSV. */
  header: CsvHeader | null;
  entries: AsyncIterable<Entry[]>;
  close: () => Promise<unknown>;
}

const LINES_EXAMINED = 50;

/** Inside a JSON document, an object follows `[`, `,` or `:`. An edge on a line that follows none stands alone. */
function hasRecordLine(lines: string[], columns: Columns): boolean {
  const filled = lines.map((line) => line.trim());
  return filled.some((line, index) => {
    const before = filled.slice(0, index).findLast(Boolean) ?? "";
    const record = line[0] === "{" && !/[[,:]/.test(before.slice(-1)) && parseJson(line);
    return isObject(record) && (isNode(record, columns) || columns.layoutOf(fieldsOf(record).keys, index + 1) !== null);
  });
}

function detect(start: string, lines: string[], columns: Columns): FileFormat {
  if (/^\s*\[\s*(?:[{[\]"]|null|\d+\s*[,\]]|$)/.test(start)) return "json";
  if (/^\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?graphml)/.test(start)) return "graphml";
  if (start.trim() === "" || hasRecordLine(lines, columns)) return "ndjson";
  if (/^\s*(?:```|\/\/|\/\*|#).*\s+[[{]\s*[{"]/.test(start.slice(0, 1024))) {
    throw new FileError("invalid_json", "JSON allows no comment or code fence; remove it", 1);
  }
  return /^\s*\{/.test(start) ? "json" : "csv";
}

/** Reads just enough of a file to tell its format. The caller must `close` it. */
export async function openFile(
  bytes: AsyncIterable<Uint8Array>,
  options: ReadOptions,
  warnings: Warnings,
): Promise<OpenFile> {
  let columns = new Columns(options.columns);
  const file = await unpack(bytes);
  try {
    const codec = new Codec(file, options.encoding, warnings);
    const opened = (format: FileFormat, found: AsyncIterable<Entry[]>, header: CsvHeader | null = null): OpenFile => {
      const entries = resolveRows(found, columns, options, warnings);
      return { format, gzipped: file.gzipped, codec, columns, header, entries, close: file.close };
    };
    if (file.start.toString("latin1", 0, 4) === "PAR1") return opened("parquet", parquetEntries(file.bytes, columns));

    let lineEnds = 0;
    let length = 0;
    const { head, all } = await peek(codec.decode(), (text) => {
      lineEnds += countLineEnds(text);
      length += text.length;
      return lineEnds >= LINES_EXAMINED || length > LIMITS.lineLength;
    });
    const start = head.join("");
    const lines = start.split(/(?<=\n|\r(?!\n))/, LINES_EXAMINED);
    const format = detect(start, lines, columns);
    if (format === "ndjson")
      return opened(format, ndjsonEntries(all, columns, lineEnds === 0 && lines.length > 1 ? "\r" : "\n"));
    if (format === "json") return opened(format, documentEntries(all, new EdgeSearch(columns, warnings)));
    if (format === "graphml") {
      columns = new Columns(options.columns, [GRAPHML]);
      return opened(format, graphmlEntries(all));
    }
    const header = findHeader(lines, columns, options.delimiter);
    for (const [index, line] of header.above.entries()) {
      if (!/^(?:[\s,;|"]*|"?sep=.*\s*)$/.test(line)) warnings.add("lines_above_header", index + 1);
    }
    return opened(format, csvEntries(all, header, columns.layoutOf(header.keys, 1) as Layout), header);
  } catch (error) {
    await file.close();
    throw error;
  }
}
