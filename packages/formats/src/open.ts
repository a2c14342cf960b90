import { unpack } from "./bytes.ts";
import { Columns } from "./columns.ts";
import { type CsvHeader, HeaderSearch } from "./csv/header.ts";
import { csvEntries } from "./csv/records.ts";
import { GRAPHML } from "./dialects.ts";
import type { Entry } from "./entries.ts";
import { FileError } from "./errors.ts";
import { graphmlEntries } from "./graphml.ts";
import { documentEntries } from "./json/document.ts";
import { ndjsonEntries } from "./json/ndjson.ts";
import { fieldsOf, isMcpEntity, isNeo4jNode, type JsonObject } from "./json/records.ts";
import { EdgeSearch } from "./json/search.ts";
import { isObject, parseJson } from "./json/tokens.ts";
import { LIMITS } from "./limits.ts";
import { HEADING, LIST_ITEM, markdownEntries } from "./markdown/items.ts";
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

/** An object with a text and one of these lists is a whole document, such as a passage and the edges found in it. */
const ROW_LISTS = /^(?:edges|relations|relationships|rels|memories|results|facts)$/i;

function isRecord(record: JsonObject, columns: Columns, line: number): boolean {
  if (isNeo4jNode(record, columns) || isMcpEntity(record, columns)) return true;
  const fields = fieldsOf(record, columns, line);
  if (columns.layoutWithNodes(fields.keys, line)) return true;
  const listsRows = (value: unknown, index: number): boolean =>
    Array.isArray(value) && isObject(value[0]) && ROW_LISTS.test(fields.keys[index] as string);
  return !fields.values.some(listsRows) && columns.mayHaveSentence(fields, line);
}

/** Inside a JSON document, an object follows `[`, `,` or `:`. A record on a line that follows none stands alone. */
function hasRecordLine(lines: string[], columns: Columns): boolean {
  const filled = lines.map((line) => line.trim());
  return filled.some((line, index) => {
    const before = filled.slice(0, index).findLast(Boolean) ?? "";
    const record = line[0] === "{" && !/[[,:]/.test(before.slice(-1)) && parseJson(line);
    return isObject(record) && isRecord(record, columns, index + 1);
  });
}

function detect(start: string, lines: string[], columns: Columns, headers: () => HeaderSearch): FileFormat {
  const isXml = /^\s*<(?:\?xml|!DOCTYPE|(?:\w+:)?graphml)/.test(start);
  if (isXml || (/^\s*<!--/.test(start) && /<(?:\w+:)?graphml/.test(start))) return "graphml";
  if (/^\s*\[\s*(?:[{\]"]|\[\s*[^\p{L}\s]|null|\d+\s*[,\]]|$)/u.test(start)) return "json";
  const opensObject = /^\s*\{/.test(start);
  // Notes may quote JSON, but no JSON has a line that is a list item.
  if (!opensObject && LIST_ITEM.test(start)) return headers().isPlainlyCsv ? "csv" : "markdown";
  if (start.trim() === "" || hasRecordLine(lines, columns)) return "ndjson";
  if (/^\s*(?:```|\/\/|\/\*|#).*\s+[[{]\s*[{"]/.test(start.slice(0, 1024))) {
    throw new FileError("invalid_json", "JSON allows no comment or code fence; remove it", 1);
  }
  if (opensObject) return "json";
  return HEADING.test(start) && !headers().isPlainlyCsv ? "markdown" : "csv";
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
    const headers = (): HeaderSearch => new HeaderSearch(lines, columns, options.delimiter);
    const format = detect(start, lines, columns, headers);
    if (format === "ndjson") {
      const lineEnd = lineEnds === 0 && lines.length > 1 ? "\r" : "\n";
      return opened(format, ndjsonEntries(all, columns, lineEnd, warnings));
    }
    if (format === "json") return opened(format, documentEntries(all, new EdgeSearch(columns, warnings)));
    if (format === "markdown") return opened(format, markdownEntries(all, warnings));
    if (format === "graphml") {
      columns = new Columns(options.columns, [GRAPHML]);
      return opened(format, graphmlEntries(all, warnings));
    }
    const header = headers().find();
    for (const [index, line] of header.above.entries()) {
      if (!/^(?:[\s,;|"]*|"?sep=.*\s*)$/.test(line)) warnings.add("lines_above_header", index + 1);
    }
    return opened(format, csvEntries(all, header, warnings), header);
  } catch (error) {
    await file.close();
    throw error;
  }
}
