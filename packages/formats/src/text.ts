import { isAscii, isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { type Unpacked, unpack } from "./bytes.ts";
import { FileError, invalidOption, quote } from "./errors.ts";
import { Warnings } from "./warnings.ts";

const UNICODE = ["utf8", "utf-32le", "utf-32be", "utf-16le", "utf-16be"];

const NOT_TEXT = Object.entries({
  "504b0304": "a zip archive or a spreadsheet",
  d0cf11e0: "a spreadsheet",
  "53514c69746520": "an SQLite database",
  "28b52ffd": "compressed with Zstandard",
  "1f8b": "gzipped twice",
});

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Turns a file's bytes into text, and text back into the same bytes. */
export class Codec {
  readonly marked: boolean;
  /** Undefined for as long as the file is plain ASCII. */
  #encoding: string | undefined;
  #line = 1;

  constructor(
    private readonly file: Unpacked,
    private readonly stated: string | undefined,
    private readonly warnings: Warnings,
  ) {
    const [, kind] = NOT_TEXT.find(([signature]) => file.start.toString("hex", 0, 8).startsWith(signature)) ?? [];
    if (kind) throw new FileError("unknown_format", `the file is ${kind}; save it as CSV, NDJSON or JSON`);
    if (stated !== undefined && !iconv.encodingExists(stated)) {
      throw invalidOption("encoding", `encoding ${quote(stated)} is not known; try a name like windows-1251`);
    }
    const startAs = (encoding: string): string =>
      iconv.decode(file.start.subarray(0, 4), encoding, { stripBOM: false });
    const mark = UNICODE.find((encoding) => startAs(encoding)[0] === "\ufeff");
    const unmarked = UNICODE.slice(-2).find((encoding) => /^[^\0\u0100-\uffff]{2}$/.test(startAs(encoding)));
    this.marked = mark !== undefined;
    this.#encoding = mark ?? stated?.replace(/^utf-?8$/i, "utf8") ?? unmarked;
  }

  encode(text: string): Buffer {
    return iconv.encode(text, this.#encoding ?? "utf8", { addBOM: false });
  }

  async *decode(): AsyncGenerator<string> {
    const isOther = this.#encoding && this.#encoding !== "utf8";
    const decoder = isOther ? iconv.getDecoder(this.#encoding as string, { stripBOM: false }) : this.#utf8Decoder();
    let half = "";
    let mark = "\ufeff";
    for await (const block of this.file.bytes) {
      const text = this.#checked(half + decoder.write(block));
      half = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      yield text.slice(Number(text[0] === mark), text.length - half.length);
      mark = "";
    }
    yield this.#checked(half + (decoder.end() ?? ""));
  }

  /** The library's own would turn bad bytes into U+FFFD, and so different facts into the same text. */
  #utf8Decoder(): ReturnType<typeof iconv.getDecoder> {
    let rest: Buffer = Buffer.alloc(0);
    const write = (block: Buffer): string => {
      const bytes = rest.length > 0 ? Buffer.concat([rest, block]) : block;
      // The last character may go on in the next block.
      const lead = bytes.subarray(-3).findLastIndex((byte) => byte >= 0xc0);
      rest = bytes.subarray(-3).subarray(lead < 0 ? 3 : lead);
      return this.#asUtf8OrWindows(bytes.subarray(0, bytes.length - rest.length));
    };
    return { write, end: () => this.#asUtf8OrWindows(rest) };
  }

  /** A file that is partly UTF-8 is damaged: as Windows-1252, its good lines would turn to nonsense. */
  #asUtf8OrWindows(bytes: Buffer): string {
    if (isAscii(bytes)) return bytes.toString("latin1");
    if (this.#encoding !== "windows-1252" && isUtf8(bytes)) {
      this.#encoding = "utf8";
      return bytes.toString();
    }
    for (const [index, line] of bytes.toString("latin1").split("\n").entries()) {
      if (!/[\x80-\xff]/.test(line)) continue;
      const encoding = isUtf8(Buffer.from(line, "latin1")) ? "utf8" : "windows-1252";
      if (!this.#encoding && encoding !== "utf8") this.warnings.add("assumed_encoding", this.#line + index);
      this.#encoding ??= encoding;
      if (encoding !== this.#encoding) throw this.#invalid("only part of the file is valid UTF-8", index);
    }
    return iconv.decode(bytes, "windows-1252");
  }

  #checked(text: string): string {
    const at = /^utf/i.test(this.#encoding ?? "utf8") ? -1 : text.indexOf("\ufffd");
    if (at >= 0) throw this.#invalid(`the bytes are not ${this.#encoding}`, countLineEnds(text.slice(0, at)));
    this.#line += countLineEnds(text);
    return text;
  }

  #invalid(problem: string, linesAhead: number): FileError {
    const advice = `save it as UTF-8${this.stated ? "" : ", or pass its encoding"}`;
    return new FileError("invalid_encoding", `${problem}; ${advice}`, this.#line + linesAhead);
  }
}

/** The text of a file in UTF-8, or with a byte-order mark, gzipped or not. Throws `FileError`. */
export async function* unicodeText(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  yield* new Codec(await unpack(bytes), "utf8", new Warnings()).decode();
}
