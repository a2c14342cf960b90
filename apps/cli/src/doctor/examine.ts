import { Database } from "@compactor/ledger";
import { Failure, type Variables } from "@compactor/runtime";
import { type Finding, finding } from "@compactor/store";
import { examineGraph } from "@compactor/store-graph";
import { examineDatabase, type GivenTable } from "@compactor/store-postgres";
import { checkSettings } from "./settings.ts";
import { checkTemporal } from "./temporal.ts";

/** Makes every check that the earlier ones leave possible. */
export async function examine(env: Variables): Promise<Finding[]> {
  const { findings, databaseUrl, description, graph, temporal } = await checkSettings(env);
  const others = await Promise.all([
    temporal ? checkTemporal(temporal) : [],
    databaseUrl ? checkDatabase(databaseUrl, description) : [],
    graph ? examineGraph(graph) : [],
  ]);
  return [...findings, ...others.flat()];
}

async function checkDatabase(url: string, description?: GivenTable): Promise<Finding[]> {
  let database: Database;
  try {
    database = new Database(url);
  } catch (cause) {
    if (cause instanceof Failure) return [finding.error("postgres", { what: cause.message, fix: "correct the URL" })];
    // The driver's own message may quote the URL.
    const fix = "percent-encode any special characters in its password";
    return [finding.error("postgres", { what: "DATABASE_URL cannot be read as a URL", fix })];
  }
  return examineDatabase(database, description).finally(() => database.close());
}
