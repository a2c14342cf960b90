/// <reference lib="es2024.string" />
import type { Problem } from "@compactor/contract";

/** What can be wrong with the content of a file. */
export const CONTENT_FAULTS = [
  "invalid_rows",
  "mixed_projects",
  "unknown_group",
  "unknown_format",
  "line_too_long",
  "nesting_too_deep",
  "damaged_gzip",
  "invalid_encoding",
  "invalid_json",
  "invalid_csv",
  "invalid_parquet",
  "invalid_graphml",
  "ambiguous_columns",
  "ambiguous_date",
  "repeated_id",
] as const;
export type ContentFault = (typeof CONTENT_FAULTS)[number];

/** A fault of the whole file. The message starts with the line, if there is one. */
export class FileError extends Error {
  constructor(
    readonly code: ContentFault | "file_too_large" | "invalid_option" | "not_rewritable",
    problem: string,
    readonly line: number | null = null,
    readonly particulars: Pick<Problem, "field" | "lines" | "columns" | "projects"> = line
      ? { lines: [{ line, problem }] }
      : {},
  ) {
    super(line === null ? problem : `line ${line}: ${problem}`);
    this.name = "FileError";
  }
}

export const invalidOption = (field: string, problem: string): FileError =>
  new FileError("invalid_option", problem, null, { field });

/** A fault of one record; it becomes a `BadRow`. Not an `Error`, since a million stack traces are slow. */
export class RowProblem {
  constructor(readonly message: string) {}
}

/** A user's value, short and escaped enough for a message. */
export function quote(value: unknown): string {
  const text = typeof value === "string" ? JSON.stringify(value.slice(0, 61)) : kindOf(value);
  return text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text;
}

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
