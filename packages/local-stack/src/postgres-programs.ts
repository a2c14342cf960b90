import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Failure } from "@compactor/runtime";
import {
  cachedBinFolders,
  entriesOf,
  findAll,
  installFromCondaForge,
  isExecutable,
  outputOf,
  type SearchOptions,
} from "./programs.ts";

export interface PostgresPrograms {
  binDir: string;
  major: number;
  hasPgvector: boolean;
}

export interface Needs {
  /** The version that made the data, if there is any yet. */
  major: number | undefined;
  pgvector: boolean;
}

const OLDEST_MAJOR = 15;

export async function findPostgres(needs: Needs, options: SearchOptions): Promise<PostgresPrograms> {
  const { env } = options;
  if (env.COMPACTOR_POSTGRES_BIN) return fromSetting(resolve(env.COMPACTOR_POSTGRES_BIN), needs);

  for (const server of findAll("postgres", env, [...usualFolders(), ...cachedBinFolders("postgresql", env)])) {
    const programs = await inspect(dirname(server));
    if (programs && meets(programs, needs)) return programs;
  }

  const packages = [needs.major ? `postgresql=${needs.major}` : `postgresql>=${OLDEST_MAJOR}`];
  if (needs.pgvector) packages.push("pgvector");
  const name = ["postgresql", needs.major, needs.pgvector && "pgvector"].filter(Boolean).join("-");
  const binDir = await installFromCondaForge(name, packages, options);
  const installed = binDir && (await inspect(binDir));
  if (installed && meets(installed, needs)) return installed;
  throw new Failure(
    "postgres_not_found",
    `Found no ${describe(needs)}: install it (${installHints(needs)}), put micromamba on the PATH to have it ` +
      "installed for you, or set COMPACTOR_POSTGRES_BIN to the folder that holds its initdb and postgres.",
  );
}

async function fromSetting(binDir: string, needs: Needs): Promise<PostgresPrograms> {
  const programs = await inspect(binDir);
  if (programs && meets(programs, needs)) return programs;
  const found = programs
    ? `PostgreSQL ${programs.major}${needs.pgvector && !programs.hasPgvector ? " without pgvector" : ""}`
    : "no working initdb and postgres";
  throw new Failure(
    "postgres_not_found",
    `COMPACTOR_POSTGRES_BIN is ${binDir}, which holds ${found}: unset it, or point it at ${describe(needs)}.`,
  );
}

function usualFolders(): string[] {
  return [
    ...entriesOf("/usr/lib/postgresql"),
    ...entriesOf("/usr", "pgsql-"),
    ...entriesOf("/opt/homebrew/opt", "postgresql"),
    ...entriesOf("/usr/local/opt", "postgresql"),
    ...entriesOf("/Applications/Postgres.app/Contents/Versions"),
    "/usr/local/pgsql",
  ].map((prefix) => join(prefix, "bin"));
}

async function inspect(folder: string): Promise<PostgresPrograms | undefined> {
  const server = join(folder, "postgres");
  const version = (await outputOf({ argv: [server, "--version"], env: {} }))?.match(/\(PostgreSQL\) (\d+)/);
  if (!version) return undefined;
  const binDir = dirname(realpathSync(server));
  if (!isExecutable(join(binDir, "initdb"))) return undefined;
  const major = Number(version[1]);
  // Debian's server package may come without pg_config.
  const shareDir =
    (await outputOf({ argv: [join(binDir, "pg_config"), "--sharedir"], env: {} })) ?? `/usr/share/postgresql/${major}`;
  return { binDir, major, hasPgvector: existsSync(join(shareDir, "extension", "vector.control")) };
}

function meets({ major, hasPgvector }: PostgresPrograms, needs: Needs): boolean {
  return (needs.major ? major === needs.major : major >= OLDEST_MAJOR) && (hasPgvector || !needs.pgvector);
}

function describe({ major, pgvector }: Needs): string {
  const extension = pgvector ? " with pgvector" : "";
  return major
    ? `PostgreSQL ${major}${extension}, the version that made this data folder`
    : `PostgreSQL ${OLDEST_MAJOR} or newer${extension}`;
}

function installHints({ major, pgvector }: Needs): string {
  const apt = `apt install postgresql${major ? `-${major}` : ""}`;
  const brew = `brew install postgresql@${major ?? 17}`;
  return `\`${apt}\` or \`${brew}\`${pgvector ? ", then pgvector" : ""}`;
}
