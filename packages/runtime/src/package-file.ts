import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

function findRoot(folder: string): string {
  if (existsSync(join(folder, "drizzle"))) return folder;
  if (dirname(folder) === folder) throw new Error("This installation is incomplete: its drizzle folder is missing.");
  return findRoot(dirname(folder));
}

/** The path of a file that ships in the package, whether this code runs from source or from the bundle. */
export function packageFile(...segments: string[]): string {
  return join(findRoot(dirname(fileURLToPath(import.meta.url))), ...segments);
}
