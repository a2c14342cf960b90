import { readFile } from "node:fs/promises";
import { packageFile } from "@compactor/runtime/package-file";
import { KERNEL_FILE } from "./built-files.ts";

let kernel: WebAssembly.Module | undefined;

export async function loadKernel(): Promise<WebAssembly.Module> {
  kernel ??= await WebAssembly.compile(await readFile(packageFile("dist", KERNEL_FILE)));
  return kernel;
}
