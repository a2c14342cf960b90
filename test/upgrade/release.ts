import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const run = promisify(execFile);

/** An installation is a folder with its own `dist`. This is the repository's. */
export const today = fileURLToPath(new URL("../..", import.meta.url));

/** A release's installation is named after its commit. */
export const firstRelease = join(today, ".cache", "756128a5bf6c3cdf3bad94f355a0ee1b6abf6d4c");
export const lastRelease = join(today, ".cache", "bad159a529d8f33020008d00018cd894a78c3f47");

export const releases = [
  { name: "the first release", release: firstRelease },
  { name: "the last release", release: lastRelease },
];

export const commandOf = (installation: string): string => join(installation, "dist", "compactor.js");

/** Builds a release once, from its own sources and lockfile: today's dependencies may have moved on. */
export async function buildRelease(release: string): Promise<void> {
  const archive = join(release, "sources.tar");
  const stamp = join(release, "built");
  if (existsSync(stamp)) return;
  await rm(release, { recursive: true, force: true });
  await mkdir(release, { recursive: true });
  await run("git", ["archive", "--output", archive, basename(release)], { cwd: today }).catch((cause) => {
    throw new Error(`The release is not in this clone's history. Run "git fetch --unshallow".`, { cause });
  });
  // `npm run` exports its own settings, the project's folder among them.
  const options = { cwd: release, env: { ...process.env, npm_config_local_prefix: release } };
  await run("tar", ["-xf", archive], options);
  await run("npm", ["ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"], options);
  // The client runs from its source, as its declarations take a third of the build.
  await run("npm", ["run", "build", "--", "command", "workflows", "similarity", "dashboard"], options);
  await writeFile(stamp, "");
}

export default async function buildReleases(): Promise<void> {
  await Promise.all(releases.map(({ release }) => buildRelease(release)));
}
