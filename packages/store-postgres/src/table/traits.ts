import { randomUUID } from "node:crypto";
import { type Fields, fieldsOf, isObject, type Traits } from "@compactor/rules";
import type { EdgeTable } from "./edge-table.ts";

const TEXTS_REMEMBERED = 10_000;
const LONGEST_REMEMBERED = 2000;

/** Returns a reader of `Row.traits`. Rows that read the same mostly get one object, which the rules compare at a glance. */
export function traitsReader(table: EdgeTable): (text: string) => Traits {
  const known = table.knownTraits ?? new Map<string, Traits>();
  return (text) => {
    if (known.size > TEXTS_REMEMBERED) known.clear();
    const traits = known.get(text) ?? readIfShallow(table, text);
    if (text.length <= LONGEST_REMEMBERED) known.set(text, traits);
    return traits;
  };
}

/** A plan leaves out a row that is nested too deeply, but a row can become so afterwards. It then agrees with no other. */
function readIfShallow(table: EdgeTable, text: string): Traits {
  try {
    return readTraits(table, text);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { match: randomUUID(), hasSentence: true, fields: new Map() };
  }
}

function readTraits({ mapped, others }: EdgeTable, text: string): Traits {
  const [match, hasSentence, vectors, owners, attributes, ...values] = JSON.parse(quoteLongNumbers(text));
  const columns = others.map(({ name }, place): [string, unknown] => [name, values[place]]);
  const keys = Object.entries(isObject(attributes) ? attributes : { value: attributes }).map(
    ([key, value]): [string, unknown] => [
      others.some(({ name }) => name === key) ? `${mapped.attributes?.name}.${key}` : key,
      value,
    ],
  );
  const fields = fieldsOf([...keys, ...columns]);
  if (mapped.fact && mapped.fact.name === mapped.attributes?.name) removeSentences(fields, isObject(attributes));
  return {
    match,
    hasSentence,
    fields,
    ...(vectors && { vectors }),
    ...(owners && { owners }),
  };
}

const sentenceName = /(?:^|\.)(?:content|text|memory|data|fact)$/;

/** Where the fact is a JSON document, the sentence in it is the edge's words, which Claude compares, and no field. */
function removeSentences(fields: Fields, isDocument: boolean): void {
  for (const [name, json] of fields) {
    if (json.startsWith('"') && (!isDocument || sentenceName.test(name))) fields.delete(name);
  }
}

/** Two 64-bit ids, or two long decimals, can be one float. NUL keeps the result apart from any text. */
function quoteLongNumbers(json: string): string {
  if (!/[\d.]{16}/.test(json)) return json;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi, (token) =>
    /^-?[\d.]{16}/.test(token) ? `"\\u0000${token}"` : token,
  );
}
