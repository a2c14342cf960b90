import type { Edge } from "@compactor/contract";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { guardFormula } from "../csv/cells.ts";
import type { CsvHeader } from "../csv/header.ts";
import { csvOptions } from "../csv/records.ts";
import { LIGHTRAG } from "../dialects.ts";
import type { Entry, Fields } from "../entries.ts";
import { type JsonObject, pathOf } from "../json/records.ts";
import { isObject, parseJson } from "../json/tokens.ts";
import type { Layout } from "../layout.ts";
import type { EdgeRow } from "../rows.ts";
import { isVector, LIGHTRAG_SEPARATOR } from "../values.ts";
import { editObject, setKey } from "./json-text.ts";

const CHANGEABLE = ["source", "target", "provenance", "t_valid", "t_invalid", "created_at", "embedding"] as const;
type Changeable = (typeof CHANGEABLE)[number];

/** What a row inherited from those that merged into it, the end that it was given, and the new names of its nodes. */
export type Changes = Partial<Pick<Edge, Changeable>>;

/** Changes whose vector is in the file's form. */
type Written = Omit<Changes, "embedding"> & { embedding: unknown };

type Update = [key: string, value: unknown];

/** Writes changes into records. What a survivor inherits came from a dropped row, and is written as that row had it. */
export class Patcher {
  readonly #keys = new Map<Changeable, string>();
  readonly #times = { t_valid: new Map<unknown, unknown>(), created_at: new Map<unknown, unknown>() };
  /** Where vectors have names, as Qdrant's may: those of the dropped rows' dense ones. */
  readonly #vectorNames = new Set<string>();

  constructor(private readonly header: CsvHeader | null) {}

  noteDropped({ fields, layout }: Entry, { edge }: EdgeRow): void {
    const { keys, values } = fields as Fields;
    for (const field of CHANGEABLE) {
      const index = layout?.at[field];
      if (index === undefined) continue;
      this.#keys.set(field, keys[index] as string);
      if (field === "t_valid" || field === "created_at") this.#times[field].set(edge[field], values[index]);
      if (field === "embedding" && edge.embedding?.length && isObject(values[index])) {
        for (const [name, part] of Object.entries(values[index])) if (isVector(part)) this.#vectorNames.add(name);
      }
    }
  }

  /** Gives the edit of a record's text. Call that only once every dropped row has been noted. */
  editOf({ fields, layout, chroma }: Entry, changes: Changes): (text: string) => string {
    const { keys, values, wrapper } = fields as Fields;
    const ownVector = changes.embedding && values[layout?.at.embedding ?? -1];
    return (text) => {
      // The record of a row of Chroma is its metadata, where a vector has no place.
      const embedding = chroma || !changes.embedding ? undefined : this.#withVector(ownVector, changes.embedding);
      const writable = { ...changes, embedding };
      const updates = CHANGEABLE.flatMap((field) => this.#updateOf(field, writable, keys, layout as Layout));
      if (updates.length === 0) return text;
      return this.header ? patchCells(text, this.header, updates) : patchObject(text, updates, wrapper);
    };
  }

  /** A named vector joins the row's own. Undefined if its name is unclear, or taken. */
  #withVector(own: unknown, inherited: number[]): unknown {
    const [name, otherName] = this.#vectorNames;
    if (name === undefined) return isObject(own) ? undefined : inherited;
    const named = isObject(own) ? own : {};
    return otherName !== undefined || Object.hasOwn(named, name) ? undefined : { ...named, [name]: inherited };
  }

  #updateOf(field: Changeable, changes: Written, keys: Fields["keys"], { at, dialect }: Layout): Update[] {
    let value: unknown = changes[field];
    if (value === undefined) return [];
    if (field === "provenance" && dialect === LIGHTRAG) value = changes.provenance?.join(LIGHTRAG_SEPARATOR);
    if (field === "t_valid") value = this.#times.t_valid.get(value) ?? value;
    // A row without a time was given that of its import, which says nothing about the fact.
    if (field === "created_at") value = this.#times.created_at.get(value);
    return value === undefined
      ? []
      : [[keys[at[field] ?? -1] ?? this.#keys.get(field) ?? dialect.names[field][0] ?? field, value]];
  }
}

function patchObject(text: string, updates: Update[], wrapper: string | undefined): string {
  return editObject(text, (original) => {
    const record = parseJson(original) as JsonObject;
    return updates.reduce((json, [key, value]) => setKey(json, pathOf(record, key, wrapper), value), original);
  });
}

function patchCells(text: string, header: CsvHeader, updates: Update[]): string {
  const [cells = []]: unknown[][] = parse(text, csvOptions(header));
  for (const [key, value] of updates) {
    const index = header.keys.indexOf(key);
    if (index >= 0) cells[header.from + index] = typeof value === "string" ? guardFormula(value) : value;
  }
  const options = { delimiter: header.delimiter, eof: false, quoted: text[0] === '"', quoted_match: /^\s|\s$|[\r\n]/ };
  return stringify([cells], options) + (/\r?\n$|\r$/.exec(text)?.[0] ?? "");
}
