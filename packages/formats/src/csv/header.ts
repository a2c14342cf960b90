import { parse } from "csv-parse/sync";
import { type Columns, unknownFormat } from "../columns.ts";
import type { FileError } from "../errors.ts";
import type { Layout } from "../layout.ts";
import { LIST_ITEM } from "../markdown/items.ts";
import type { ReadOptions } from "../options.ts";

/** A line, as one delimiter splits it. */
interface Candidate {
  index: number;
  delimiter: string;
  /** Spaces around the names show that spaces around cells are layout too. */
  padded: boolean;
  cells: string[];
  /** The first column that belongs to edges: APOC puts the columns of nodes before `_start`. */
  from: number;
  keys: string[];
}

export interface CsvHeader extends Candidate {
  /** The lines above it, as written. */
  above: string[];
  layout: Layout;
}

/** A line that has several names, and how many of the records below it have as many cells. */
interface Table {
  header: Candidate;
  agreeing: number;
  records: number;
}

const DELIMITERS = { comma: ",", semicolon: ";", tab: "\t", pipe: "|" };
/** For a file of one column, in whose sentences people leave commas unquoted. */
const NO_DELIMITER = "\x1f";
const LONGEST_HEADER = 256 * 1024;

/** As many records as can be read from the start of a text. */
function recordsIn(text: string, delimiter: string): string[][] {
  const records: string[][] = [];
  try {
    const on_record = (cells: string[]): null => {
      if (cells.some((cell) => cell.trim())) records.push(cells);
      return null;
    };
    parse(text, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      on_record,
    });
  } catch {
    // The text may end inside a quoted cell.
  }
  return records;
}

function split(line: string, delimiter: string): string[] {
  if (line.length > LONGEST_HEADER) return [];
  if (!line.includes('"')) return line.split(delimiter).map((cell) => cell.trim());
  try {
    return parse(line, { delimiter, trim: true, to: 1 })[0] ?? [];
  } catch {
    return [];
  }
}

function candidateOf(line: string, index: number, delimiter: string): Candidate {
  const cells = split(line, delimiter);
  const from = cells.includes("_labels") ? Math.max(cells.indexOf("_start"), 0) : 0;
  const keys = cells.map((name, column) => name || `column_${column + 1}`).slice(from);
  const bare = line.replace(/"[^"]*"/g, "x");
  return {
    index,
    delimiter,
    padded: bare.includes(`${delimiter} `) || bare.includes(` ${delimiter}`),
    cells,
    from,
    keys,
  };
}

/** The first lines of a file, and which of them is the header of a CSV, if any is. */
export class HeaderSearch {
  #all: Candidate[] | undefined;
  readonly #delimiters: string[];

  constructor(
    private readonly lines: string[],
    private readonly columns: Columns,
    chosen: ReadOptions["delimiter"],
  ) {
    this.#delimiters = chosen ? [DELIMITERS[chosen]] : Object.values(DELIMITERS);
  }

  get #candidates(): Candidate[] {
    this.#all ??= [...this.#eachCandidate()];
    return this.#all;
  }

  *#eachCandidate(): Generator<Candidate> {
    for (const [index, line] of this.lines.entries()) {
      for (const delimiter of this.#delimiters) yield candidateOf(line, index, delimiter);
    }
  }

  /** Whether the text is plainly a CSV, although some of its lines look like Markdown. */
  get isPlainlyCsv(): boolean {
    const firstItem = this.lines.findIndex((line) => LIST_ITEM.test(line));
    const belowComments = this.#candidates.find(({ index }) => /^[^#\s]/.test(this.lines[index] as string));
    if (firstItem < 0 && belowComments && this.columns.layoutOf(belowComments, belowComments.index + 1)) return true;
    const table = this.#likeliestTable();
    const header = this.#withNodes() ?? (table && table.agreeing * 2 > table.records ? table.header : undefined);
    if (!header || (firstItem >= 0 && firstItem <= header.index)) return false;
    return !/^\s*(?:\||#+ )/.test(this.lines[header.index] as string);
  }

  /** Throws `FileError` with the names of the likeliest header, if no header is known. */
  find(): CsvHeader {
    const withNodes = this.#withNodes();
    const table = withNodes ? undefined : this.#likeliestTable();
    for (const header of withNodes ? [withNodes] : this.#mayNameSentence(table)) {
      const layout = this.columns.layoutOf(header, header.index + 1);
      if (layout) return { ...header, layout, above: this.lines.slice(0, header.index) };
    }
    throw this.#unknown(table);
  }

  #withNodes(): Candidate | undefined {
    for (const line of this.#eachCandidate()) if (this.columns.layoutWithNodes(line.keys, line.index + 1)) return line;
    return undefined;
  }

  /** A word such as "text" turns up in any row, so no line below the likeliest header is taken for one. */
  #mayNameSentence(table: Table | undefined): Candidate[] {
    const upToTable = this.#candidates.filter(({ index }) => index <= (table?.header.index ?? Infinity));
    // In a list of sentences, a space follows each comma.
    const mayBeOneColumn = !table || table.header.padded || table.agreeing * 2 <= table.records;
    const oneColumn = mayBeOneColumn ? upToTable.filter(({ cells }) => cells.length === 1) : [];
    return [
      ...(table ? [table.header] : []),
      ...upToTable.filter(({ cells }) => cells.length > 1),
      ...oneColumn.map((line) => ({ ...line, delimiter: NO_DELIMITER })),
    ];
  }

  /** A header is the first line whose width the records below keep to. A title, or a sentence, has no such following. */
  #likeliestTable(): Table | undefined {
    const tables = this.#delimiters.flatMap((delimiter) => {
      const named = this.#candidates.filter(
        (line) => line.delimiter === delimiter && line.cells.filter(Boolean).length > 1,
      );
      const scored = named.slice(0, 10).map((header) => this.#tableUnder(header));
      const most = Math.max(...scored.map(({ agreeing }) => agreeing));
      return scored.find(({ agreeing }) => agreeing * 3 >= most) ?? [];
    });
    tables.sort(
      (a, b) =>
        b.agreeing - a.agreeing || a.header.index - b.header.index || b.header.cells.length - a.header.cells.length,
    );
    return tables[0];
  }

  #tableUnder(header: Candidate): Table {
    const below = this.lines.slice(header.index + 1).join("");
    const records = recordsIn(below.slice(0, LONGEST_HEADER), header.delimiter);
    const agreeing = records.filter((cells) => cells.length === header.cells.length && !LIST_ITEM.test(cells[0] ?? ""));
    return { header, agreeing: agreeing.length, records: records.length };
  }

  #unknown(table: Table | undefined): FileError {
    const header = table?.header ?? this.#candidates.find(({ cells }) => cells.some(Boolean));
    const problem = "the file is not JSON, NDJSON, Markdown, Parquet or GraphML, nor CSV with a known header";
    return unknownFormat(problem, header?.cells.filter(Boolean) ?? []);
  }
}
