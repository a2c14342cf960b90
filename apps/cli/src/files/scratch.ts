import { rmSync } from "node:fs";
import { chmod, mkdir, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "@compactor/runtime/failure";
import { reasonOf } from "./input.ts";

export interface Scratch {
  /** For the data of servers, which may run as another user. */
  servers: string;
  /** For copies of the user's edges, which only this user can read. */
  files: string;
}

/** Temporary folders that go when the work ends, or the process does. */
export async function withScratch<Result>(work: (scratch: Scratch) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "compactor-")).catch((error) => {
    const problem = `The temporary folder ${tmpdir()} cannot be used: ${reasonOf(error)}.`;
    throw new Failure("temporary_folder_unusable", `${problem} Set TMPDIR to a folder that exists and has room.`);
  });
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.on("exit", remove);
  try {
    await chmod(folder, 0o711);
    const files = join(folder, "files");
    await mkdir(files, { mode: 0o700 });
    return await work({ servers: folder, files });
  } finally {
    process.off("exit", remove);
    remove();
  }
}
