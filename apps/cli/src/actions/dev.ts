import { join, resolve } from "node:path";
import type { Context } from "../context.ts";
import { whenAborted } from "../interrupt.ts";
import { withCleanup } from "../local/cleanup.ts";
import { startLocalService } from "../local/service.ts";
import { print, tell } from "../terminal/text.ts";

export function dev({ port, dataDir }: { port?: number; dataDir: string }, context: Context): Promise<void> {
  const { env, interrupted } = context;
  const variables = { ...env, PORT: port?.toString() ?? env.PORT, LOG_LEVEL: env.LOG_LEVEL || "warn" };

  return withCleanup(async (defer) => {
    const { url, settings, stopped } = await startLocalService({ variables, dataDir, durable: true }, context, defer);
    const database = env.DATABASE_URL?.trim()
      ? "as DATABASE_URL says"
      : `${settings.databaseUrl.replace(/:\w+@/, "@")} (password in ${join(resolve(dataDir), "postgres", "password")})`;
    print(
      `The API is at ${url}`,
      `  Reference   ${url}/docs`,
      `  PostgreSQL  ${database}`,
      `  Temporal    ${settings.temporal.address}`,
    );
    tell("Ctrl-C stops it. The data is kept.");
    await Promise.race([whenAborted(interrupted), stopped]);
  });
}
