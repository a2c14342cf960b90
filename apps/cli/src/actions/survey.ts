import { generateKey } from "@compactor/api";
import { CompactorClient } from "@compactor/client";
import type { OutputFlags } from "../commands/flags.ts";
import type { Context } from "../context.ts";
import { withCleanup } from "../local/cleanup.ts";
import { startLocalService } from "../local/service.ts";
import { sweepOfAllProjects } from "../remote/compaction-input.ts";
import { carryOut, SWEEP } from "../remote/operations.ts";
import { tell } from "../terminal/text.ts";

/** Only this command calls the API, with a key of its own. */
const PRIVATE_API = { HOST: undefined, PORT: "0", WORKER_PORT: undefined, API_KEYS_FILE: undefined };

/** A dry sweep on the service that `dev` would start, which stops again afterwards. The plans stay in its database. */
export function survey(flags: OutputFlags & { dataDir: string }, context: Context): Promise<void> {
  const { env, interrupted } = context;
  const sweep = sweepOfAllProjects({ ...flags, dryRun: true });
  const { key, sha256 } = generateKey();
  const options = {
    variables: { ...env, ...PRIVATE_API, LOG_LEVEL: env.LOG_LEVEL || "error" },
    dataDir: flags.dataDir,
    durable: true,
    apiKeys: [{ name: "survey", sha256, access: "write", projects: "all" }],
  };

  return withCleanup(async (defer) => {
    const { url, stopped } = await startLocalService(options, context, defer);
    const client = new CompactorClient({ url, apiKey: key });
    const surveyed = carryOut(SWEEP, client, { ...flags, wait: true }, interrupted, () => client.startSweep(sweep));
    await Promise.race([surveyed, stopped]);
    tell("Nothing was changed. To read or apply the plans, start the service with the same settings: compactor dev");
  });
}
