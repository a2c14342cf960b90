import { type ParsedTokenInfo, TokenParser, TokenType } from "@streamparser/json";
import { createScanner, type JSONScanner } from "jsonc-parser";
import { LIMITS } from "../limits.ts";

const { LEFT_BRACE, RIGHT_BRACE, LEFT_BRACKET, RIGHT_BRACKET, COLON, COMMA, STRING, NUMBER } = TokenType;
const MARKS = [LEFT_BRACE, LEFT_BRACKET, RIGHT_BRACE, RIGHT_BRACKET, COLON, COMMA];

/** Python writes `NaN` and `Infinity`, and a long integer must keep its digits. */
function scalarOf(word: string): unknown {
  if (word[0] === '"') return JSON.parse(word);
  if (/^-?(?:NaN|Infinity)$/.test(word)) return Number(word);
  const value = JSON.parse(word);
  return word.length > 15 && /^-?\d{1,400}$/.test(word) && String(value) !== word ? BigInt(word) : value;
}

/** The text of the next token or space. The scanner would split `-Infinity`. */
export function nextWord(scanner: JSONScanner, text: string): string {
  const start = scanner.getPosition();
  if (text[start] === "-") scanner.setPosition(start + 1);
  scanner.scan();
  return text.slice(start, scanner.getPosition());
}

export const isSpace = (word: string): boolean =>
  word[0] === " " || word[0] === "\n" || word[0] === "\r" || word[0] === "\t";

/** The parser's own tokenizer refuses `NaN`, and drops U+FEFF from strings. To the parser, all but keys are alike. */
export function feed(parser: TokenParser, word: string): void {
  const mark = MARKS["{[}]:,".indexOf(word[0] as string)];
  const token = mark ?? (word[0] === '"' ? STRING : NUMBER);
  parser.write({ token, value: mark === undefined ? scalarOf(word) : word } as ParsedTokenInfo);
}

/** Stops at a depth past which the record is refused anyway. */
function mayHaveLostDigits(value: unknown, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null || depth > 2 * LIMITS.nesting) return false;
  if (Array.isArray(value)) return value.some((item) => mayHaveLostDigits(item, depth + 1));
  for (const key in value) if (mayHaveLostDigits(value[key as keyof object], depth + 1)) return true;
  return false;
}

/** `JSON.parse`, but `NaN` and `Infinity` are numbers, and long integers are bigints. Undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    const value = JSON.parse(text);
    if (!mayHaveLostDigits(value, 0)) return value;
  } catch {
    if (!/NaN|Infinity/.test(text)) return undefined;
  }
  let result: unknown;
  const parser = new TokenParser({ paths: ["$"] });
  parser.onValue = ({ value }) => {
    result = value;
  };
  try {
    for (const scanner = createScanner(text); scanner.getPosition() < text.length; ) {
      const word = nextWord(scanner, text);
      if (!isSpace(word)) feed(parser, word);
    }
    return result;
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `JSON.stringify`, which also takes what `parseJson` gives. A long integer inside a list or object becomes text. */
export const printJson = (value: unknown): string =>
  typeof value === "bigint"
    ? String(value)
    : JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
