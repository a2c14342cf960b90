import { FileError } from "./errors.ts";

const EXPORT_SHEET = "save its sheet as CSV";

/** By how its first bytes read in hexadecimal: what a file is, and how to get the memories out of it. */
const KINDS: [start: RegExp, kind: string, advice: string][] = [
  [/^504b0304/, "a workbook or another zip archive", `${EXPORT_SHEET}, or unpack the archive`],
  [/^d0cf11e0/, "a workbook", EXPORT_SHEET],
  [
    /^53514c69746520666f726d6174203300/,
    "an SQLite database",
    'export its table, as with: sqlite3 -json FILE "select * from TABLE"',
  ],
  [/^800[2-5]/, "a Python pickle", "load it with the program that wrote it, and save its memories with json.dump"],
  [
    /^(?:89504e47|ffd8ff|474946383[79]61|52494646.{8}57454250)/,
    "an image",
    "export the memories from their program as JSON or CSV",
  ],
  [/^255044462d/, "a PDF document", "save its notes as Markdown"],
  [/^4152524f5731/, "an Arrow table", "save it as Parquet"],
  [/^(?:28b52ffd|fd377a585a|425a683.314159)/, "compressed, but not with gzip", "unpack it"],
  [/^1f8b/, "gzipped twice", "unpack it once"],
];

export function refuseUnlessText(start: Buffer): void {
  const hex = start.toString("hex", 0, 16);
  const [, kind, advice] = KINDS.find(([signature]) => signature.test(hex)) ?? [];
  if (kind) throw new FileError("unknown_format", `the file is ${kind}; ${advice}`);
}
