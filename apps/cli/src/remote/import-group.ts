import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGzip } from "node:zlib";
import type { CompactorClient, ImportResult, Notice } from "@compactor/client";
import { LIMITS } from "@compactor/formats";
import type { Group } from "../files/groups.ts";
import { counted } from "../files/input.ts";
import { withProgress } from "../terminal/progress.ts";

export type Imported = Pick<ImportResult, "inserted" | "updated" | "unchanged" | "warnings" | "first_edges">;

/** `known` are the warnings that reading the user's file gave. */
export async function importGroup(
  client: CompactorClient,
  { project, file }: Group,
  known: Notice[],
  options: { signal: AbortSignal; dry_run?: boolean; on_repeated_id?: "fail" | "last" },
): Promise<Imported> {
  const { size: total } = await stat(file);
  const { inserted, updated, unchanged, first_edges, ...result } = await withProgress((show) => {
    const bytes = counted(createReadStream(file), (done) => show(`${project}: importing`, { done, total }));
    const upload = total > LIMITS.uploadBytes ? pipeline(bytes, createGzip({ level: 1 }), () => {}) : bytes;
    return client.importEdges(project, upload, options);
  });
  // The API counts the lines of the scratch file, which would mislead, and sees no group in it.
  const warnings = result.warnings
    .filter(({ code }) => !known.some((notice) => notice.code === code))
    .map(({ code, message, rows }) => {
      const what =
        code === "repeated_id" && rows ? `Rows that gave way to a later row with the same id: ${rows}.` : message;
      return { code, message: `${what} Project: ${JSON.stringify(project)}.` };
    });
  return { inserted, updated, unchanged, warnings, first_edges };
}
