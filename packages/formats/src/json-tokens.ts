import { type ParsedTokenInfo, TokenParser, TokenType } from "@streamparser/json";
import { LIMITS } from "./limits.ts";

export interface Token {
  token: TokenType;
  value: unknown;
  start: number;
  end: number;
}

const SPACE = /[ \t\r\n]*/y;
const WORD = /[\w.+-]+/y;
const NUMBER = /^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|Infinity|NaN)$/;
const PUNCTUATION: Record<string, TokenType> = {
  "{": TokenType.LEFT_BRACE,
  "}": TokenType.RIGHT_BRACE,
  "[": TokenType.LEFT_BRACKET,
  "]": TokenType.RIGHT_BRACKET,
  ":": TokenType.COLON,
  ",": TokenType.COMMA,
};
const LITERALS = new Map<string, [TokenType, unknown]>([
  ["true", [TokenType.TRUE, true]],
  ["false", [TokenType.FALSE, false]],
  ["null", [TokenType.NULL, null]],
]);

export const opens = ({ token }: Token): boolean => token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET;
export const closes = ({ token }: Token): boolean =>
  token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET;

export function skipSpace(text: string, from: number): number {
  SPACE.lastIndex = from;
  SPACE.test(text);
  return SPACE.lastIndex;
}

function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - slashes - 1] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return -1;
}

function exactNumber(word: string): number | bigint {
  const number = Number(word);
  return word.length > 15 && /^-?\d{1,400}$/.test(word) && String(number) !== word ? BigInt(word) : number;
}

/**
 * The token at `start`, or null if it may go on in text yet to come. Throws `SyntaxError`.
 * The library's own tokenizer refuses Python's `NaN` and `Infinity`, and drops U+FEFF from strings.
 */
export function tokenAt(text: string, start: number, final: boolean): Token | null {
  const char = text[start] as string;
  const mark = PUNCTUATION[char];
  if (mark !== undefined) return { token: mark, value: char, start, end: start + 1 };
  if (char === '"') {
    const end = closingQuote(text, start) + 1;
    if (end === 0 && !final) return null;
    return { token: TokenType.STRING, value: JSON.parse(text.slice(start, end)), start, end };
  }
  WORD.lastIndex = start;
  const word = WORD.exec(text)?.[0] ?? "";
  const end = start + word.length;
  if (end === text.length && !final) return null;
  if (NUMBER.test(word)) return { token: TokenType.NUMBER, value: exactNumber(word), start, end };
  const literal = LITERALS.get(word);
  if (!literal) throw new SyntaxError("not a JSON token");
  return { token: literal[0], value: literal[1], start, end };
}

export function* tokensOf(text: string): Generator<Token> {
  for (let at = skipSpace(text, 0); at < text.length; ) {
    const token = tokenAt(text, at, true) as Token;
    yield token;
    at = skipSpace(text, token.end);
  }
}

export function feed(parser: TokenParser, token: Token): void {
  parser.write(token as unknown as ParsedTokenInfo);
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
    for (const token of tokensOf(text)) feed(parser, token);
    return result;
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
