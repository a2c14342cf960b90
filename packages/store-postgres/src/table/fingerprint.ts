import { createHash } from "node:crypto";
import { queryOne, type Tx } from "@compactor/ledger/sql";
import { canonical } from "@compactor/rules";
import { sql } from "drizzle-orm";
import { builtInTable, fields, type TableDescription } from "./description.ts";
import type { Mapping } from "./mapping.ts";
import type { PresetLayout } from "./presets.ts";
import type { Shape } from "./shape.ts";

export async function readFingerprint(
  tx: Tx,
  { name, storage }: Shape,
  { matchAlso, inherited }: Mapping,
  description: TableDescription,
  firstColumns: PresetLayout["firstColumns"] = {},
): Promise<string> {
  const columns = { ...description.columns, ...firstColumns };
  const spell = (given: unknown): string => (typeof given === "string" ? given : canonical(given));
  const mapped = [
    ...fields.flatMap((field) => (columns[field] ? [`${field}=${spell(columns[field])}`] : [])),
    ...inherited.map((slot) => `inherit=${slot.name}`),
  ];
  const meaning = JSON.stringify([name, storage.name, mapped.sort(), matchAlso.map((column) => column.name).sort()]);
  const hash = createHash("sha256").update(meaning).digest("hex").slice(0, 32);
  if (description === builtInTable) return `${hash} 0 0`;
  const { life } = await queryOne<{ life: string | null }>(
    tx,
    sql`select (select xmin::text from pg_namespace where nspname = 'compactor') as life`,
  );
  return `${hash} ${life ?? 0} ${storage.oid}`;
}
