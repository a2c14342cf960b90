import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Failure } from "@compactor/runtime";
import { tryLock } from "fs-native-extensions";
import pRetry from "p-retry";

/** The sole use of a folder. It rests on the operating system's file locks, which end with the processes that hold them. */
export interface Claim {
  /** A locked file for the programs that work in the folder to inherit, so that the next owner waits until they have ended. */
  fd: number;
  release(): void;
}

/** A program whose owner was killed has ended by then. */
const LEFTOVER_PATIENCE_MS = 20_000;

export async function claimFolder(folder: string, patienceMs = 500): Promise<Claim> {
  const ownerFile = join(folder, "owner.lock");
  const owner = await lock(ownerFile, patienceMs, () => `process ${readFileSync(ownerFile, "utf8")}`);
  try {
    writeFileSync(ownerFile, String(process.pid));
    const fd = await lock(join(folder, "programs.lock"), LEFTOVER_PATIENCE_MS, () => "a program of an earlier start");
    const held = [fd, owner];
    const release = (): void => {
      for (const file of held.splice(0)) closeSync(file);
    };
    return { fd, release };
  } catch (error) {
    closeSync(owner);
    throw error;
  }
}

/** Returns the open file, once it is locked. */
async function lock(file: string, patienceMs: number, holder: () => string): Promise<number> {
  const fd = open(file);
  const attempt = (): number => {
    if (tryLock(fd)) return fd;
    throw new Failure("folder_in_use", `${dirname(file)} is in use by ${holder()}: stop it, or use another folder.`);
  };
  return pRetry(attempt, { minTimeout: 50, factor: 1, retries: Infinity, maxRetryTime: patienceMs }).catch((error) => {
    closeSync(fd);
    throw error;
  });
}

function open(file: string): number {
  try {
    mkdirSync(dirname(file), { recursive: true });
    return openSync(file, "a", 0o600);
  } catch (error) {
    throw unwritable(dirname(file), error);
  }
}

export function unwritable(folder: string, cause: unknown): Failure {
  const reason = (cause as NodeJS.ErrnoException).code;
  return new Failure("folder_unwritable", `Cannot write to ${folder} (${reason}): use a folder of your own.`);
}
