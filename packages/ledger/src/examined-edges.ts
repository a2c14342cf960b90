import { eq, sql } from "drizzle-orm";
import type { Tx } from "./connection.ts";
import { examinedEdges } from "./schema.ts";
import { records, textArray } from "./values.ts";

/** Each edge's leads, by its key. */
export async function readExamined(tx: Tx, project: string): Promise<Map<string, string[]>> {
  const rows = await tx
    .select({ key: examinedEdges.key, leads: examinedEdges.leads })
    .from(examinedEdges)
    .where(eq(examinedEdges.project, project));
  return new Map(rows.map(({ key, leads }) => [key, leads]));
}

export async function recordExamined(
  tx: Tx,
  project: string,
  notes: { key: string; leads: string[] }[],
): Promise<void> {
  await tx.execute(sql`insert into ${examinedEdges} (project, key, leads)
    select ${project}, v.key, v.leads from ${records(notes, "key text, leads text[]")}
    on conflict (project, key) do update set leads = excluded.leads`);
}

export async function forgetExamined(tx: Tx, project: string, keys: string[]): Promise<void> {
  await tx.delete(examinedEdges).where(sql`project = ${project} and key in (select unnest(${textArray(keys)}))`);
}
