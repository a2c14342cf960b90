import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const run = promisify(execFile);
const SCRIPT = fileURLToPath(new URL("numpy-scan.py", import.meta.url));

export interface NumpyRequest {
  vectors: Iterable<Float32Array>;
  dimensions: number;
  threshold: number;
  threads: number;
}

export interface NumpyScan {
  /** The scan alone, with the vectors already in memory. */
  seconds: number;
  /** NumPy's version and the BLAS kernel that it ran. */
  library: string;
  /** Row numbers, two a pair, the lower first. */
  pairs: Uint32Array;
}

async function installPython(): Promise<string> {
  const prefix = join(homedir(), ".cache", "compactor", "bench-numpy");
  const complete = join(prefix, ".complete");
  if (!existsSync(complete)) {
    await rm(prefix, { recursive: true, force: true });
    const packages = ["python", "numpy", "threadpoolctl"];
    await run("micromamba", [
      "create",
      "-qy",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ]).catch((cause) => {
      throw new Error("The benchmark installs NumPy with micromamba, which is missing or failed.", { cause });
    });
    await writeFile(complete, "");
  }
  return join(prefix, "bin", "python");
}

function* bytesOf(vectors: Iterable<Float32Array>): Generator<Uint8Array> {
  for (const row of vectors) yield new Uint8Array(row.buffer, row.byteOffset, row.byteLength);
}

/** The baseline: all pairs above the threshold by NumPy's blocked matrix product. */
export async function scanWithNumpy({ vectors, dimensions, threshold, threads }: NumpyRequest): Promise<NumpyScan> {
  const python = await installPython();
  const folder = await mkdtemp(join(tmpdir(), "compactor-numpy-"));
  try {
    const [source, target] = [join(folder, "vectors"), join(folder, "pairs")];
    await writeFile(source, bytesOf(vectors));
    const argv = [SCRIPT, source, dimensions, threshold, threads, target].map(String);
    // An empty environment, so that no OPENBLAS_* setting holds NumPy to a slower kernel.
    const { stdout } = await run(python, argv, { env: {} });
    return { ...JSON.parse(stdout), pairs: new Uint32Array(new Uint8Array(await readFile(target)).buffer) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
