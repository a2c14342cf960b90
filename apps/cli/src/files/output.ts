import { randomBytes } from "node:crypto";
import { createWriteStream, rmSync, type Stats } from "node:fs";
import { access, constants, open, realpath, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Failure } from "@compactor/runtime/failure";
import { reasonOf } from "./input.ts";

type Content = AsyncIterable<string | Uint8Array> | Iterable<string>;

const unwritable = (path: string, reason: string): Failure =>
  new Failure("unwritable_file", `Cannot write ${path}: ${reason}.`);

const statOf = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** Fails before the work is done and paid for, rather than after. */
export async function checkOutput(path: string, input?: Stats): Promise<void> {
  const existing = await statOf(path);
  if (existing && existing.dev === input?.dev && existing.ino === input.ino) {
    throw unwritable(path, "it is the input, which is never overwritten; give --out another name");
  }
  if (existing?.isDirectory() || path.endsWith("/")) throw unwritable(path, "it is a folder; name a file");
  try {
    if (existing) await access(path, constants.W_OK);
    if (!existing || existing.isFile()) await access(dirname(existing ? await realpath(path) : path), constants.W_OK);
  } catch (error) {
    throw unwritable(path, reasonOf(error));
  }
}

/** The file appears whole or not at all. One that it replaces keeps its permissions; a new one gets `mode`. */
export async function writeWhole(path: string, content: Content, signal?: AbortSignal, mode = 0o666): Promise<void> {
  const existing = await statOf(path);
  // A device or a pipe cannot be replaced.
  if (existing && !existing.isFile()) return pipeline(content, createWriteStream(path), { signal });

  const target = existing ? await realpath(path) : path;
  const draft = join(dirname(target), `.compactor-${randomBytes(6).toString("hex")}.tmp`);
  const discard = (): void => rmSync(draft, { force: true });
  process.on("exit", discard);
  try {
    const file = await open(draft, "wx", mode & 0o666);
    try {
      if (existing) await file.chmod(existing.mode);
      await writeFile(file, content, { signal });
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, target);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? unwritable(path, reasonOf(error)) : error;
  } finally {
    process.off("exit", discard);
    discard();
  }
}
