import { mkdir, rename } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "@compactor/runtime";
import {
  cachedBinFolders,
  entriesOf,
  findAll,
  homeOf,
  installFromCondaForge,
  installOnce,
  isExecutable,
  outputOf,
  type SearchOptions,
} from "./programs.ts";

export async function findTemporal(options: SearchOptions): Promise<string> {
  const { env } = options;
  if (env.COMPACTOR_TEMPORAL_BIN) return fromSetting(resolve(env.COMPACTOR_TEMPORAL_BIN));

  const usualFolders = [join(homeOf(env), ".temporalio", "bin"), "/opt/homebrew/bin", "/usr/local/bin"];
  for (const path of findAll("temporal", env, [...usualFolders, ...cachedBinFolders("temporal", env)])) {
    if (await isTemporal(path)) return path;
  }

  let condaFault = "";
  const binDir = await installFromCondaForge("temporal", ["temporalio-cli"], options).catch((error: Error) => {
    condaFault = ` ${error.message}`;
  });
  try {
    return join(binDir ?? (await downloadThroughSdk(options)), "temporal");
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      "temporal_not_found",
      "Found no Temporal CLI, and could not download it: install it (`brew install temporal`, or see " +
        "https://docs.temporal.io/cli), put micromamba on the PATH to have it installed for you, or set " +
        `COMPACTOR_TEMPORAL_BIN to the program.${condaFault}`,
    );
  }
}

/** The setting may name the program or, like COMPACTOR_POSTGRES_BIN, its folder. */
async function fromSetting(setting: string): Promise<string> {
  const path = [setting, join(setting, "temporal")].find(isExecutable);
  if (path && (await isTemporal(path))) return path;
  throw new Failure(
    "temporal_not_found",
    `COMPACTOR_TEMPORAL_BIN is ${setting}, which is not the Temporal CLI: unset it, or point it at the temporal program.`,
  );
}

async function isTemporal(path: string): Promise<boolean> {
  return /^temporal version/.test((await outputOf({ argv: [path, "--version"], env: {} })) ?? "");
}

/** The SDK downloads only as part of starting a server, and that server would not die with this process. */
function downloadThroughSdk({ env, onProgress }: SearchOptions): Promise<string> {
  onProgress?.("Downloading the Temporal CLI; this happens once.");
  return installOnce("temporal-download", env, async (prefix) => {
    const downloadDir = join(prefix, "bin");
    await mkdir(downloadDir, { recursive: true });
    const { TestWorkflowEnvironment } = await import("@temporalio/testing");
    const trial = await TestWorkflowEnvironment.createLocal({
      server: { executable: { type: "cached-download", downloadDir }, startupTimeout: "60s" },
    });
    await trial.teardown();
    const downloaded = entriesOf(downloadDir).find(isExecutable);
    if (!downloaded) throw new Error("The download left no program.");
    await rename(downloaded, join(downloadDir, "temporal"));
  });
}
