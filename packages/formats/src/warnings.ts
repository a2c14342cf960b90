import type { Notice } from "@compactor/contract";
import { quote } from "./errors.ts";

const MESSAGES = {
  empty_node: "The source or target is empty",
  ends_before_start: "The edge ends before it starts",
  unusable_vector: "The vector holds NaN, Infinity, null or a number too large, so the edge has no vector",
  number_as_text: "A number in attributes is too large for JSON, and was kept as text",
  number_as_null: "NaN in attributes was read as null",
  no_statement: "No column was read as the fact or the relation; name one, as in columns=fact=NAME",
  no_fact: "No column was read as the fact; if one holds it, name it, as in columns=fact=NAME",
  assumed_encoding: "The file is not UTF-8 and was read as Windows-1252; if it is something else, pass encoding",
  lines_above_header: "Text above the header was passed over",
  several_lists:
    "Rows that name no group come from several lists, which may be different people's. So that lists do not merge, the later ones give their rows the field list_id",
  stored_as_deleted: "The row has a time of deletion, so it is stored as deleted and no run looks at it",
  no_edges: "The file holds no edges",
};

export type WarningCode = keyof typeof MESSAGES;

const LINES_SHOWN = 5;
const NAMES_SHOWN = 12;

interface Seen {
  count: number;
  lines: number[];
  groups: Set<string>;
  /** The columns that the user might have meant. */
  keys: Set<string>;
}

function listed(label: string, names: Set<string>): string {
  const shown = [...names].map((name, index) => (index < NAMES_SHOWN ? quote(name) : "…"));
  return names.size > 0 ? ` ${label}: ${shown.join(", ")}.` : "";
}

/** Counts by kind. Past a few kinds, the rest are counted together. */
export class Tally {
  readonly counts = new Map<string, number>();

  add(kind: string, count: number): void {
    const name = this.counts.has(kind) || this.counts.size < NAMES_SHOWN ? kind : "others";
    if (count > 0) this.counts.set(name, (this.counts.get(name) ?? 0) + count);
  }
}

/** One notice for each kind of warning, however many rows raise it. */
export class Warnings {
  readonly #seen = new Map<WarningCode, Seen>();
  readonly #passedOver = new Tally();

  constructor(private readonly onlyGroup?: string) {}

  /** Without `group`, it is about the whole file. */
  add(code: WarningCode, line?: number, group?: string | null, keys: string[] = []): void {
    if (group !== undefined && this.onlyGroup !== undefined && this.onlyGroup !== (group ?? "")) return;
    const seen = this.#seen.get(code) ?? { count: 0, lines: [], groups: new Set(), keys: new Set() };
    this.#seen.set(code, seen);
    seen.count++;
    if (line !== undefined && seen.lines.length < LINES_SHOWN) seen.lines.push(line);
    if (group && seen.groups.size <= NAMES_SHOWN) seen.groups.add(group);
    for (const key of keys) if (seen.keys.size <= NAMES_SHOWN) seen.keys.add(key);
  }

  /** Counts records that hold no memory that can be read. `kind` is a plural, such as `nodes`. */
  passOver(kind: string, count = 1): void {
    this.#passedOver.add(kind, count);
  }

  list(): Notice[] {
    const kinds = [...this.#passedOver.counts].map(([kind, count]) => `${kind}: ${count}`);
    const message = `Records that were not read as memories, and are left alone: ${kinds.join("; ")}.`;
    return [...this.#aboutRows(), ...(kinds.length > 0 ? [{ code: "passed_over", message }] : [])];
  }

  #aboutRows(): Notice[] {
    return [...this.#seen].map(([code, { count, lines, groups, keys }]) => {
      const shown = `${[...new Set(lines)].join(", ")}${count > lines.length ? ", …" : ""}`;
      const where = count === 1 ? `line ${shown}` : `${count} times: lines ${shown}`;
      const names = listed(groups.size > 1 ? "Groups" : "Group", groups) + listed("Text that went to attributes", keys);
      return { code, message: `${MESSAGES[code]}${lines.length > 0 ? ` (${where})` : ""}.${names}` };
    });
  }
}
