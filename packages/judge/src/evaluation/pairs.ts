import { createReadStream } from "node:fs";
import { InvalidInput, OrNull, parseStrictly } from "@compactor/contract";
import { unicodeText } from "@compactor/formats/text";
import { Failure } from "@compactor/runtime";
import Type from "typebox";
import type { NamedNode, NodeQuestion, Question, RecordedStatement } from "../claude/index.ts";

interface Labels {
  /** Of edges: `b` can go, as `a` says all of it. Of nodes: they are one thing. */
  same: boolean;
  /** `b` says all that `a` says, and more. Where this is absent, that verdict is not scored. */
  reverse?: boolean;
  /** `a` shows that all of `b` has stopped being true. Where this is absent, ends are not scored. */
  replaces?: boolean;
  category?: string;
}

/** A file's `a` is `keep` and its `b` is `drop`. `where` is `line 7`, or `item 7` of a JSON array. */
export type LabelledPair = (Question | NodeQuestion) & Labels & { where: string };

const MAX_BYTES = 256 * 2 ** 20;
const FAULTS_SHOWN = 10;

const Row = Type.Object({ a: Type.Unknown(), b: Type.Unknown(), same: Type.Unknown() });
const OptionalText = Type.Optional(OrNull(Type.String()));
const Side = Type.Object({
  source: Type.String(),
  target: Type.String(),
  relation: OptionalText,
  fact: OptionalText,
  t_valid: OptionalText,
  t_invalid: OptionalText,
  recorded_at: OptionalText,
  created_at: OptionalText,
});
const Node = Type.Object({ name: Type.String({ minLength: 1 }), facts: Type.Optional(Type.Array(Type.String())) });

/** Reads NDJSON or a JSON array, gzipped or not. Any bad pair refuses the file, with a `Failure` that names it. */
export async function readLabelledPairs(path: string): Promise<LabelledPair[]> {
  const refusal = (why: string): Failure => new Failure("invalid_pairs", `Cannot read the pairs in ${path}: ${why}`);
  const rows = await readText(path)
    .then(rowsOf)
    .catch((error: Error) => Promise.reject(refusal(error.message)));

  const pairs: LabelledPair[] = [];
  const faults: string[] = [];
  for (const { where, parse } of rows) {
    try {
      pairs.push(pairOf(where, parse()));
    } catch (error) {
      faults.push(`${where}: ${(error as Error).message}`);
    }
  }
  if (faults.length === 0 && pairs.length > 0) return pairs;
  const more = faults.length > FAULTS_SHOWN ? [`and ${faults.length - FAULTS_SHOWN} more`] : [];
  const lead = 'expected {"a": ..., "b": ..., "same": true or false}, one a line or in a JSON array';
  throw refusal(
    [faults.length > 0 ? lead : `it holds none; ${lead}`, ...faults.slice(0, FAULTS_SHOWN), ...more].join("\n  "),
  );
}

async function readText(path: string): Promise<string> {
  let text = "";
  for await (const part of unicodeText(createReadStream(path))) {
    text += part;
    if (text.length > MAX_BYTES) throw new Error("it is larger than 256 MiB");
  }
  return text;
}

function rowsOf(text: string): { where: string; parse: () => unknown }[] {
  if (text.trimStart().startsWith("[")) {
    const items: unknown[] = JSON.parse(text);
    return items.map((item, index) => ({ where: `item ${index + 1}`, parse: () => item }));
  }
  // Trimming also drops the byte-order marks that joined files leave at the start of a line.
  return text
    .split(/\r\n|\r|\n/)
    .flatMap((line, index) =>
      line.trim() ? { where: `line ${index + 1}`, parse: () => JSON.parse(line.trim()) } : [],
    );
}

function pairOf(where: string, value: unknown): LabelledPair {
  const { a, b, same, reverse, replaces, category }: Record<string, unknown> = parseStrictly(Row, value);
  const pair = { where, same: labelOf("same", same), ...(typeof category === "string" && { category }) };
  if (isNode(a) || isNode(b)) return { ...pair, keep: nodeOf("a", a), drop: nodeOf("b", b) };
  const edges: LabelledPair = { ...pair, keep: statementOf("a", a), drop: statementOf("b", b) };
  for (const [name, label] of [
    ["reverse", reverse],
    ["replaces", replaces],
  ] as const) {
    if (label === undefined || label === null) continue;
    edges[name] = labelOf(name, label);
    if (edges[name] && pair.same) throw new InvalidInput(name, "cannot be true where same is");
  }
  return edges;
}

function labelOf(name: string, value: unknown): boolean {
  if (typeof value === "boolean" || value === 0 || value === 1) return Boolean(value);
  throw new InvalidInput(name, "must be true, false, 1 or 0, without quotes");
}

export const isNode = (side: unknown): side is NamedNode =>
  typeof side === "object" && side !== null && "name" in side && !("source" in side);

function nodeOf(side: string, value: unknown): NamedNode {
  if (!isNode(value)) throw new InvalidInput(side, 'must be a node, {"name", "facts"}, as the other side is');
  const { name, facts = [] } = parseSide(Node, side, value);
  return { name, facts };
}

function parseSide<Schema extends Type.TSchema>(schema: Schema, name: string, value: unknown): Type.Static<Schema> {
  const wrapper: Type.TSchema = Type.Object({ [name]: schema });
  return (parseStrictly(wrapper, { [name]: value }) as Record<string, unknown>)[name] as Type.Static<Schema>;
}

function statementOf(name: string, value: unknown): RecordedStatement {
  if (typeof value !== "string" && (typeof value !== "object" || value === null)) {
    throw new InvalidInput(name, "must be a sentence or an edge");
  }
  const side = typeof value === "string" ? { source: "", target: "", fact: value } : value;
  const { source, relation, target, fact, t_valid, t_invalid, recorded_at, created_at } = parseSide(Side, name, side);
  if (![source, relation, target, fact].some((text) => text?.trim())) throw new InvalidInput(name, "is empty");
  return {
    source,
    relation: relation ?? "",
    target,
    fact: fact ?? "",
    t_valid: t_valid || null,
    t_invalid: t_invalid || null,
    created_at: recorded_at || created_at || null,
  };
}
