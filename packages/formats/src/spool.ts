import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { Failure } from "@compactor/runtime/failure";

/** The folder is the machine's and not the file's, so its faults are no `FileError`. */
function inTemporaryFolder<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    if (!reason) throw error;
    const problem = `This file must wait in the temporary folder while it is read, which failed: ${reason}.`;
    const advice = "Nothing was stored. Where the file is read, set TMPDIR to a folder that exists and has room.";
    throw new Failure("temporary_folder_unusable", `${problem} ${advice}`);
  }
}

/** Bytes that wait on disk. The file has no name, so not even a crash leaves it behind. */
export class Spool {
  size = 0;
  readonly descriptor: number;

  constructor() {
    const path = join(tmpdir(), `compactor-${randomUUID()}`);
    this.descriptor = inTemporaryFolder(() => openSync(path, "ax+", 0o600));
    unlinkSync(path);
  }

  append(bytes: Uint8Array): [start: number, end: number] {
    inTemporaryFolder(() => appendFileSync(this.descriptor, bytes));
    this.size += bytes.length;
    return [this.size - bytes.length, this.size];
  }

  read(start: number, end: number): Buffer {
    const bytes = Buffer.alloc(end - start);
    readSync(this.descriptor, bytes, 0, bytes.length, start);
    return bytes;
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
