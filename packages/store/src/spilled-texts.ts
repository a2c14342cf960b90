// A fact may be 64 KiB, so the candidates of one run can come to gigabytes. The rules need only a few facts at a time,
// and read them as plain properties. So the long texts of a large read wait in a file, behind getters.
import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Words } from "@compactor/rules";
import { Failure } from "@compactor/runtime";

/** A shorter text takes less memory than its getter would save. */
const LONG_TEXT = 1000;
const HELD_CHARACTERS = 16 * 2 ** 20;
const WORDS = ["source", "relation", "target", "fact"] as const;

/** A file is closed, and so gone, once nothing refers to any of its texts. */
const openFiles = new FinalizationRegistry<number>(closeSync);

/** The texts of one read. Nothing is written until the long ones among them have used up their share of memory. */
export class SpilledTexts {
  private file?: number;
  private fileBytes = 0;

  constructor(private charactersLeft = HELD_CHARACTERS) {}

  /** Returns the same edge. */
  addEdge<Edge extends Words>(edge: Edge): Edge {
    for (const key of WORDS) this.add(edge, key);
    return edge;
  }

  /** Moves `holder[key]` to the file if it is long and there is no room for it. It then reads as before. */
  add<Key extends string | number>(holder: Record<Key, string>, key: Key): void {
    const { length } = holder[key];
    if (length < LONG_TEXT) return;
    this.charactersLeft -= length;
    if (this.charactersLeft >= 0) return;
    const start = this.fileBytes;
    const bytes = this.append(holder[key]);
    Object.defineProperty(holder, key, { enumerable: true, get: () => this.read(start, bytes) });
  }

  private append(text: string): number {
    const bytes = Buffer.from(text);
    try {
      this.file ??= this.open();
      writeFileSync(this.file, bytes);
    } catch (error) {
      const cause = `${tmpdir()} cannot take them (${(error as NodeJS.ErrnoException).code})`;
      throw new Failure(
        "invalid_setting",
        `The facts are too large for memory, and ${cause}. Make room, or set TMPDIR.`,
      );
    }
    this.fileBytes += bytes.length;
    return bytes.length;
  }

  /** The file loses its name at once, so that no fact stays on the disk if the process is killed. */
  private open(): number {
    const path = join(tmpdir(), `compactor-${randomUUID()}`);
    const file = openSync(path, "wx+", 0o600);
    openFiles.register(this, file);
    unlinkSync(path);
    return file;
  }

  private read(start: number, length: number): string {
    const bytes = Buffer.allocUnsafe(length);
    readSync(this.file as number, bytes, 0, length, start);
    return bytes.toString();
  }
}
