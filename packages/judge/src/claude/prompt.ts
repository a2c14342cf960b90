import { createHash } from "node:crypto";

export interface Sides<Side> {
  keep: Side;
  drop: Side;
}

interface Wording<Side, V extends string> {
  instructions: string;
  verdicts: readonly V[];
  /** What Claude sees of a side. Callers pass whole records, whose ids and attributes must not leave the service. */
  show(side: Side): object;
  /** A side that nobody could object to. If Claude refuses a pair of these, it refuses the instructions. */
  harmless: Side;
}

/** One kind of question. Batching, waiting and the reading of replies are the same for all. */
export interface Prompt<Side, V extends string> extends Wording<Side, V> {
  schema: Record<string, unknown>;
  /** Changes with any word that Claude is told. */
  hash: string;
}

export const ONE_ENTRY_EACH =
  "Give exactly one entry for each pair, in order, and copy its label exactly. Leave none out: where you cannot judge a pair, answer unsure.";

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

const closed = (properties: object): Record<string, unknown> => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

export function definePrompt<Side, V extends string>(wording: Wording<Side, V>): Prompt<Side, V> {
  // The verdict comes first: Claude may refuse to write its reasoning ahead of an answer, as `reasoning_extraction`.
  const verdict = { type: "string", enum: wording.verdicts };
  // The schema does not list the labels, as that would force a misplaced answer onto a label that passes.
  const entry = closed({ pair: { type: "string" }, verdict, reason: { type: "string" } });
  const schema = closed({ verdicts: { type: "array", items: entry } });
  return { ...wording, schema, hash: sha256(JSON.stringify([wording.instructions, schema])) };
}
