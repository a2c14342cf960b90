import { Database } from "@compactor/ledger";
import { readSettings } from "@compactor/runtime";
import type { Finding } from "@compactor/store";
import { suggestDescription } from "@compactor/store-postgres";
import type { Context } from "../context.ts";
import { examine } from "../doctor/examine.ts";
import { EXIT } from "../exit.ts";
import { count, print, printJson, table, tell } from "../terminal/text.ts";

export async function doctor(flags: { suggest?: string; json?: boolean }, { env }: Context): Promise<void> {
  if (flags.suggest !== undefined) return suggest(flags.suggest, env.DATABASE_URL);
  const findings = await examine(env);
  const countAt = (level: Finding["level"]): number => findings.filter((finding) => finding.level === level).length;
  const errors = countAt("error");
  const warnings = countAt("warning");
  if (errors > 0) process.exitCode = EXIT.failed;
  if (flags.json) return printJson({ errors, warnings, findings });
  const rows = findings.flatMap(({ level, check, what, fix }) => [
    [level, check, what],
    ...(fix ? [["", "", `fix: ${fix}`]] : []),
  ]);
  print(...table(rows), "", `${count(errors, "error")}, ${count(warnings, "warning")}.`);
}

async function suggest(name: string, url: string | undefined): Promise<void> {
  const database = new Database(readSettings({ DATABASE_URL: url }).databaseUrl);
  const { description, notes } = await database
    .transaction((tx) => suggestDescription(tx, name))
    .finally(() => database.close());
  print(...JSON.stringify(description, null, 2).split("\n"));
  tell(...notes);
}
