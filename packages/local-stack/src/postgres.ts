import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "@compactor/runtime";
import { runToEnd } from "./child.ts";
import type { Claim } from "./claim.ts";
import { type Account, chooseAccount } from "./postgres-account.ts";
import { findPostgres } from "./postgres-programs.ts";
import type { SearchOptions } from "./programs.ts";
import { checkPort, inClaimedFolder, LOOPBACK, type Server, startServer } from "./server.ts";

export interface PostgresOptions extends SearchOptions {
  /** The data is kept in its `postgres` subfolder. */
  dataDir: string;
  /** Any free port by default. */
  port?: number;
  /** False turns fsync off, for data that need not survive a power cut. */
  durable?: boolean;
  /** Insists on an installation that has pgvector. */
  withPgvector?: boolean;
}

export interface LocalPostgres extends Server {
  /** Holds the superuser's password. */
  url: string;
  binDir: string;
  hasPgvector: boolean;
}

interface Setup {
  cluster: string;
  passwordFile: string;
  binDir: string;
  account: Account;
  durable: boolean;
}

const USER = "postgres";
const LOCALE = process.platform === "linux" ? "C.UTF-8" : "en_US.UTF-8";

export function startPostgres(options: PostgresOptions): Promise<LocalPostgres> {
  const { env, port, durable = true, withPgvector = false, onProgress } = options;
  const folder = resolve(options.dataDir, "postgres");
  const cluster = join(folder, "cluster");
  const passwordFile = join(folder, "password");

  return inClaimedFolder(folder, 0o711, async (claim) => {
    const major = existsSync(cluster) ? Number(await readPart(join(cluster, "PG_VERSION"))) : undefined;
    const { binDir, hasPgvector } = await findPostgres({ major, pgvector: withPgvector }, options);
    const account = await chooseAccount({ folder, cluster, binDir }, env);
    const setup = { cluster, passwordFile, binDir, account, durable };
    if (major === undefined) {
      if (durable) onProgress?.(`Creating a PostgreSQL database in ${folder}.`);
      await createCluster(setup, claim);
    }
    const password = await readPart(passwordFile);
    await account.own(cluster);
    await removePidFileIfStale(cluster);
    const server = await startServer(
      {
        name: "PostgreSQL",
        port,
        command: (chosen) => account.command(serverArguments(setup, chosen)),
        ready: /ready to accept connections/,
      },
      claim,
    );
    return {
      ...server,
      url: `postgres://${USER}:${password}@${LOOPBACK}:${server.port}/postgres`,
      binDir,
      hasPgvector,
    };
  });
}

async function readPart(file: string): Promise<string> {
  try {
    return (await readFile(file, "utf8")).trim();
  } catch (error) {
    const reason = (error as NodeJS.ErrnoException).code;
    throw new Failure("data_folder_damaged", `Cannot read ${file} (${reason}): restore it, or use another folder.`);
  }
}

/** Builds the cluster under another name, so that an interrupted start leaves no half of one. */
async function createCluster({ cluster, passwordFile, binDir, account, durable }: Setup, claim: Claim): Promise<void> {
  const draft = `${cluster}.draft`;
  for (const path of [draft, passwordFile]) await rm(path, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  await writeFile(passwordFile, randomBytes(24).toString("hex"), { mode: 0o600, flush: durable });
  for (const path of [draft, passwordFile]) await account.own(path);
  const initdb = [
    ...[join(binDir, "initdb"), "-D", draft, "--encoding=UTF8", `--locale=${LOCALE}`, "--lc-messages=C"],
    ...[`--username=${USER}`, `--pwfile=${passwordFile}`, "--auth=scram-sha-256"],
    ...(durable ? [] : ["--no-sync"]),
  ];
  await runToEnd("Creating the PostgreSQL database", account.command(initdb), claim);
  await rename(draft, cluster);
}

function serverArguments({ cluster, binDir, durable }: Setup, port: number): string[] {
  const settings = {
    port,
    listen_addresses: LOOPBACK,
    unix_socket_directories: "",
    max_connections: 300,
    ...(durable ? {} : { fsync: "off", full_page_writes: "off" }),
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  return [join(binDir, "postgres"), "-D", cluster, ...flags];
}

/**
 * PostgreSQL takes any live process with the recorded pid for a running server, as may happen after a reboot. The file's
 * fourth line is the server's port, and while that is taken the file stays.
 */
async function removePidFileIfStale(cluster: string): Promise<void> {
  const file = join(cluster, "postmaster.pid");
  if (!existsSync(file)) return;
  const port = Number((await readFile(file, "utf8")).split("\n")[3] ?? 0);
  if (await checkPort("PostgreSQL", port).catch(() => false)) await rm(file, { force: true });
}
