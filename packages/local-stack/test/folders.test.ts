import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { spawnTethered } from "../src/child.ts";
import { claimFolder } from "../src/claim.ts";
import { cachedBinFolders, installOnce } from "../src/programs.ts";

let folder: string;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "compactor-folders-"));
});
afterEach(() => rm(folder, { recursive: true }));

test("a new owner waits until a program that the last one left behind has ended", async () => {
  const first = await claimFolder(folder);
  await expect(claimFolder(folder, 0)).rejects.toThrow(`in use by process ${process.pid}`);
  spawnTethered({ argv: ["/bin/sh", "-c", 'sleep 0.5; echo > "$0"', join(folder, "ended")], env: process.env }, first);
  first.release();

  (await claimFolder(folder)).release();
  expect(await readdir(folder)).toContain("ended");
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
