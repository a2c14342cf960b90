import { hash } from "node:crypto";

const LONGEST = 300;

export const digestOf = (text: string): string => hash("sha256", text, "hex").slice(0, 12);

/** For text that many rows repeat as a field. The result is short, and still differs wherever the text does. */
export function abridge(text: string): string {
  return text.length <= LONGEST ? text : `${text.slice(0, LONGEST - 20).toWellFormed()}… #${digestOf(text)}`;
}
