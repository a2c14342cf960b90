import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import type { Variables } from "@compactor/runtime";
import { execa } from "execa";
import { type Command, runToEnd } from "./child.ts";
import { type Claim, claimFolder } from "./claim.ts";

export interface SearchOptions {
  /** Read for `PATH`, `HOME` and the `COMPACTOR_*` settings, and handed on to a conda tool. */
  env: Variables;
  /** Told of slow steps, a sentence at a time. */
  onProgress?: (message: string) => void;
}

const INSTALL_PATIENCE_MS = 30 * 60_000;
const COMPLETE = ".complete";

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Every program of this name, on the PATH and then in the other folders. */
export function findAll(name: string, env: Variables, otherFolders: string[] = []): string[] {
  const folders = [...(env.PATH ?? "").split(delimiter).filter(isAbsolute), ...otherFolders];
  return folders.map((folder) => join(folder, name)).filter(isExecutable);
}

/** What a short command prints; nothing if it fails. */
export async function outputOf({ argv: [program = "", ...args], ...options }: Command): Promise<string | undefined> {
  const { failed, stdout } = await execa(program, args, {
    ...options,
    extendEnv: false,
    cwd: "/",
    timeout: 30_000,
    reject: false,
  });
  return failed ? undefined : stdout.trim();
}

/** The entries of a folder whose names have this start, highest version first. */
export function entriesOf(folder: string, start = ""): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => name.startsWith(start))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export function homeOf(env: Variables): string {
  return env.HOME || homedir();
}

function cacheOf(env: Variables): string {
  return resolve(env.COMPACTOR_CACHE_DIR || join(env.XDG_CACHE_HOME || join(homeOf(env), ".cache"), "compactor"));
}

/** The `bin` folders of the finished installs whose names have this start. */
export function cachedBinFolders(start: string, env: Variables): string[] {
  return entriesOf(cacheOf(env), start)
    .filter((entry) => existsSync(join(entry, COMPLETE)))
    .map((entry) => join(entry, "prefix", "bin"));
}

/**
 * Fills an entry of the cache, one process at a time, and returns its `bin` folder. A conda prefix cannot be moved
 * into place, so a marker says that it is whole.
 */
export async function installOnce(
  name: string,
  env: Variables,
  install: (prefix: string, claim: Claim) => Promise<void>,
): Promise<string> {
  const entry = join(cacheOf(env), name);
  const prefix = join(entry, "prefix");
  const claim = await claimFolder(entry, INSTALL_PATIENCE_MS);
  try {
    if (!existsSync(join(entry, COMPLETE))) {
      await rm(prefix, { recursive: true, force: true });
      await install(prefix, claim);
      await writeFile(join(entry, COMPLETE), "");
    }
    return join(prefix, "bin");
  } finally {
    claim.release();
  }
}

/** Returns the `bin` folder of the install; nothing if this machine has no conda tool. */
export async function installFromCondaForge(
  name: string,
  packages: string[],
  { env, onProgress }: SearchOptions,
): Promise<string | undefined> {
  // A conda tool that was set up as a shell function is off the PATH, and names itself in one of these variables.
  const [tool] = [
    ...["micromamba", "mamba", "conda"].flatMap((program) => findAll(program, env)),
    ...[env.MAMBA_EXE ?? "", env.CONDA_EXE ?? ""].filter(isExecutable),
  ];
  if (!tool) return undefined;
  const task = `Installing ${packages.join(" and ")} from conda-forge`;
  onProgress?.(`${task} into ${cacheOf(env)}; this happens once.`);
  return installOnce(name, env, (prefix, claim) => {
    const argv = [tool, "create", "-q", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", ...packages];
    return runToEnd(task, { argv, env }, claim);
  });
}
