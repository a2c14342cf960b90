// These splice text rather than parsing and printing it, so that the other values keep their very digits.
import { type Node, parseTree } from "jsonc-parser";
import { printJson } from "../json/tokens.ts";
import { cutsOf, Splicer } from "./splices.ts";

/** Escaped, the value fits any encoding. */
const ascii = (value: unknown): string =>
  printJson(value).replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

const endOf = ({ offset, length }: Node): number => offset + length;

function valueAt(json: string, key: string): Node | undefined {
  const finite = json.replace(/(?<=[\s:,[-])(?:NaN|Infinity)(?=\s*[,\]}])/g, (word) => "1".repeat(word.length));
  return parseTree(finite)?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
}

/** Edits a JSON object, and leaves the spaces and the line end around it. */
export function editObject(text: string, edit: (json: string) => string): string {
  const json = text.trim();
  return text.replace(json, () => edit(json === "null" ? "{}" : json));
}

export function setKey(json: string, [key = "", ...deeper]: string[], value: unknown): string {
  const node = valueAt(json, key);
  if (!node) return `${json.slice(0, -1)}${/^\{\s*\}$/.test(json) ? "" : ","}${ascii(key)}:${ascii(value)}}`;
  const text = deeper.length > 0 ? setKey(json.slice(node.offset, endOf(node)), deeper, value) : ascii(value);
  return json.slice(0, node.offset) + text + json.slice(endOf(node));
}

/** Takes the members at these places out of the list under `key`. */
export function removeFromList(json: string, key: string, places: Iterable<number>): string {
  const members = valueAt(json, key)?.children ?? [];
  const spans = Array.from(places, (place) => {
    const member = members[place] as Node;
    const previous = members[place - 1];
    return { start: member.offset, end: endOf(member), previousEnd: previous ? endOf(previous) : null };
  });
  return new Splicer(cutsOf(spans)).write(json);
}

/** Adds to the end of the list under `key`, indented as its last member is. */
export function addToList(json: string, key: string, values: unknown[]): string {
  if (values.length === 0) return json;
  const last = valueAt(json, key)?.children?.at(-1);
  if (!last) return setKey(json, [key], values);
  const before = json.slice(0, last.offset);
  const indent = before.slice(before.trimEnd().length);
  const added = values.map((value) => `,${indent}${ascii(value)}`).join("");
  return json.slice(0, endOf(last)) + added + json.slice(endOf(last));
}
