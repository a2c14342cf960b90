/** Control characters, and the marks that reorder a line or break it. */
const UNPRINTABLE = /[\p{Cc}\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Users' text must not move the cursor or forge a line. The escapes are JSON's, so JSON stays JSON. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

const joined = (lines: string[]): string => lines.map((line) => `${printable(line)}\n`).join("");

/** The command's result, on standard output. */
export function print(...lines: string[]): void {
  process.stdout.write(joined(lines));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Progress, advice and errors, on standard error. */
export function tell(...lines: string[]): void {
  process.stderr.write(joined(lines));
}

export const number = (value: number): string => value.toLocaleString("en-US");

export const count = (value: number, noun: string): string => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const minute = (instant: string): string => instant.slice(0, 16).replace("T", " ");

export function shorten(text: string, length: number): string {
  const chars = [...text.slice(0, 2 * length + 2)];
  return chars.length > length ? `${chars.slice(0, length - 1).join("")}…` : text;
}

export function table(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  const padded = (cell: string, at: number): string => cell.padEnd(widths[at] ?? 0);
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}
