import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { packageFile } from "@compactor/runtime";
import { amount, type Figure, timed, timesAsLong } from "./figures.ts";
import type { Bench } from "./stack.ts";

const PER_PART = 100;

/** Every tenth repeats the one before it. */
const sentence = (n: number): string => `The user keeps the note ${n % 10 === 9 ? n - 1 : n} in the blue folder.`;

/** Each gives the text of one part of a file, from its sentences. */
const FORMATS: Record<string, (sentences: string[], part: number, isLast: boolean) => string> = {
  NDJSON: (sentences) => sentences.map((text) => `${JSON.stringify({ text, user_id: "ada" })}\n`).join(""),
  "MCP lines": (observations, part) => `${JSON.stringify({ type: "entity", name: `e${part}`, observations })}\n`,
  Markdown: (sentences, part) => `## Part ${part}\n\n${sentences.map((text) => `- ${text}\n`).join("")}\n`,
  "mem0's JSON": (sentences, part, isLast) => {
    const rows = sentences.map((memory, n) => JSON.stringify({ id: `${part}-${n}`, memory, user_id: "ada" }));
    return `${part === 0 ? '{"results":[' : ","}${rows.join()}${isLast ? "]}" : ""}`;
  },
};

/** Makes the command say, as it ends, the most memory that it has had. */
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.log("peak",process.resourceUsage().maxRSS))';

async function runOn(folder: string, format: string, count: number): Promise<{ seconds: number; megabytes: number }> {
  const parts = Math.ceil(count / PER_PART);
  function* content(): Generator<string> {
    for (let part = 0; part < parts; part++) {
      const sentences = Array.from({ length: PER_PART }, (_, n) => sentence(part * PER_PART + n));
      yield String(FORMATS[format]?.(sentences, part, part === parts - 1));
    }
  }
  const file = join(folder, "sentences");
  await writeFile(file, content());
  const args = ["--import", REPORT_MEMORY, packageFile("dist", "compactor.js"), "run", file, "--out", `${file}.new`];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [seconds, [printed]] = await timed(() => Promise.all([text(child.stdout), once(child, "close")]));
  if (!printed.includes(`${amount((parts * PER_PART) / 10)} of`)) throw new Error(`Not every tenth went:\n${printed}`);
  return { seconds, megabytes: Number(/peak (\d+)\s*$/.exec(printed)?.[1]) / 1024 };
}

/** `compactor run --out` on ten times the sentences may take about ten times the time and the memory. */
export async function* files(bench: Bench): AsyncGenerator<Figure> {
  const count = bench.scaled(1_000_000);
  for (const format of Object.keys(FORMATS)) {
    const small = await runOn(bench.folder, format, count / 10);
    const large = await runOn(bench.folder, format, count);
    const work = `\`run --out\` on ${amount(count)} sentences as ${format}`;
    yield timesAsLong(work, large.seconds, ["a tenth of them", small.seconds], 12);
    yield {
      work: "· the command's memory",
      measured: `${amount(Math.round(large.megabytes))} MB`,
      baseline: `a tenth of them: ${amount(Math.round(small.megabytes))} MB`,
      ratio: `${(large.megabytes / small.megabytes).toFixed(1)}× as much`,
      target: "at most 10×",
      met: large.megabytes <= 10 * small.megabytes,
    };
  }
}
