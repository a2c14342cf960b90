// mem0 answers otherwise on vector stores that cannot be started here, so a module of its name stands in for it.
import { spawnSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "@compactor/runtime";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/command.ts";
import { home } from "./library.ts";

const STAND_IN = `
class Memory:
    @classmethod
    def from_config(cls, config):
        memory = cls()
        vars(memory).update(config)
        return memory

    def get_all(self, filters, top_k, show_expired=False):
        asked = top_k if show_expired else 4 * top_k
        if asked > self.most and self.beyond == "raises":
            raise ValueError("The limit is too high.")
        found = [] if asked > self.most and self.beyond == "is empty" else self.stored[: min(asked, self.most)]
        return {"results": [one for one in found if show_expired or "expiration_date" not in one][:top_k]}

    def get(self, key):
        return {one["id"]: one for one in self.stored}[key]
`;

async function python(script, args, files) {
  const cwd = await scratchFolder();
  await writeFile(join(cwd, "mem0.py"), STAND_IN);
  for (const [name, json] of Object.entries(files)) await writeFile(join(cwd, name), JSON.stringify(json));
  const call = [packageFile("examples", "mem0", script), "config", ...args];
  return spawnSync(`${home}/bin/python`, call, { cwd, env: { PYTHONPATH: cwd }, encoding: "utf8" });
}

const dump = (config) => python("dump.py", ["--user-id", "ada"], { config });
const memories = (count, more = {}) => Array.from({ length: count }, (_, id) => ({ id, memory: "Likes tea", ...more }));

describe.skipIf(!home)("the scripts for mem0", () => {
  test.for(["raises", "is empty", "is cut"])("dump what a store lists, if a longer list %s", async (beyond) => {
    const whole = await dump({ stored: memories(3000), most: 4000, beyond });
    expect([JSON.parse(whole.stdout).results.length, whole.stderr]).toEqual([3000, ""]);
    const part = await dump({ stored: memories(3000), most: 1000, beyond });
    expect(JSON.parse(part.stdout).results).toHaveLength(1000);
    expect(part.stderr).toContain("lists only 1000 memories");
  });

  test("dump the current memories behind many that have expired", async () => {
    const stored = [...memories(5000, { expiration_date: "2020-01-01" }), ...memories(2)];
    expect(JSON.parse((await dump({ stored, most: 10_000 })).stdout).results).toEqual(memories(2));
  });

  test("refuse a store from which mem0 reads no metadata", async () => {
    const refused = await dump({ vector_store: { provider: "weaviate" } });
    expect(refused).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("Weaviate") });
  });

  test("skip a memory that is gone where mem0 raises for it, and count the ends that they leave", async () => {
    const edge = { fact: "Likes tea" };
    const merge = { stage: "exact", state: "applied", edge_id: 0, survivor_id: 1, edge, survivor: edge };
    const plan = { projects: [{ run: { status: "succeeded" }, changes: [merge, { ...merge, stage: "end" }] }] };
    const files = { config: { stored: [] }, dump: { results: memories(2) }, plan };
    const { stdout } = await python("delete.py", ["dump", "plan", "saved"], files);
    expect(stdout).toMatch(/^Skipped 0.*\nDeleted 0 of 1\.\n.*were not made: 1\.\n$/);
  });
});
