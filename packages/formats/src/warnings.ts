import type { Notice } from "@compactor/contract";

const MESSAGES = {
  empty_node: "The source or target is empty",
  ends_before_start: "The edge ends before it starts",
  unusable_vector: "The vector holds NaN, Infinity, null or a number too large, so the edge has no vector",
  number_as_text: "An integer in attributes is too long for a JSON number, and was kept as text",
  number_as_null: "NaN or Infinity in attributes was read as null",
  no_statement:
    "The edge has no relation or fact, so all such edges between two nodes count as copies; " +
    "if another field holds one, name it, as in columns=relation=NAME",
  assumed_encoding: "The file is not UTF-8 and was read as Windows-1252; if it is something else, pass encoding",
  lines_above_header: "Text above the header was passed over",
  several_lists: "Edges that name no group come from more than one list, and were read as one project",
  no_edges: "The file holds no edges",
};

export type WarningCode = keyof typeof MESSAGES;

const LINES_SHOWN = 5;

/** One notice for each kind of warning, however many rows raise it. */
export class Warnings {
  readonly #seen = new Map<WarningCode, { count: number; lines: number[] }>();

  add(code: WarningCode, line?: number): void {
    const seen = this.#seen.get(code) ?? { count: 0, lines: [] };
    this.#seen.set(code, seen);
    seen.count++;
    if (line !== undefined && seen.lines.length < LINES_SHOWN) seen.lines.push(line);
  }

  list(): Notice[] {
    return [...this.#seen].map(([code, { count, lines }]) => {
      const shown = `${[...new Set(lines)].join(", ")}${count > lines.length ? ", …" : ""}`;
      const where = count === 1 ? `line ${shown}` : `${count} times: lines ${shown}`;
      return { code, message: lines.length > 0 ? `${MESSAGES[code]} (${where}).` : `${MESSAGES[code]}.` };
    });
  }
}
