import type { Columns } from "../columns.ts";
import { damaged, type Entry, type Span, tooLong } from "../entries.ts";
import { LIMITS } from "../limits.ts";
import type { Warnings } from "../warnings.ts";
import { observationsOf, UNOBSERVED } from "./mcp.ts";
import { fieldsOf, isMcpEntity, isNeo4jNode } from "./records.ts";
import { isObject, parseJson } from "./tokens.ts";

function readLine(line: number, text: string, span: Span, columns: Columns, warnings: Warnings): Entry[] {
  // Trimming also takes off the byte-order marks that joining files leaves inside.
  const json = text[0] === "{" ? text : text.trim();
  if (json === "") return [];
  const record = json[0] === "{" ? parseJson(json) : undefined;
  if (!isObject(record)) return [damaged(line, "not valid JSON: each line must hold exactly one whole object")];
  if (isNeo4jNode(record, columns)) {
    warnings.passOver("nodes");
    return [];
  }
  if (isMcpEntity(record, columns)) {
    const entries = observationsOf(record, line, span);
    if (!entries[0]?.fields) warnings.passOver(UNOBSERVED);
    return entries;
  }
  return [{ line, size: text.length, fields: fieldsOf(record, columns, line), row: null, span }];
}

export async function* ndjsonEntries(
  texts: AsyncIterable<string>,
  columns: Columns,
  lineEnd: string,
  warnings: Warnings,
): AsyncGenerator<Entry[]> {
  let line = 1;
  let offset = 0;
  let rest = "";
  const next = (text: string): Entry[] => {
    const span = { start: offset, end: offset + text.length };
    offset = span.end;
    return readLine(line++, text, span, columns, warnings);
  };
  for await (const text of texts) {
    const entries: Entry[] = [];
    let start = 0;
    for (let end = text.indexOf(lineEnd); end >= 0; end = text.indexOf(lineEnd, start)) {
      if (rest.length + end - start > LIMITS.lineLength) throw tooLong(line);
      for (const entry of next(rest + text.slice(start, end + 1))) entries.push(entry);
      rest = "";
      start = end + 1;
    }
    rest += text.slice(start);
    if (rest.length > LIMITS.lineLength) throw tooLong(line);
    yield entries;
  }
  if (rest) yield next(rest);
}
