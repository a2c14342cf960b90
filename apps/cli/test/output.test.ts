import { link, lstat, readdir, readFile, stat, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../test/support/command.ts";
import { checkOutput, writeWhole } from "../src/files/output.ts";

test("the input is refused as output, under any of its names", async () => {
  const folder = await scratchFolder();
  const input = join(folder, "in");
  await writeFile(input, "edges");
  await link(input, join(folder, "hard"));
  await symlink("in", join(folder, "soft"));
  await symlink(".", join(folder, "here"));
  for (const name of ["in", "hard", "soft", "here/in"]) {
    await expect(checkOutput(join(folder, name), await stat(input))).rejects.toThrow("never overwritten");
  }
});

test("an output that cannot be written is refused beforehand", async () => {
  const folder = await scratchFolder();
  await expect(checkOutput(folder)).rejects.toThrow("it is a folder");
  await expect(checkOutput(join(folder, "missing", "out"))).rejects.toThrow("no such file or directory");
});

test("a write that fails leaves the old file, and nothing else", async () => {
  const folder = await scratchFolder();
  await writeFile(join(folder, "out"), "old");
  async function* breaking() {
    yield "half";
    throw new Error("cut off");
  }
  await expect(writeWhole(join(folder, "out"), breaking())).rejects.toThrow("cut off");
  expect(await readdir(folder)).toEqual(["out"]);
  expect(await readFile(join(folder, "out"), "utf8")).toBe("old");
});

test("a replaced file keeps its permissions, and a link to it stays a link", async () => {
  const folder = await scratchFolder();
  await writeFile(join(folder, "private"), "old", { mode: 0o600 });
  await symlink("private", join(folder, "out"));
  await writeWhole(join(folder, "out"), ["new"]);
  expect(await readFile(join(folder, "private"), "utf8")).toBe("new");
  expect((await stat(join(folder, "private"))).mode & 0o777).toBe(0o600);
  expect((await lstat(join(folder, "out"))).isSymbolicLink()).toBe(true);
});
