import { type Entry, type Fields, heldSize } from "./entries.ts";
import { FileError } from "./errors.ts";
import { describeSize, LIMITS } from "./limits.ts";

/** LightRAG writes all its rows, then all their vectors as one base64 string. This pairs them up as they come. */
export class Matrix {
  dimension: unknown;
  /** A matrix that came before anything showed the file to be LightRAG's. */
  early = "";
  #rows: Entry[] = [];
  #next = 0;
  #rowBytes = 0;
  #base64 = "";
  #blocks: Buffer[] = [];
  #bytes = 0;
  #seen = false;

  constructor(private readonly emit: (entry: Entry) => void) {}

  /** In any other file, a key named `matrix` is an ordinary key. */
  get expected(): boolean {
    return this.dimension !== undefined || this.#rows.length > 0;
  }

  addRow(entry: Entry): void {
    this.#rows.push(entry);
    this.#rowBytes += heldSize(entry);
    this.#pair(entry.line);
  }

  addText(text: string, line: number): void {
    // Some writers escape the slash.
    const base64 = this.#base64 + text.replaceAll("\\", "");
    if (/[^A-Za-z0-9+/=]/.test(base64)) throw new FileError("invalid_json", "matrix is not base64", line);
    const whole = base64.length - (base64.length % 4);
    this.#base64 = base64.slice(whole);
    const block = Buffer.from(base64.slice(0, whole), "base64");
    this.#blocks.push(block);
    this.#bytes += block.length;
    this.#seen = true;
    this.#pair(line);
  }

  end(line: number): void {
    if (this.early && this.#rows.length > 0) this.addText(this.early, line);
    this.#pair(line);
    const left = this.#rows.slice(this.#next);
    if (this.#seen && (left.length > 0 || this.#bytes > 0 || this.#base64)) {
      throw new FileError("invalid_json", "matrix does not hold embedding_dim numbers for each row of data", line);
    }
    for (const entry of left) this.emit(entry);
  }

  #pair(line: number): void {
    const length = Number.isInteger(this.dimension) ? (this.dimension as number) : 0;
    while (length > 0 && this.#next < this.#rows.length && this.#bytes >= length * 4) {
      const bytes = this.#blocks.length === 1 ? (this.#blocks[0] as Buffer) : Buffer.concat(this.#blocks);
      this.#blocks = [bytes.subarray(length * 4)];
      this.#bytes -= length * 4;
      const entry = this.#rows[this.#next] as Entry;
      delete this.#rows[this.#next++];
      this.#rowBytes -= heldSize(entry);
      const { keys, values } = entry.fields as Fields;
      const vector = Array.from({ length }, (_, index) => bytes.readFloatLE(index * 4));
      this.emit({ ...entry, fields: { keys: [...keys, "embedding"], values: [...values, vector] } });
    }
    if (this.#rowBytes + this.#bytes > LIMITS.heldBytes) {
      const problem = `over ${describeSize(LIMITS.heldBytes)} of LightRAG rows would wait for their vectors`;
      throw new FileError("file_too_large", `${problem}; convert the file to NDJSON`, line);
    }
  }
}
