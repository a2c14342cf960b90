// The entry point of the process that `parquet.ts` starts. It answers each message with the next batch of rows.
import { isUtf8 } from "node:buffer";
import { fstatSync, readSync } from "node:fs";
import { Worker } from "node:worker_threads";
import {
  type AsyncBuffer,
  type ParquetParsers,
  parquetMetadataAsync,
  parquetReadObjects,
  type RowGroup,
} from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { compressors } from "hyparquet-compressors";
import { FileError } from "./errors.ts";
import { instantAt } from "./instant.ts";
import { describeSize, LIMITS } from "./limits.ts";

export interface Decoded {
  size: number;
  record: Record<string, unknown>;
  problem?: string;
}

/** Without rows or an error, the file has ended. */
export type Answer = { rows?: Decoded[]; error?: Pick<FileError, "code" | "message"> };

const INPUT = 0;
const BATCH_BYTES = 256 * 1024;

/** In milliseconds of processor time, which a busy machine does not stretch. Only another thread can see it pass. */
const deadline = new Int32Array(new SharedArrayBuffer(4));
const WATCHDOG = `const deadline = require("node:worker_threads").workerData;
  setInterval(() => process.cpuUsage().user / 1000 > deadline[0] && process.kill(process.pid, "SIGKILL"), 100);`;

/** Some twenty times what sound data takes. */
function allowTimeFor(bytes: number, values = 0): void {
  deadline[0] = process.cpuUsage().user / 1000 + 1000 + bytes / 2000 + values / 50;
}

const file: AsyncBuffer = {
  byteLength: fstatSync(INPUT).size,
  slice(start, end = file.byteLength): ArrayBuffer {
    if (!(start >= 0 && start <= end && end <= file.byteLength)) throw new Error("a part lies outside the file");
    if (end - start > LIMITS.rowGroupBytes) throw tooLarge();
    const bytes = new Uint8Array(end - start);
    readSync(INPUT, bytes, 0, bytes.length, start);
    return bytes.buffer;
  },
};

/** Out of range, a time becomes text that no reader of times takes. */
const time = (micros: bigint): string => instantAt(micros) ?? `${micros} µs since 1970`;

/** The library's own would cut times to the millisecond, and make different bytes the same text. */
const parsers: Partial<ParquetParsers> = {
  dateFromDays: (days) => time(BigInt(days) * 86_400_000_000n),
  timestampFromMilliseconds: (millis) => time(millis * 1000n),
  timestampFromMicroseconds: time,
  timestampFromNanoseconds: (nanos) => time(nanos / 1000n),
  stringFromBytes: (bytes) => bytes && textOf(bytes),
};

const textOf = (bytes: Uint8Array): string =>
  isUtf8(bytes) ? Buffer.from(bytes).toString() : `\\x${Buffer.from(bytes).toString("hex")}`;

/** A value as JSON would have given it. Adds its rough length to `entry`. */
function plain(value: unknown, entry: { size: number }): unknown {
  entry.size += typeof value === "string" ? value.length : 8;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return value ?? null;
  if (value instanceof Uint8Array) return plain(textOf(value), entry);
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, (item) => plain(item, entry));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item, entry)]));
}

/** A row group is unpacked whole. Its pages, not the footer, say how much the library would allocate. */
async function requireSmall(group: RowGroup): Promise<void> {
  let bytes = 0;
  let values = 0;
  for (const { meta_data: chunk } of group.columns) {
    const start = Number(chunk?.dictionary_page_offset || chunk?.data_page_offset);
    const view = new DataView(await file.slice(start, start + Number(chunk?.total_compressed_size)));
    allowTimeFor(view.byteLength);
    for (const reader = { view, offset: 0 }; reader.offset < view.byteLength - 1; ) {
      const page = parquetHeader(reader);
      const count = (page.data_page_header ?? page.data_page_header_v2 ?? page.dictionary_page_header)?.num_values ?? 0;
      if (!(Math.min(page.compressed_page_size, page.uncompressed_page_size, count) >= 0)) throw new Error("bad page");
      reader.offset += page.compressed_page_size;
      bytes += page.uncompressed_page_size;
      values += count;
    }
  }
  if (bytes > LIMITS.rowGroupBytes || Math.max(values, Number(group.num_rows)) > LIMITS.rowGroupValues)
    throw tooLarge();
  allowTimeFor(bytes, values);
}

function tooLarge(): FileError {
  const limit = `${describeSize(LIMITS.rowGroupBytes)} or ${LIMITS.rowGroupValues / 1e6} million values`;
  return new FileError(
    "file_too_large",
    `a row group holds over ${limit}; save the file with a smaller row_group_size`,
  );
}

async function* batches(): AsyncGenerator<Decoded[]> {
  allowTimeFor(file.byteLength / 10);
  const metadata = await parquetMetadataAsync(file);
  const decimals = metadata.schema.filter(({ converted_type }) => converted_type === "DECIMAL").map(({ name }) => name);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    await requireSmall(group);
    const rowEnd = rowStart + Number(group.num_rows);
    const records = await parquetReadObjects({ file, metadata, compressors, parsers, rowStart, rowEnd });
    if (records.length !== rowEnd - rowStart) throw new Error("rows are missing");
    rowStart = rowEnd;
    const batch: Decoded[] = [];
    let size = 0;
    for (const record of records) {
      const row: Decoded = { size: 0, record };
      row.record = plain(record, row) as typeof record;
      const rounded = decimals.find((name) => Math.abs(Number(record[name])) > Number.MAX_SAFE_INTEGER);
      if (rounded) row.problem = `the decimal in ${rounded} would lose digits; save the column as text`;
      batch.push(row.size > LIMITS.lineLength ? { size: row.size, record: {} } : row);
      size += row.size;
      if (size < BATCH_BYTES) continue;
      yield batch.splice(0);
      size = 0;
      allowTimeFor(LIMITS.lineLength);
    }
    yield batch;
  }
}

function answerFor(error: Error): Answer {
  if (error instanceof FileError) return { error: { code: error.code, message: error.message } };
  const message = `the Parquet file is damaged or cut off (${error.message.slice(0, 100).toWellFormed()})`;
  return { error: { code: "invalid_parquet", message } };
}

const source = batches();
allowTimeFor(0);
new Worker(WATCHDOG, { eval: true, workerData: deadline }).unref();
process.on("message", async () => {
  process.send?.(await source.next().then(({ value }): Answer => ({ rows: value }), answerFor));
});
