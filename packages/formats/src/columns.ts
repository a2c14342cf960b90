import { DIALECTS, type Dialect, FIELDS, type Field, OURS } from "./dialects.ts";
import { FileError, quote } from "./errors.ts";

/** Where each field stands among a record's keys. */
export interface Layout {
  dialect: Dialect;
  at: Partial<Record<Field, number>>;
  /** The keys that go to `attributes`. */
  others: number[];
}

const CACHED_LAYOUTS = 500;

/** Case, spaces and punctuation do not count, but a leading underscore does: `_end` is a node, `end` need not be. */
const plain = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/(?!^)[_\s.-]+/g, "");

function parseMapping(option: string): Map<Field, string> {
  const mapping = new Map<Field, string>();
  for (const pair of option.split(/,(?=\s*\w+\s*=)/).filter((text) => text.trim())) {
    const [, left, name] = /^\s*(\w+)\s*=\s*(.*\S)\s*$/.exec(pair) ?? [];
    const field = FIELDS.find((known) => known === (left === "project" ? "group" : left));
    if (!field || !name || mapping.has(field)) {
      const hint = `write FIELD=COLUMN, once for any of ${FIELDS.join(", ")}`;
      throw new FileError("invalid_option", `columns: ${quote(pair)} cannot be used; ${hint}`);
    }
    mapping.set(field, name);
  }
  return mapping;
}

/** Matches the keys of records to the fields of an edge, by the user's `columns` option and the known dialects. */
export class Columns {
  readonly mapping: Map<Field, string>;
  readonly #unseen: Set<Field>;
  readonly #nodeNames: Set<string>;
  readonly #layouts = new Map<string, Layout | null>();
  #last: { keys: readonly string[]; layout: Layout | null } = { keys: [], layout: null };

  constructor(option = "") {
    this.mapping = parseMapping(option);
    this.#unseen = new Set(this.mapping.keys());
    const namesOf = (field: Field): string[] | string =>
      this.mapping.get(field) ?? DIALECTS.flatMap(({ names }) => names[field]);
    this.#nodeNames = new Set([namesOf("source"), namesOf("target")].flat().map(plain));
  }

  /** Null if the keys do not name two nodes. */
  layoutOf(keys: readonly string[], line: number): Layout | null {
    const last = this.#last;
    if (keys.length === last.keys.length && keys.every((key, index) => key === last.keys[index])) return last.layout;
    const signature = JSON.stringify(keys);
    let layout = this.#layouts.get(signature);
    if (layout === undefined) {
      layout = this.#match(keys, line);
      if (this.#layouts.size < CACHED_LAYOUTS && signature.length < 4096) this.#layouts.set(signature, layout);
    }
    this.#last = { keys, layout };
    return layout;
  }

  namesNode(key: string): boolean {
    return this.#nodeNames.has(plain(key));
  }

  /** A misspelt name would otherwise leave its field empty without a word. */
  requireMappedSeen(): void {
    for (const field of this.#unseen) {
      throw new FileError(
        "invalid_option",
        `columns: no edge has ${quote(this.mapping.get(field))}, given for ${field}`,
      );
    }
  }

  #match(keys: readonly string[], line: number): Layout | null {
    const plainKeys = keys.map(plain);
    const mapped = [...this.mapping.values()].map(plain);
    const nameFor = ({ names }: Dialect, field: Field): string | undefined => {
      const chosen = this.mapping.get(field);
      const choices = chosen ? [chosen] : names[field].filter((name) => !mapped.includes(plain(name)));
      return choices.find((name) => plainKeys.includes(plain(name)));
    };
    const bothMapped = this.mapping.has("source") && this.mapping.has("target");
    const speaks = ({ names }: Dialect): boolean => names.source.some((name) => plainKeys.includes(plain(name)));
    const fitting = DIALECTS.filter((known) => nameFor(known, "source") && nameFor(known, "target"));
    const dialect = bothMapped && fitting[0] ? (fitting.find(speaks) ?? OURS) : fitting[0];
    if (!dialect) return null;

    const at: Layout["at"] = {};
    for (const field of FIELDS) {
      const name = nameFor(dialect, field);
      if (name === undefined) continue;
      const alike = keys.filter((_, index) => plainKeys[index] === plain(name));
      const [key, rival] = alike.length > 1 && alike.includes(name) ? alike.filter((key) => key === name) : alike;
      if (rival !== undefined) {
        const problem = `${quote(key)} and ${quote(rival)} could both be ${field}`;
        throw new FileError("ambiguous_columns", `${problem}; rename one, or pass columns=${field}=NAME`, line);
      }
      at[field] = keys.indexOf(key as string);
      this.#unseen.delete(field);
    }
    const taken = Object.values(at);
    return { dialect, at, others: [...keys.keys()].filter((index) => !taken.includes(index)) };
  }
}

export function explainNoNodes(keys: readonly string[]): string {
  const found = keys.slice(0, 12).map(quote).join(", ") || "nothing";
  return `both a source and a target are needed, but found ${found}; for other names, pass columns=source=NAME,target=NAME`;
}
