import type { Edge } from "@compactor/contract";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { parseTree } from "jsonc-parser";
import type { Columns, Layout } from "./columns.ts";
import { csvOptions } from "./csv.ts";
import type { CsvHeader } from "./csv-header.ts";
import { type InheritedField, LIGHTRAG } from "./dialects.ts";
import type { Entry, Fields } from "./entries.ts";
import { pathOf } from "./json-records.ts";
import { parseJson } from "./json-tokens.ts";
import { LIGHTRAG_SEPARATOR } from "./values.ts";

export type Inheritance = Partial<Pick<Edge, InheritedField>>;

const INHERITED: InheritedField[] = ["provenance", "t_valid", "embedding"];

/** Escaped, the value fits any encoding. */
const ascii = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Splices text rather than parsing and printing it, so that the other values keep their very digits. */
function setKey(json: string, [key, ...deeper]: string[], value: unknown): string {
  const tree = parseTree(
    json.replace(/(?<=[\s:,[-])(?:NaN|Infinity)(?=\s*[,\]}])/g, (word) => "1".repeat(word.length)),
  );
  const node = tree?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  if (!node) return `${json.slice(0, -1)},${ascii(key)}:${ascii(value)}}`;
  const start = node.offset;
  const end = node.offset + node.length;
  const text = deeper.length > 0 ? setKey(json.slice(start, end), deeper, value) : ascii(value);
  return json.slice(0, start) + text + json.slice(end);
}

function patchLine(text: string, updates: [key: string, value: unknown][]): string {
  const original = text.trim();
  const record = parseJson(original) as Record<string, unknown>;
  return text.replace(original, () =>
    updates.reduce((json, [key, value]) => setKey(json, pathOf(record, key), value), original),
  );
}

function patchCells(text: string, header: CsvHeader, updates: [key: string, value: unknown][]): string {
  const [cells = []]: unknown[][] = parse(text, csvOptions(header));
  for (const [key, value] of updates) {
    const index = header.keys.indexOf(key);
    if (index >= 0) cells[header.from + index] = value;
  }
  const options = { delimiter: header.delimiter, eof: false, quoted: text[0] === '"', quoted_match: /^\s|\s$|[\r\n]/ };
  return stringify([cells], options) + (/\r?\n$|\r$/.exec(text)?.[0] ?? "");
}

/** The text of an edge's entry with what it inherited, as far as its format has the fields. */
export function patchEntry(entry: Entry, inherited: Inheritance, columns: Columns, header: CsvHeader | null): string {
  const { keys } = entry.fields as Fields;
  const { at, dialect } = columns.layoutOf(keys, entry.line) as Layout;
  const isCamelCase = /[a-z][A-Z]/.test(keys[at.source as number] as string);
  const newKey = (field: InheritedField): string | undefined =>
    isCamelCase ? dialect.adds?.[field].replace(/_(.)/g, (_, letter) => letter.toUpperCase()) : dialect.adds?.[field];

  const updates = INHERITED.flatMap((field): [string, unknown][] => {
    const key = keys[at[field] ?? -1] ?? (header ? undefined : (columns.mapping.get(field) ?? newKey(field)));
    const joined = field === "provenance" && dialect === LIGHTRAG;
    const value = joined ? inherited.provenance?.join(LIGHTRAG_SEPARATOR) : inherited[field];
    return key === undefined || value === undefined ? [] : [[key, value]];
  });
  if (updates.length === 0) return entry.text;
  return header ? patchCells(entry.text, header, updates) : patchLine(entry.text, updates);
}
