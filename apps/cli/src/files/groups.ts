import { createReadStream } from "node:fs";
import { appendFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Notice, requireReachableName } from "@compactor/contract";
import { type EdgeRow, IdClashes, ReadOptions, type Screened, Screening } from "@compactor/formats";
import { Failure } from "@compactor/runtime/failure";
import { type FileFlags, optionsFrom } from "../commands/flags.ts";
import { describeWarnings } from "../terminal/summary.ts";
import { rowNamer } from "./fates.ts";

export const DEFAULT_PROJECT = "default";

/** One group's edges, as NDJSON in a scratch file. */
export interface Group {
  project: string;
  file: string;
}

export interface Split extends Screened {
  groups: Group[];
}

export function describeReading({ format, columns, other_columns, warnings }: Screened): string[] {
  const quoted = (names: string[], joint: string): string => names.map((name) => JSON.stringify(name)).join(joint);
  const fields = Object.entries(columns).map(([field, names]) =>
    String(names) === field ? field : `${quoted(names, " or ")} as ${field}`,
  );
  const others = other_columns.length > 0 ? `; ${quoted(other_columns, ", ")} as attributes` : "";
  return [`Columns read (${format}): ${fields.join(", ") || "none"}${others}.`, ...describeWarnings(warnings)];
}

export const readOptionsOf = (flags: FileFlags): ReadOptions => optionsFrom(flags, Object.keys(ReadOptions.properties));

export const projectOf = ({ group }: EdgeRow): string => group ?? DEFAULT_PROJECT;

/** `--group ""` takes the edges that name none. */
export const isTaken = (row: EdgeRow, { group }: FileFlags): boolean =>
  group === undefined || group === (row.group ?? "");

/**
 * Reads the file once, whole, so that a bad row anywhere refuses it before any group is stored. For a run, every edge gets
 * an id, and the rows that must stay in the file as they are take no part.
 */
export async function splitByGroup(
  bytes: AsyncIterable<Uint8Array>,
  flags: FileFlags,
  folder: string,
  purpose: "import" | "run" = "import",
): Promise<Split> {
  const options = { ...readOptionsOf(flags), group: flags.group, on_error: flags.onError, apart: true };
  const screening = new Screening(bytes, options);
  const groups = new Map<string | null, Group>();
  const clashes = new IdClashes();
  const idOf = rowNamer();
  let staying = 0;
  for await (const rows of screening) {
    const batches = new Map<string, string>();
    for (const row of rows) {
      if (flags.onRepeatedId !== "last") clashes.see(row.line, row.edge, row.group);
      const edge = purpose === "run" ? { ...row.edge, id: idOf(row) } : row.edge;
      if (purpose === "run" && row.mustStay) {
        staying++;
        continue;
      }
      const group = groups.get(row.group) ?? { project: projectOf(row), file: join(folder, `${groups.size}.ndjson`) };
      groups.set(row.group, group);
      batches.set(group.file, `${batches.get(group.file) ?? ""}${JSON.stringify(edge)}\n`);
    }
    for (const [file, lines] of batches) await appendFile(file, lines);
  }
  if (purpose === "import") clashes.refuseAny();
  for (const [name, ids] of clashes.ids) await leaveOut(groups.get(name) as Group, ids);
  if (groups.has(null) && groups.has(DEFAULT_PROJECT)) {
    const problem = `Some edges name the group "${DEFAULT_PROJECT}" and others name none, so they would mix.`;
    const advice = `Take one kind at a time, with --group ${DEFAULT_PROJECT} or --group "".`;
    throw new Failure("mixed_projects", `${problem}\n${advice}`);
  }
  for (const { project } of groups.values()) requireReachableName(project);
  const outcome = screening.outcome();
  outcome.warnings.push(...describeLeftAlone(clashes, staying));
  return { groups: [...groups.values()], ...outcome };
}

async function leaveOut(group: Group, ids: Set<string>): Promise<void> {
  async function* otherLines(file: string): AsyncGenerator<string> {
    for await (const line of createInterface(createReadStream(file))) {
      if (!ids.has(JSON.parse(line).id)) yield `${line}\n`;
    }
  }
  const rest = `${group.file}.rest`;
  await writeFile(rest, otherLines(group.file));
  group.file = rest;
}

function describeLeftAlone(clashes: IdClashes, staying: number): Notice[] {
  const notices: Notice[] = [];
  if (clashes.example) {
    const what = `Ids that stand on different facts, whose rows were left alone: ${clashes.count} (${clashes.example}).`;
    notices.push({
      code: "ids_left_alone",
      message: `${what} To compare those rows too, pass columns=id= (no column is the id).`,
    });
  }
  if (staying > 0) {
    const message = `List items that are numbered, or hold more than their own words, and so were left alone: ${staying}.`;
    notices.push({ code: "items_left_alone", message });
  }
  return notices;
}
