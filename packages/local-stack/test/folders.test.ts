import { spawn } from "node:child_process";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { claimFolder } from "../src/claim.ts";
import { identify } from "../src/process-identity.ts";
import { cachedBinFolders, installOnce } from "../src/programs.ts";

let folder: string;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "compactor-folders-"));
});
afterEach(() => rm(folder, { recursive: true }));

function idleProcess() {
  const child = spawn("sleep", ["600"]);
  onTestFinished(() => void child.kill());
  return child.pid;
}

test("a new owner ends what the last one left running, but no process that only has its pid", async () => {
  const [orphan, stranger] = [idleProcess(), idleProcess()];
  const markers = join(folder, "claims");
  await mkdir(markers);
  for (const name of [`child.${orphan}.${identify(orphan).birth}`, `child.${stranger}.old`, `owner.${stranger}.old`]) {
    await writeFile(join(markers, name), "");
  }

  (await claimFolder(folder)).release();
  expect(identify(orphan)).toBeUndefined();
  expect(identify(stranger)?.name).toBe("sleep");
  expect(await readdir(markers)).toEqual([]);
});

test("simultaneous installs fill the cache once, and nothing of a broken one is used", async () => {
  const env = { COMPACTOR_CACHE_DIR: folder };
  let installs = 0;
  const install = async (prefix) => {
    await mkdir(join(prefix, "bin"), { recursive: true });
    await writeFile(join(prefix, "bin", `attempt-${++installs}`), "");
    if (installs === 1) throw new Error("cut short");
  };
  await expect(installOnce("tool", env, install)).rejects.toThrow("cut short");
  expect(cachedBinFolders("tool", env)).toEqual([]);

  const results = await Promise.all([1, 2, 3, 4].map(() => installOnce("tool", env, install)));
  expect([...new Set(results)]).toEqual(cachedBinFolders("tool", env));
  expect(await readdir(results[0])).toEqual(["attempt-2"]);
});
