import { readFileSync } from "node:fs";
import { packageFile } from "@compactor/runtime";
import { build } from "esbuild";
import { expect, test } from "vitest";

/** The libraries that are loaded with a file of `dist/`. */
async function librariesOf(file: string) {
  const loaded = new Set<string>();
  const follow = ({ path, kind }) => {
    const isOurs = kind === "entry-point" || path.startsWith(".");
    if (!isOurs && !path.startsWith("node:")) loaded.add(path);
    return isOurs && kind !== "dynamic-import" ? undefined : { external: true };
  };
  await build({
    entryPoints: [packageFile("dist", file)],
    bundle: true,
    format: "esm",
    write: false,
    plugins: [{ name: "follow", setup: (bundler) => bundler.onResolve({ filter: /./ }, follow) }],
  });
  return [...loaded];
}

test("--help loads no dependency but the parser of arguments", async () => {
  expect(await librariesOf("compactor.js")).toEqual(["commander"]);
});

test.each(["decisions", "export", "find", "forget", "import", "runs", "schedule", "status"])(
  "%s only calls the API, and loads none of the servers' libraries",
  async (action) => {
    const [chunk] = readFileSync(packageFile("dist", "compactor.js"), "utf8").match(`chunks/${action}-\\w+\\.js`);
    const libraries = await librariesOf(chunk);
    expect(libraries).toContain("openapi-fetch");
    expect(libraries.filter((name) => /temporalio|anthropic|fastify|pino|postgres/.test(name))).toEqual([]);
  },
);
