import { deserialize, serialize } from "node:v8";
import { type Entry, type Fields, heldSize, type PackedVectors } from "../entries.ts";
import { FileError } from "../errors.ts";
import { describeSize, LIMITS } from "../limits.ts";
import { Spool } from "../spool.ts";

/** LightRAG writes all its rows, then all their vectors as one base64 string. This pairs them up as they come. */
export class Matrix {
  dimension: unknown;
  /** A matrix that came before anything showed the file to be LightRAG's. */
  early = "";
  /** Where the string stands in the file. It is known only once all rows have been paired. */
  readonly vectors: PackedVectors = { start: 0, end: 0, bytesEach: 0 };
  /** Past the limit, a row waits in the spool. */
  #rows: (Entry | [start: number, end: number])[] = [];
  #spool: Spool | undefined;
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
    this.#rowBytes += heldSize(entry);
    if (this.#rowBytes > LIMITS.heldBytes) this.#spool ??= new Spool();
    this.#rows.push(this.#spool?.append(serialize(entry)) ?? entry);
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
    if (this.#seen && (this.#next < this.#rows.length || this.#bytes > 0 || this.#base64)) {
      throw new FileError("invalid_json", "matrix does not hold embedding_dim numbers for each row of data", line);
    }
  }

  /** The rows of a file that has no matrix. */
  *unpaired(): Generator<Entry[]> {
    while (this.#next < this.#rows.length) {
      yield Array.from({ length: Math.min(this.#rows.length - this.#next, 100) }, () => this.#take());
    }
  }

  close(): void {
    this.#spool?.close();
  }

  #take(): Entry {
    const row = this.#rows[this.#next];
    delete this.#rows[this.#next++];
    return Array.isArray(row) ? deserialize((this.#spool as Spool).read(...row)) : (row as Entry);
  }

  #pair(line: number): void {
    const length = Number.isInteger(this.dimension) ? (this.dimension as number) : 0;
    while (length > 0 && this.#next < this.#rows.length && this.#bytes >= length * 4) {
      const bytes = this.#blocks.length === 1 ? (this.#blocks[0] as Buffer) : Buffer.concat(this.#blocks);
      this.#blocks = [bytes.subarray(length * 4)];
      this.#bytes -= length * 4;
      this.vectors.bytesEach = length * 4;
      const lightrag = { vectors: this.vectors, index: this.#next };
      const entry = this.#take();
      const { keys, values } = entry.fields as Fields;
      const vector = Array.from({ length }, (_, index) => bytes.readFloatLE(index * 4));
      this.emit({ ...entry, lightrag, fields: { keys: [...keys, "embedding"], values: [...values, vector] } });
    }
    if (this.#bytes > LIMITS.heldBytes) {
      const problem = `over ${describeSize(LIMITS.heldBytes)} of LightRAG's vectors would wait for their rows`;
      throw new FileError("file_too_large", `${problem}; convert the file to NDJSON`, line);
    }
  }
}
