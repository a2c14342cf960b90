import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./step.ts";

export async function buildDashboard(app: string, outDir: string): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [
      { in: join(app, "src/index.tsx"), out: "dashboard" },
      { in: join(app, "src/styles/index.css"), out: "dashboard" },
    ],
    outdir: outDir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    metafile: true,
    logLevel: "silent",
  });
  await cp(join(app, "public"), outDir, { recursive: true });
  await writeFile(join(outDir, "licenses.txt"), await licensesOf(Object.keys(metafile.inputs)));
}

/** The bundle holds copies of libraries, whose licences must travel with it. */
async function licensesOf(inputs: string[]): Promise<string> {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const texts = [...folders].sort().map(async (folder) => {
    const file = (await readdir(join(root, folder))).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} is bundled, but has no licence file.`);
    return `== ${folder.replace(/^.*node_modules\//, "")}\n\n${await readFile(join(root, folder, file), "utf8")}`;
  });
  return (await Promise.all(texts)).join("\n");
}
