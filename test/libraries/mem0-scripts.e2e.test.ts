import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "@compactor/runtime";
import { expect, onTestFinished, test } from "vitest";
import { runCommand, scratchFolder } from "../support/command.ts";
import { serve } from "../support/http-stand-in.ts";
import { home } from "./library.ts";

test.skipIf(!home)("the scripts take a plan back into mem0 on Qdrant, and spare what has changed since", async () => {
  const cwd = await scratchFolder();
  const embedder = await serve(() => ({ body: { data: [{ index: 0, embedding: [1, 0] }] } }));
  onTestFinished(() => embedder.close());
  const hosted = { api_key: "unused", openai_base_url: embedder.url };
  const config = {
    vector_store: { provider: "qdrant", config: { path: join(cwd, "qdrant"), on_disk: true, embedding_model_dims: 2 } },
    llm: { provider: "openai", config: hosted },
    embedder: { provider: "openai", config: hosted },
  };
  await writeFile(join(cwd, "config.json"), JSON.stringify(config));
  async function python(script, ...args) {
    const env = { HOME: cwd, MEM0_TELEMETRY: "false", PYTHONDONTWRITEBYTECODE: "1" };
    const call = [packageFile(script), "config.json", ...args];
    return (await promisify(execFile)(`${home}/bin/python`, call, { cwd, env })).stdout;
  }
  const agent = async (...calls) => JSON.parse(await python("test/libraries/mem0_on_qdrant.py", JSON.stringify(calls)));
  const add = (user_id, messages) => ["add", { messages, user_id, infer: false }];
  const twice = ["Likes tea", "Is vegan", "Lives in Leeds"].flatMap((text) => [add("ada", text), add("ada", text)]);
  const [before] = await agent(...twice, add("bo", "Likes tea"));
  const copiesOf = (text) =>
    before.filter(({ memory }) => memory === text).sort((a, b) => a.created_at.localeCompare(b.created_at));

  await writeFile(join(cwd, "dump.json"), await python("examples/mem0/dump.py", "--user-id", "ada"));
  const { code, stdout } = await runCommand(["run", "dump.json", "--json"], { cwd });
  expect(code).toBe(0);
  await writeFile(join(cwd, "plan.json"), stdout);
  await agent(
    ["update", { memory_id: copiesOf("Is vegan")[1].id, text: "Is no longer vegan" }],
    ["update", { memory_id: copiesOf("Lives in Leeds")[0].id, text: "Lived in York" }],
  );

  expect(await python("examples/mem0/delete.py", "dump.json", "plan.json", "saved.ndjson")).toContain(
    "Deleted 1 of 3.",
  );
  expect((await agent()).map((memories) => memories.map(({ memory }) => memory).sort())).toEqual([
    ["Is no longer vegan", "Is vegan", "Likes tea", "Lived in York", "Lives in Leeds"],
    ["Likes tea"],
  ]);
  expect(JSON.parse(await readFile(join(cwd, "saved.ndjson"), "utf8"))).toEqual(copiesOf("Likes tea")[0]);
});
