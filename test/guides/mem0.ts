import { readFileSync } from "node:fs";
import { packageFile } from "@compactor/runtime";
import postgres from "postgres";
import { insertRows, mem0Tables, mem0Words } from "../presets/tables.ts";
import { createEmptyDatabase } from "../support/stack.ts";

const DAY = 86_400_000;

function asMem0Row({ project, id, fact, t_invalid, ...fields }) {
  // mem0 stores the last day on which a memory holds.
  const expiry = t_invalid && { expiration_date: new Date(Date.parse(t_invalid) - DAY).toISOString().slice(0, 10) };
  return { id, vector: "[1,0]", payload: { ...mem0Words(fact), user_id: project, ...expiry, ...fields } };
}

/** The URL of a database in which mem0's tables hold the guides' sample, and compactor has never been. */
export async function createSampleInMem0() {
  const lines = readFileSync(packageFile("sample", "users.ndjson"), "utf8").trim().split("\n");
  const rows = lines.map((line) => asMem0Row(JSON.parse(line)));
  const url = await createEmptyDatabase();
  const sql = postgres(url, { max: 1 });
  await sql.unsafe(mem0Tables(2));
  await insertRows(sql, "mem0", rows).finally(() => sql.end());
  return url;
}

/** Does to the table what a guide's call of `delete_all` would. test/libraries has mem0 itself make that call. */
export async function deleteAllInMem0(url: string, python: string) {
  const user = /^memory\.delete_all\(user_id="(\w+)"\)\n$/.exec(python)?.[1];
  if (!user) throw new Error(`The only Python that this test can follow is a call of delete_all, not: ${python}`);
  const sql = postgres(url, { max: 1 });
  await sql`delete from mem0 where payload ->> 'user_id' = ${user}`.finally(() => sql.end());
}
