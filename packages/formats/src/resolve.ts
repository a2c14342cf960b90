import { type Columns, explainUnknownKeys } from "./columns.ts";
import { layoutByValues, toRow } from "./edge-row.ts";
import { type Entry, type Fields, heldSize } from "./entries.ts";
import { FileError, quote } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import type { ReadOptions } from "./options.ts";
import type { Row } from "./rows.ts";
import { Times } from "./times.ts";
import type { Warnings } from "./warnings.ts";

const TIME_FIELDS = ["t_valid", "t_invalid", "created_at", "deleted_at"] as const;

/** One record may hold very many memories, each of which repeats a part of it. */
const LARGEST_BATCH = 2000;

const isBlank = (value: unknown): boolean =>
  typeof value === "string" ? value.trim() === "" : value === null || value === undefined;

function ambiguity(field: string, value: unknown, line: number): FileError {
  const problem = `${field} ${quote(value)} could have the day or the month first, and no other date settles it`;
  return new FileError("ambiguous_date", `${problem}; pass date_order=dmy or date_order=mdy`, line);
}

/** Gives each entry its row. From a date like `03/04/2025` on, entries wait for one that shows the order. */
export async function* resolveRows(
  batches: AsyncIterable<Entry[]>,
  columns: Columns,
  options: ReadOptions,
  warnings: Warnings,
): AsyncGenerator<Entry[]> {
  const times = new Times(options);
  let held: Entry[][] = [];
  let heldBytes = 0;
  let doubt: FileError | null = null;
  let anyRow = false;

  const rowOf = (entry: Entry, fields: Fields): Row | null => {
    const { line } = entry;
    const named = columns.layoutOf(fields, line);
    if (!named) return { line, problem: explainUnknownKeys(fields.keys) };
    entry.layout = layoutByValues(fields, named);
    columns.noteUse(fields.keys, entry.layout);
    if (named.at.target !== undefined || !isBlank(fields.values[named.at.fact as number])) {
      return toRow(entry, fields, entry.layout, times, warnings);
    }
    warnings.passOver("rows with an empty sentence");
    return null;
  };

  for await (const batch of batches) {
    for (const { fields, line } of batch) {
      const at = fields && columns.layoutOf(fields, line)?.at;
      if (!at) continue;
      for (const field of TIME_FIELDS) {
        const index = at[field];
        if (index === undefined || !times.needsOrder(fields.values[index], line)) continue;
        doubt ??= ambiguity(field, fields.values[index], line);
      }
    }
    held.push(batch);
    if (doubt && !times.settled) {
      for (const entry of batch) heldBytes += heldSize(entry);
      if (heldBytes > LIMITS.heldBytes) throw doubt;
      continue;
    }
    for (const entries of held) {
      for (const entry of entries) {
        if (entry.fields) entry.row = rowOf(entry, entry.fields);
        anyRow ||= entry.row !== null;
      }
      if (entries.length <= LARGEST_BATCH) yield entries;
      else for (let at = 0; at < entries.length; at += LARGEST_BATCH) yield entries.slice(at, at + LARGEST_BATCH);
    }
    held = [];
  }
  if (doubt && !times.settled) throw doubt;
  if (anyRow) columns.requireMappedSeen();
  else warnings.add("no_edges");
}
