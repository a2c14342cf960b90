import { describeApi } from "@compactor/api";
import { createLogger, Failure, readSettings, type Settings, type Variables } from "@compactor/runtime";
import { type Finding, finding } from "@compactor/store";
import { type GraphAddress, parseGraphUrl } from "@compactor/store-graph";
import { builtInTable, type GivenTable, parseTableDescription, postgresStore } from "@compactor/store-postgres";

export interface CheckedSettings {
  findings: Finding[];
  /** Each is absent if a setting that it needs is wrong. */
  databaseUrl?: string;
  description?: GivenTable;
  graph?: GraphAddress;
  temporal?: Settings["temporal"];
}

/** A start stops at the first wrong setting, so each group of them is read on its own. */
const groups = {
  database: /^DATABASE_URL$/,
  store: /^(EDGE_TABLE|GRAPH_URL)$/,
  temporal: /^TEMPORAL_/,
  api: /^(HOST|PORT|API_KEYS_FILE|CORS_ORIGINS)$/,
  claude: /^(ANTHROPIC_|LLM_)/,
  memoryService: /^MEMORY_SERVICE_/,
  embeddings: /^EMBEDDINGS_/,
};

/** Stands in while the other groups are read. Nothing connects to it. */
const NO_DATABASE = "postgres://unused.invalid/unused";

const isSet = (value?: string): boolean => Boolean(value?.trim());

export async function checkSettings(env: Variables): Promise<CheckedSettings> {
  const findings: Finding[] = [];
  async function check<Result>(
    group: RegExp | undefined,
    use: (settings: Settings) => Result | Promise<Result>,
  ): Promise<Result | undefined> {
    const groupOf = (name: string): RegExp | undefined => Object.values(groups).find((names) => names.test(name));
    const variables = Object.fromEntries(Object.entries(env).filter(([name]) => groupOf(name) === group));
    try {
      return await use(
        readSettings(group === groups.database ? variables : { ...variables, DATABASE_URL: NO_DATABASE }),
      );
    } catch (cause) {
      if (!(cause instanceof Failure)) throw cause;
      const fix = "correct this setting, for the API and for every worker";
      findings.push(finding.error("settings", { what: cause.message.replace(/\.$/, ""), fix }));
      return undefined;
    }
  }

  // A graph needs no other setting under `compactor dev`, which brings its own PostgreSQL and Temporal.
  const isForDev = isSet(env.GRAPH_URL) && !isSet(env.DATABASE_URL);
  const databaseUrl = isForDev ? undefined : await check(groups.database, (settings) => settings.databaseUrl);
  const store = await check(groups.store, ({ graphUrl, edgeTable }) =>
    graphUrl ? { graph: parseGraphUrl(graphUrl) } : { description: parseTableDescription(edgeTable) },
  );
  const hasOwnTemporal = !isForDev || isSet(env.TEMPORAL_ADDRESS);
  const temporal = hasOwnTemporal ? await check(groups.temporal, (settings) => settings.temporal) : undefined;
  const claude = await check(groups.claude, (settings) => settings.claude);
  await check(groups.api, (settings) => describeApi(settings, postgresStore(builtInTable), createLogger("silent")));
  for (const group of [groups.memoryService, groups.embeddings]) await check(group, () => {});
  const undoWindowDays = await check(undefined, (settings) => settings.undoWindowDays);

  if (findings.length === 0) findings.push(finding.passed("settings", "all are valid"));
  if (isForDev) {
    const what = "DATABASE_URL is not set: `compactor dev` starts its own servers, while `api` and `worker` need it";
    findings.push(finding.passed("settings", what));
  }
  if (claude && !claude.apiKey) {
    const fix = "set it for the workers, if you want semantic merges";
    findings.push(
      finding.warning("settings", { what: "ANTHROPIC_API_KEY is not set, so tier 2 cannot ask Claude", fix }),
    );
  }
  if (claude && !claude.price) {
    const what = `the price of ${claude.model} is not known, so runs show no cost and take no limit in dollars`;
    findings.push(finding.warning("settings", { what, fix: "set LLM_PRICE, as in 0.10/0.50" }));
  }
  if (undoWindowDays === 0) {
    const what = "UNDO_WINDOW_DAYS is 0, so no run can be applied or undone";
    findings.push(finding.warning("settings", { what, fix: "leave it unset for 7 days" }));
  }
  return { findings, databaseUrl, ...store, temporal };
}
