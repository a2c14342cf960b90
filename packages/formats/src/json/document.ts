import { TokenParser, TokenParserError } from "@streamparser/json";
import { createScanner } from "jsonc-parser";
import { type Entry, tooLong } from "../entries.ts";
import { FileError, quote } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { EdgeSearch } from "./search.ts";
import { feed, isSpace, nextWord } from "./tokens.ts";

/** Walks one JSON document, or several that each start on a new line, keeping no more of it than the search needs. */
class Walk {
  #parser: TokenParser | null = null;
  #rest = "";
  /** An unfinished token is scanned again only once its text has doubled. */
  #enough = 0;
  /** Of the token at hand, in the whole text. */
  #offset = 0;
  #tokenEnd = 0;
  #line = 1;
  #lastEndedOn = 0;
  #previous = "";
  /** The key whose value comes next; undefined inside a list. */
  #key: string | undefined;
  /** Where the last token started, and where the last member did: at its key, if it has one. */
  #previousStart = 0;
  #memberStart = 0;
  #inMatrix = false;

  constructor(private readonly search: EdgeSearch) {}

  write(chunk: string, final: boolean): void {
    this.#rest += chunk;
    if (this.#rest.length < this.#enough && !final) return;
    const text = this.#rest;
    const scanner = createScanner(this.#rest);
    let at = 0;
    try {
      for (; at < text.length; at = scanner.getPosition()) {
        if (this.#inMatrix || (text[at] === '"' && this.#expectsMatrix))
          scanner.setPosition(this.#readMatrix(text, at));
        else {
          const word = nextWord(scanner, text);
          if (isSpace(word)) this.#line += Number(word.endsWith("\n"));
          else if (final || at + word.length < text.length) this.#take(word);
          else break;
          this.#offset += word.length;
        }
      }
    } catch (error) {
      // The parser throws a TypeError where it would quote a misplaced bigint.
      if (![SyntaxError, TokenParserError, TypeError].some((kind) => error instanceof kind)) throw error;
      const hint = this.#previous === "," && /[\]}]/.test(text[at] ?? "") ? ": a comma too many" : "";
      throw this.#invalid(`damaged at ${quote(text.slice(at, at + 20))}${hint}`);
    }
    this.#rest = text.slice(at);
    this.#enough = Math.min(2 * this.#rest.length, LIMITS.lineLength);
    if (this.#rest.length > LIMITS.lineLength) throw tooLong(this.#line);
    if (!final) return;
    if (this.search.depth > 0) throw this.#invalid("cut off");
    this.search.end(this.#line);
  }

  #invalid(problem: string): FileError {
    return new FileError("invalid_json", `the JSON is ${problem}`, this.#line);
  }

  get #expectsMatrix(): boolean {
    return this.#key === "matrix" && this.search.depth === 1 && this.search.matrix.expected;
  }

  /** LightRAG's vectors are one string, too long for a token. */
  #readMatrix(text: string, at: number): number {
    const start = this.#inMatrix ? at : at + 1;
    const end = text.indexOf('"', start);
    const next = end < 0 ? text.length : end + 1;
    this.search.matrix.addText(text.slice(start, end < 0 ? next : end), this.#line);
    this.#offset += next - at;
    this.#inMatrix = end < 0;
    // The parser gets an empty string in its place.
    if (end >= 0) this.#take('""', 0);
    return next;
  }

  #take(word: string, length = word.length): void {
    const key = this.#key;
    const opens = word === "{" || word === "[";
    const starts = this.search.depth === 0;
    if (starts && (!opens || this.#line === this.#lastEndedOn)) throw new SyntaxError("text after the end");
    if (starts) this.#parser = this.#newParser();
    if (key === undefined) this.#memberStart = word === ":" ? this.#previousStart : this.#offset;
    this.#tokenEnd = this.#offset + length;
    if (opens) this.search.open(key, word === "[", this.#line, this.#memberStart, this.#offset);
    feed(this.#parser as TokenParser, word);
    this.#key = word === ":" ? JSON.parse(this.#previous) : undefined;
    this.#previous = word;
    this.#previousStart = this.#offset;
    if (this.search.depth === 0) this.#lastEndedOn = this.#line;
  }

  #newParser(): TokenParser {
    const parser = new TokenParser();
    parser.onValue = ({ value, key, parent }) => {
      if (!this.search.value(value, key, this.#line, this.#memberStart, this.#tokenEnd)) return;
      if (Array.isArray(parent)) parent.pop();
      else if (parent) delete parent[key as string];
    };
    return parser;
  }
}

export async function* documentEntries(texts: AsyncIterable<string>, search: EdgeSearch): AsyncGenerator<Entry[]> {
  const walk = new Walk(search);
  try {
    for await (const text of texts) {
      walk.write(text, false);
      yield search.takeSettled();
    }
    walk.write("", true);
    yield search.takeSettled();
    yield* search.matrix.unpaired();
  } finally {
    search.matrix.close();
  }
}
