import {
  CHROMA,
  DIALECTS,
  type Dialect,
  FIELDS,
  type Field,
  LABELS,
  OURS,
  SENTENCE_NAMES,
  SENTENCES,
} from "./dialects.ts";
import type { Fields } from "./entries.ts";
import { FileError, invalidOption, quote } from "./errors.ts";
import type { Layout } from "./layout.ts";

/** The ways to read the records that have one list of keys. */
interface Readings {
  withNodes: Layout | null;
  /** Without nodes: the keys that may hold the sentence, in ranks. */
  sentences: number[][];
  bySentence: Map<number, Layout>;
}

const CACHED_LAYOUTS = 500;
const KEYS_NOTED = 10;
const OTHERS_NOTED = 100;

/** Case, spaces and punctuation do not count, but a leading underscore does: `_end` is a node, `end` need not be. */
const plain = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/(?!^)[_\s.-]+/g, "");

/** An empty name leaves its field unmapped. */
function parseMapping(option: string): Map<Field, string> {
  const mapping = new Map<Field, string>();
  for (const pair of option.split(/,(?=\s*\w+\s*=)/).filter((text) => text.trim())) {
    const [, left, name] = /^\s*(\w+)\s*=(.*)$/.exec(pair) ?? [];
    const field = FIELDS.find((known) => known === (left === "project" ? "group" : left));
    if (!field || name === undefined || mapping.has(field)) {
      const hint = `write FIELD=COLUMN, or FIELD= for no column, once for any of ${FIELDS.join(", ")}`;
      throw invalidOption("columns", `columns: ${quote(pair)} cannot be used; ${hint}`);
    }
    mapping.set(field, name.trim());
  }
  return mapping;
}

/** Matches the keys of records to the fields of an edge, by the user's `columns` option and the known dialects. */
export class Columns {
  readonly mapping: Map<Field, string>;
  /** For each field, the keys that it was read from. */
  readonly used: Partial<Record<Field, string[]>> = {};
  /** The keys that went to `attributes`. */
  readonly others = new Set<string>();
  #noted: Layout | null = null;
  readonly #unseen: Set<Field>;
  readonly #nodeNames: Set<string>;
  readonly #known = new Map<string, Readings>();
  #last: { keys: readonly string[]; readings: Readings } | undefined;

  constructor(
    option = "",
    private readonly dialects = DIALECTS,
  ) {
    this.mapping = parseMapping(option);
    this.#unseen = new Set(FIELDS.filter((field) => this.mapping.get(field)));
    const namesOf = (field: Field): string[] | string =>
      this.mapping.get(field) ?? dialects.flatMap(({ names }) => names[field]);
    this.#nodeNames = new Set([namesOf("source"), namesOf("target")].flat().filter(Boolean).map(plain));
  }

  /** Null if the keys do not name two nodes. */
  layoutWithNodes(keys: readonly string[], line: number): Layout | null {
    return this.#readingsOf(keys, line).withNodes;
  }

