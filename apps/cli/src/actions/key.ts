import { readFile } from "node:fs/promises";
import { generateKey, type KeyEntry } from "@compactor/api";
import { Failure } from "@compactor/runtime";
import { reasonOf } from "../files/input.ts";
import { writeWhole } from "../files/output.ts";
import { print, printJson } from "../terminal/text.ts";

interface KeyFlags {
  access: "read" | "write";
  project?: string[];
  file?: string;
  json?: boolean;
}

async function readEntries(file: string): Promise<{ name?: string }[]> {
  try {
    const entries: unknown = JSON.parse(new TextDecoder().decode(await readFile(file)));
    if (Array.isArray(entries)) return entries;
    throw new Error("it is not a JSON list");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw new Failure("unreadable_file", `Cannot add a key to ${file}: ${reasonOf(error)}.`);
  }
}

export async function makeKey(name: string, { access, project, file, json }: KeyFlags): Promise<void> {
  if (name === "" || project?.includes("")) throw new Failure("invalid_input", "A name must not be empty.");
  const { key, sha256 } = generateKey();
  const entry: KeyEntry = { name, sha256, access, projects: project ?? "all" };
  if (file !== undefined) {
    const entries = await readEntries(file);
    if (entries.some((other) => other?.name === name)) {
      throw new Failure("invalid_input", `${file} already has a key of that name. Choose another, or remove it first.`);
    }
    await writeWhole(file, [`${JSON.stringify([...entries, entry], null, 2)}\n`]);
  }
  if (json) return printJson({ key, entry });
  print("The key, shown only this once:", `  ${key}`, "");
  if (file === undefined) print("Add this entry to the list in API_KEYS_FILE, and restart the API:");
  else print(`Its entry is now in ${file}. Start the API with that file as API_KEYS_FILE.`);
  print(`  ${JSON.stringify(entry)}`);
}
