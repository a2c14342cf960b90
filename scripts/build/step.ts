import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const dist = join(root, "dist");
const stamps = join(dist, ".build");

export interface Step {
  name: string;
  /** The files that it reads. While they stay the same it is skipped; without them it always runs. */
  sources?(): Promise<string[]>;
  /** Writes into an empty folder what belongs in dist/. */
  build(outDir: string): Promise<void>;
}

interface Stamp {
  fingerprint?: string;
  outputs: string[];
}

/** How long a file outlives the last build that wrote it, for the sake of a process that started from that build. */
const LEFTOVER_MS = ["pack", "publish"].includes(process.env.npm_command ?? "") ? 0 : 3_600_000;

export async function filesIn(folder: string): Promise<string[]> {
  const entries = await readdir(resolve(root, folder), { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

async function fingerprintOf(sources: string[]): Promise<string> {
  const tools = [join(root, "package-lock.json"), ...(await filesIn("scripts/build"))].filter(existsSync);
  const hash = createHash("sha256");
  for (const file of [...sources, ...tools].sort()) hash.update(relative(root, file)).update(await readFile(file));
  return hash.digest("hex");
}

async function isLeftover(output: string): Promise<boolean> {
  const found = await stat(join(dist, output)).catch(() => undefined);
  return !found || Date.now() - found.mtimeMs >= LEFTOVER_MS;
}

/** Every file is renamed into place, so that builds, tests and servers can share dist/. */
export async function runStep({ name, sources, build }: Step): Promise<void> {
  const stampFile = join(stamps, `${name}.json`);
  const last: Stamp = existsSync(stampFile) ? JSON.parse(await readFile(stampFile, "utf8")) : { outputs: [] };
  const fingerprint = sources && (await fingerprintOf(await sources()));
  const isIntact = last.outputs.every((output) => existsSync(join(dist, output)));
  if (fingerprint && fingerprint === last.fingerprint && isIntact && LEFTOVER_MS > 0) return;

  await mkdir(stamps, { recursive: true });
  const staging = await mkdtemp(join(stamps, `${name}-`));
  try {
    await build(staging);
    // Deepest first: an entry point appears only after the files that it loads.
    const depth = (path: string): number => path.split("/").length;
    const outputs = (await filesIn(staging)).map((file) => relative(staging, file)).sort((a, b) => depth(b) - depth(a));
    for (const output of outputs) {
      await mkdir(dirname(join(dist, output)), { recursive: true });
      await rename(join(staging, output), join(dist, output));
    }
    for (const output of last.outputs.filter((path) => !outputs.includes(path))) {
      if (await isLeftover(output)) await rm(join(dist, output), { force: true });
      else outputs.push(output);
    }
    await writeFile(join(staging, "stamp"), JSON.stringify({ fingerprint, outputs } satisfies Stamp));
    await rename(join(staging, "stamp"), stampFile);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
