const KiB = 1024;
const MiB = 1024 * KiB;
const GiB = 1024 * MiB;

export const LIMITS = {
  uploadBytes: 2 * GiB,
  unpackedBytes: 8 * GiB,
  /** Of gzip, past the first 64 MiB. Even a file of one repeated edge stays below it. */
  packingRatio: 600,
  /** A line of NDJSON, a record of CSV, or one edge of a JSON document. */
  lineLength: 4 * MiB,
  /** Each of `fact`, `source`, `target` and `relation`. */
  textBytes: 64 * KiB,
  vectorLength: 8192,
  nesting: 64,
  idLength: 512,
  projectLength: 256,
  /** With the longest project, 1,024 bytes, this stays within the 2,704 of a btree index entry. */
  idBytes: 1536,
  /** What waits in memory for a later part of the file, such as a date that settles the order. */
  heldBytes: 64 * MiB,
  /** Chroma's lists, which all wait in memory for the last of them. */
  chromaBytes: 512 * MiB,
  /** Of Parquet, unpacked. */
  rowGroupBytes: 256 * MiB,
  rowGroupValues: 20_000_000,
  parquetHeapMiB: 2048,
} as const;

export function describeSize(bytes: number): string {
  if (bytes >= GiB) return `${bytes / GiB} GiB`;
  return bytes >= MiB ? `${bytes / MiB} MiB` : `${bytes / KiB} KiB`;
}
