import { type Dialect, type Field, SENTENCES } from "./dialects.ts";

/** Where each field stands among a record's keys. */
export interface Layout {
  dialect: Dialect;
  at: Partial<Record<Field, number>>;
  /** The keys that go to `attributes`. */
  others: number[];
  /** Those of them that can stand in for a relation, the likeliest first. */
  labels: number[];
  /** One of them named `vector`, which is the embedding where it holds numbers. */
  vector?: number;
  /** With a key named `fact` a record says enough, and a `type` beside it is just a type. */
  namesFact: boolean;
  /** The user said which column is the id, or that none is. */
  isIdChosen?: boolean;
}

/** The layout of a format that fixes its fields: these come first, and all further keys are attributes. */
export function fixedLayout(fields: Field[], keyCount: number): Layout {
  const at = Object.fromEntries(fields.map((field, index) => [field, index]));
  const others = [...Array(keyCount).keys()].slice(fields.length);
  return { dialect: SENTENCES, at, others, labels: [], namesFact: true };
}
