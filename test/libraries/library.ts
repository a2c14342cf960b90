import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { packageFile } from "@compactor/runtime";
import { serve } from "../support/http-stand-in.ts";

/** Where run.sh has installed them. */
export const home = process.env.MEMORY_LIBRARIES;

export const skipped = "they are installed by `npm run test:libraries`";

type Language = "Python" | "JavaScript";

/** ONNX Runtime reads its variable as it loads, before any call could turn its telemetry off. */
const NO_TELEMETRY = { MEM0_TELEMETRY: "false", LANGSMITH_TRACING: "false", ORT_DISABLE_TELEMETRY: "1" };

/** memories.py or memories.mjs as a process. */
async function startScript(language: Language, args: string[], env = {}) {
  const folder = await mkdtemp(join(tmpdir(), "compactor-test-"));
  const program = language === "Python" ? `${home}/bin/python` : process.execPath;
  const script = packageFile("test", "libraries", language === "Python" ? "memories.py" : "memories.mjs");
  const child = spawn(program, [script, ...args, String(home)], {
    cwd: folder,
    env: { HOME: folder, ...NO_TELEMETRY, ...env },
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const errors = text(child.stderr);
  const closed = once(child, "close");
  child.stdin.on("error", () => {});
  return {
    async call(...line: unknown[]) {
      child.stdin.write(`${JSON.stringify(line)}\n`);
      const { value, done } = await answers.next();
      if (done) throw new Error(`${args[0]} ended:\n${await errors}`);
      return JSON.parse(value);
    },
    async stop() {
      child.kill();
      await closed;
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/**
 * One of the libraries, on a database. The clients of hosted models that it makes are given a local address. The model
 * runs in Python, so a library in JavaScript gets its vectors from that address.
 */
export async function startLibrary(name: string, language: Language, databaseUrl: string) {
  const model = language === "Python" ? undefined : await startScript("Python", ["model", ""]);
  const hosted = await serve(async ({ path, body }) => {
    if (!model || path !== "/embeddings") return { status: 400 };
    const vectors = await model.call("embed_batch", [body.input].flat());
    return { body: { data: vectors.map((embedding, index) => ({ embedding, index })) } };
  });
  const library = await startScript(language, [name, databaseUrl], { MODEL_URL: hosted.url });
  return { call: library.call, stop: () => Promise.all([library.stop(), model?.stop(), hosted.close()]) };
}
