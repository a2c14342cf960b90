import { fork } from "node:child_process";
import { on } from "node:events";
import { packageFile } from "@compactor/runtime/package-file";
import { type Columns, unknownFormat } from "./columns.ts";
import { damaged, type Entry, tooLong } from "./entries.ts";
import { FileError } from "./errors.ts";
import { fieldsOf } from "./json/records.ts";
import { LIMITS } from "./limits.ts";
import type { Answer, Decoded } from "./parquet-decoder.ts";
import { Spool } from "./spool.ts";

/** A few damaged bytes can make the library loop forever or take all memory, so it has a process of its own. */
async function* decode({ descriptor }: Spool): AsyncGenerator<Decoded[]> {
  const child = fork(packageFile("dist", "parquet-decoder.js"), {
    execArgv: [`--max-old-space-size=${LIMITS.parquetHeapMiB}`],
    serialization: "advanced",
    stdio: [descriptor, "ignore", "ignore", "ipc"],
  });
  const exit = new AbortController();
  child.once("exit", () => exit.abort());
  const ask = (): boolean => child.send("next", () => {});
  try {
    ask();
    for await (const [answer] of on(child, "message", { signal: exit.signal })) {
      const { rows, error } = answer as Answer;
      if (error) throw new FileError(error.code, error.message);
      if (!rows) return;
      ask();
      yield rows;
    }
  } catch (error) {
    if ((error as Error).name !== "AbortError") throw error;
    if (child.exitCode !== null) throw new Error(`The Parquet decoder exited with ${child.exitCode}.`);
    const problem = "the Parquet file takes too much time or memory to unpack";
    throw new FileError("invalid_parquet", `${problem}; it is damaged, or needs a smaller row_group_size`);
  } finally {
    child.kill("SIGKILL");
  }
}

function entryOf({ record, size, problem }: Decoded, line: number, columns: Columns): Entry {
  if (size > LIMITS.lineLength) throw tooLong(line);
  const fields = fieldsOf(record, columns, line);
  const layout = columns.layoutOf(fields, line);
  if (!layout) throw unknownFormat("no edges in this Parquet file", fields.keys);
  if (problem) return damaged(line, problem);
  // As in CSV, an empty cell adds no attribute.
  const values = fields.values.map((value, index) =>
    value === null && layout.others.includes(index) ? undefined : value,
  );
  return { line, size, fields: { keys: fields.keys, values }, row: null };
}

/** Parquet's index is at its end, so the file waits on disk until all of it is there. A row's number is its line. */
export async function* parquetEntries(bytes: AsyncIterable<Buffer>, columns: Columns): AsyncGenerator<Entry[]> {
  const spool = new Spool();
  let line = 0;
  try {
    for await (const block of bytes) spool.append(block);
    for await (const rows of decode(spool)) yield rows.map((row) => entryOf(row, ++line, columns));
  } finally {
    spool.close();
  }
}