  /** Null if the record has neither two nodes nor a sentence. A header has no values. */
  layoutOf({ keys, values, layout }: Pick<Fields, "keys"> & Partial<Fields>, line: number): Layout | null {
    if (layout) return layout;
    const { withNodes, sentences, bySentence } = this.#readingsOf(keys, line);
    if (withNodes) return withNodes;
    const fact = sentenceAmong(sentences, keys, values, line);
    if (fact === undefined) return null;
    if (!bySentence.has(fact)) {
      const hasIdList = Array.isArray(values?.[keys.indexOf("ids")]);
      const isChroma = keys.includes("ids") && keys.includes("documents") && !hasIdList;
      bySentence.set(fact, this.#layOut(isChroma ? CHROMA : SENTENCES, keys, line, fact));
    }
    return bySentence.get(fact) as Layout;
  }

  /** Whether the record has text under a name that a sentence may have. */
  mayHaveSentence({ keys, values }: Fields, line: number): boolean {
    return this.#readingsOf(keys, line).sentences.some((rank) => rank.some((index) => isFilled(values[index])));
  }

  noteUse(keys: readonly string[], layout: Layout): void {
    if (layout === this.#noted) return;
    this.#noted = layout;
    for (const field of FIELDS) {
      const key = keys[layout.at[field] ?? -1];
      const known = this.used[field] ?? [];
      if (key !== undefined && known.length < KEYS_NOTED && !known.includes(key)) this.used[field] = [...known, key];
    }
    for (const index of layout.others) if (this.others.size < OTHERS_NOTED) this.others.add(keys[index] as string);
  }

  namesNode(key: string): boolean {
    return this.#nodeNames.has(plain(key));
  }

  /** A misspelt name would otherwise leave its field empty without a word. */
  requireMappedSeen(): void {
    for (const field of this.#unseen) {
      throw invalidOption("columns", `columns: no edge has ${quote(this.mapping.get(field))}, given for ${field}`);
    }
  }

  #readingsOf(keys: readonly string[], line: number): Readings {
    const last = this.#last;
    if (keys.length === last?.keys.length && keys.every((key, index) => key === last.keys[index])) return last.readings;
    const signature = JSON.stringify(keys);
    let readings = this.#known.get(signature);
    if (!readings) {
      const plainKeys = keys.map(plain);
      const dialect = this.#dialectOf(plainKeys);
      const withNodes = dialect ? this.#layOut(dialect, keys, line) : null;
      readings = { withNodes, sentences: dialect ? [] : this.#sentencesIn(plainKeys), bySentence: new Map() };
      if (this.#known.size < CACHED_LAYOUTS && signature.length < 4096) this.#known.set(signature, readings);
    }
    this.#last = { keys, readings };
    return readings;
  }

  #isMapped(name: string): boolean {
    return [...this.mapping.values()].some((mapped) => mapped !== "" && plain(mapped) === plain(name));
  }

  /** The name under which these keys hold a field, if they do. */
  #nameFor({ names }: Dialect, field: Field, plainKeys: string[]): string | undefined {
    const chosen = this.mapping.get(field);
    const choices = chosen === undefined ? names[field].filter((name) => !this.#isMapped(name)) : [chosen];
    return choices.find((name) => name !== "" && plainKeys.includes(plain(name)));
  }

  /** The tool whose names for the two nodes are among the keys. */
  #dialectOf(plainKeys: string[]): Dialect | undefined {
    const hasAny = (names: string[]): boolean => names.some((name) => plainKeys.includes(plain(name)));
    const fitting = this.dialects.filter(
      (known) =>
        (known.marks ?? []).every(hasAny) &&
        this.#nameFor(known, "source", plainKeys) &&
        this.#nameFor(known, "target", plainKeys),
    );
    const bothMapped = this.mapping.has("source") && this.mapping.has("target");
    return bothMapped && fitting[0] ? (fitting.find(({ names }) => hasAny(names.source)) ?? OURS) : fitting[0];
  }

  #sentencesIn(plainKeys: string[]): number[][] {
    // A relation with one node is an edge that lacks the other, and no plain sentence.
    const hasNode = plainKeys.some((key) => this.#nodeNames.has(key));
    if (hasNode && this.#nameFor(SENTENCES, "relation", plainKeys)) return [];
    const placesOf = (names: string[]): number[] =>
      [...plainKeys.keys()].filter((index) => names.some((name) => plain(name) === plainKeys[index]));
    const chosen = this.mapping.get("fact");
    if (chosen !== undefined) return chosen ? [placesOf([chosen])] : [];
    return SENTENCE_NAMES.filter(({ beside }) => !beside || placesOf(beside).length > 0).map(({ names }) =>
      placesOf(names.filter((name) => !this.#isMapped(name))),
    );
  }

  #layOut(dialect: Dialect, keys: readonly string[], line: number, sentence?: number): Layout {
    const plainKeys = keys.map(plain);
    const at: Layout["at"] = {};
    for (const field of FIELDS) {
      const name =
        field === "fact" && sentence !== undefined ? keys[sentence] : this.#nameFor(dialect, field, plainKeys);
      if (name === undefined) continue;
      const alike = keys.filter((_, index) => plainKeys[index] === plain(name));
      const rivals = alike.length > 1 && alike.includes(name) ? alike.filter((key) => key === name) : alike;
      if (rivals.length > 1) throw ambiguous(field, rivals, keys, line);
      at[field] = keys.indexOf(rivals[0] as string);
      this.#unseen.delete(field);
    }
    const taken = Object.values(at);
    const others = [...keys.keys()].filter((index) => !taken.includes(index));
    const othersNamed = (name: string): number[] => others.filter((index) => plainKeys[index] === name);
    const labels = this.mapping.has("relation") || sentence !== undefined ? [] : LABELS.flatMap(othersNamed);
    const [vector] = this.mapping.has("embedding") ? [] : othersNamed("vector");
    return {
      dialect,
      at,
      others,
      labels,
      vector,
      isIdChosen: this.mapping.has("id"),
      namesFact: plainKeys.includes("fact"),
    };
  }
}

const isFilled = (value: unknown): boolean => typeof value === "string" && value !== "";

/** The key of the best rank that holds text; failing that, one that is empty. */
function sentenceAmong(
  ranks: number[][],
  keys: readonly string[],
  values: Fields["values"] | undefined,
  line: number,
): number | undefined {
  for (const rank of ranks) {
    const filled = values ? rank.filter((index) => isFilled(values[index])) : rank;
    if (filled.length > 1)
      throw ambiguous(
        "fact",
        filled.map((index) => keys[index] as string),
        keys,
        line,
      );
    if (filled.length === 1) return filled[0];
  }
  return ranks.flat().find((index) => (values?.[index] ?? "") === "");
}

function ambiguous(field: Field, [key, rival]: string[], keys: readonly string[], line: number): FileError {
  const problem = `${quote(key)} and ${quote(rival)} could both be ${field}; rename one, or pass columns=${field}=NAME`;
  return new FileError("ambiguous_columns", problem, line, {
    lines: [{ line, problem }],
    columns: keys.slice(0, OTHERS_NOTED),
  });
}

export function explainUnknownKeys(keys: readonly string[]): string {
  const found = keys.slice(0, 12).map(quote).join(", ") || "nothing";
  const advice = "for other names, pass columns=fact=NAME or columns=source=NAME,target=NAME";
  return `a sentence, or both a source and a target, are needed, but found ${found}; ${advice}`;
}

export const unknownFormat = (problem: string, keys: readonly string[]): FileError =>
  new FileError("unknown_format", `${problem}: ${explainUnknownKeys(keys)}`, null, {
    columns: keys.slice(0, OTHERS_NOTED),
  });
