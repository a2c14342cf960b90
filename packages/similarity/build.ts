import { mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import asc from "assemblyscript/asc";
import { build } from "esbuild";
import { KERNEL_FILE, THREAD_FILE } from "./src/built-files.ts";

const here = fileURLToPath(new URL(".", import.meta.url));

async function compileKernel(outFile: string): Promise<void> {
  const { error, stderr } = await asc.main([
    "assembly/kernel.ts",
    ...["--baseDir", here, "--outFile", outFile],
    ...["-O3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--noAssert"],
  ]);
  if (error) throw new Error(`The similarity kernel did not compile:\n${stderr.toString()}`, { cause: error });
}

/** Writes the kernel and the thread script. Each is renamed into place, so that builds may run at once. */
export async function buildSimilarity(outDir: string): Promise<void> {
  await mkdir(outDir, { recursive: true });
  const staging = await mkdtemp(join(resolve(outDir), ".similarity-"));
  try {
    await compileKernel(join(staging, KERNEL_FILE));
    await build({
      entryPoints: [join(here, "src/thread.ts")],
      outfile: join(staging, THREAD_FILE),
      bundle: true,
      platform: "node",
      format: "esm",
      target: "node20",
    });
    for (const file of await readdir(staging)) await rename(join(staging, file), join(outDir, file));
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
