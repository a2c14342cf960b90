import { isAscii, isUtf8 } from "node:buffer";
import chardet from "chardet";
import iconv from "iconv-lite";
import { BLOCK, type Unpacked, unpack } from "./bytes.ts";
import { FileError, invalidOption, quote } from "./errors.ts";
import { refuseUnlessText } from "./not-text.ts";
import { Warnings } from "./warnings.ts";

const PARTLY_UTF8 = "only part of the file is valid UTF-8";

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** A few words do not tell one code page from another, so what the library finds to be no Unicode is Windows-1252. */
const guessEncoding = (sample: Buffer): string =>
  chardet.analyse(sample).find(({ name }) => name.startsWith("UTF"))?.name ?? "windows-1252";

/** Read as Windows-1252, such a line would turn to nonsense. */
const isUtf8Line = (line: string): boolean => /[\x80-\xff]/.test(line) && isUtf8(Buffer.from(line, "latin1"));

/** Turns a file's bytes into text, and text back into the same bytes. */
export class Codec {
  readonly marked: boolean;
  /** Undefined for as long as the file is plain ASCII. */
  #encoding: string | undefined;
  #decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  #line = 1;

  constructor(
    private readonly file: Unpacked,
    private readonly stated: string | undefined,
    private readonly warnings: Warnings,
  ) {
    refuseUnlessText(file.start);
    if (stated !== undefined && !iconv.encodingExists(stated)) {
      throw invalidOption("encoding", `encoding ${quote(stated)} is not known; try a name like windows-1251`);
    }
    this.marked = /^(?:efbbbf|fffe|feff|0000feff)/.test(file.start.toString("hex", 0, 4));
    const isWide = !stated && file.start.subarray(0, 2).includes(0);
    this.#encoding = this.marked || isWide ? guessEncoding(file.start.subarray(0, this.marked ? 4 : 32)) : stated;
  }

  encode(text: string): Buffer {
    return iconv.encode(text, this.#encoding ?? "utf8", { addBOM: false });
  }

  async *decode(): AsyncGenerator<string> {
    let half = "";
    let mark = "\ufeff";
    for await (const block of this.file.bytes) {
      const text = half + this.#textOf(block);
      this.#line += countLineEnds(text);
      half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      yield text.slice(Number(text[0] === mark), text.length - half.length);
      mark = "";
    }
    yield half + this.#textOf();
  }

  /** Without a block, what is left at the end. */
  #textOf(block?: Buffer): string {
    if (!this.#encoding && (!block || isAscii(block))) return block?.toString("latin1") ?? "";
    if (block && !this.#encoding) {
      // Only a full block can end in the middle of a character.
      this.#encoding = guessEncoding(block.length < BLOCK ? Buffer.concat([block, Buffer.from("\n")]) : block);
      if (this.#encoding === "windows-1252") this.warnings.add("assumed_encoding");
    }
    const encoding = this.#encoding as string;
    this.#decoder ??= /^utf-?8$/i.test(encoding) ? strictUtf8() : iconv.getDecoder(encoding, { stripBOM: false });
    let text: string;
    try {
      text = (block ? this.#decoder.write(block) : this.#decoder.end()) ?? "";
    } catch {
      throw this.#invalid(PARTLY_UTF8, String(block ?? "").split(/(?<=[^\ufffd])\ufffd/)[0]);
    }
    if (/^utf/i.test(encoding)) return text;
    if (text.includes("\ufffd")) throw this.#invalid(`the bytes are not ${encoding}`, text.split("\ufffd")[0]);
    const lines = this.stated ? [] : (block?.toString("latin1").split("\n") ?? []);
    if (lines.some(isUtf8Line)) throw this.#invalid(PARTLY_UTF8, "\n".repeat(lines.findIndex(isUtf8Line)));
    return text;
  }

  #invalid(problem: string, textBefore = ""): FileError {
    const advice = `save it as UTF-8${this.stated ? "" : ", or pass its encoding"}`;
    return new FileError("invalid_encoding", `${problem}; ${advice}`, this.#line + countLineEnds(textBefore));
  }
}

/** The library's own would turn bad bytes into U+FFFD, and so different facts into the same text. */
function strictUtf8(): ReturnType<typeof iconv.getDecoder> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return { write: (block) => decoder.decode(block, { stream: true }), end: () => decoder.decode() };
}

/** The text of a file in UTF-8, or with a byte-order mark, gzipped or not. Throws `FileError`. */
export async function* unicodeText(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  yield* new Codec(await unpack(bytes), "utf8", new Warnings()).decode();
}
