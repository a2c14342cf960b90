import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { packageFile } from "@compactor/runtime";
import ts from "typescript";
import { expect, test } from "vitest";

/** What each workspace may import. */
const allowed = {
  "apps/cli": [
    "api",
    "worker",
    "client",
    "contract",
    "formats",
    "judge",
    "ledger",
    "local-stack",
    "runs",
    "runtime",
    "store",
    "store-graph",
    "store-postgres",
  ],
  "apps/api": ["contract", "formats", "ledger", "rules", "runs", "runtime", "store"],
  "apps/worker": ["contract", "judge", "ledger", "rules", "runs", "runtime", "similarity", "store"],
  "apps/dashboard": ["client"],
  "packages/runs": ["contract", "ledger", "runtime"],
  "packages/store-postgres": ["contract", "ledger", "rules", "runtime", "store"],
  "packages/store-graph": ["contract", "ledger", "rules", "runtime", "store"],
  "packages/store": ["contract", "ledger", "rules", "runtime"],
  "packages/ledger": ["contract", "rules", "runtime"],
  "packages/judge": ["contract", "formats", "runtime"],
  "packages/formats": ["contract", "rules", "runtime"],
  "packages/rules": ["contract"],
  "packages/local-stack": ["runtime"],
  "packages/similarity": ["runtime"],
  "packages/client": [],
  "packages/contract": [],
  "packages/runtime": ["contract"],
};

const workspaces = ["apps", "packages"].flatMap((kind) =>
  readdirSync(packageFile(kind)).map((name) => `${kind}/${name}`),
);
const sources = workspaces.flatMap((workspace) =>
  readdirSync(packageFile(workspace, "src"), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => {
      const path = join(workspace, "src", name);
      const text = readFileSync(packageFile(path), "utf8");
      return { workspace, path, text, imports: ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName) };
    }),
);
const importsWhere = (isWrong) =>
  sources.flatMap((file) => file.imports.filter((name) => isWrong(name, file)).map((name) => `${file.path}: ${name}`));

test("imports go one way", () => {
  expect(workspaces.toSorted()).toEqual(Object.keys(allowed).sort());
  const isUpstream = (name, { workspace }) =>
    name.startsWith("@compactor/") && !allowed[workspace].includes(name.split("/")[1]);
  const leavesWorkspace = (name, { workspace, path }) =>
    /^\..*\.tsx?$/.test(name) && relative(workspace, join(dirname(path), name)).startsWith("..");
  expect([...importsWhere(isUpstream), ...importsWhere(leavesWorkspace)]).toEqual([]);
});

test("inside the worker, a folder imports only from those below it", () => {
  const layers = ["workflows", "activities", "operations", "sweep", "run", "stages"];
  const layerOf = (path) => layers.indexOf(path.split("/")[3]);
  const goesUp = (name, { workspace, path }) =>
    workspace === "apps/worker" &&
    layers.slice(0, Math.max(layerOf(path), 0)).includes(join(dirname(path), name).split("/")[3]);
  expect(importsWhere(goesUp)).toEqual([]);
});

/** The circles of a graph, each as `a → b → a`. */
function circlesIn(graph: Map<string, string[]>) {
  const [circles, seen] = [[] as string[], new Set<string>()];
  const visit = (node: string, trail: string[]) => {
    if (trail.includes(node)) circles.push([...trail.slice(trail.indexOf(node)), node].join(" → "));
    if (seen.has(node)) return;
    seen.add(node);
    for (const next of new Set(graph.get(node))) visit(next, [...trail, node]);
  };
  for (const node of graph.keys()) visit(node, []);
  return circles;
}

test("no imports go in a circle, not even those of types", () => {
  const files = sources.map(({ path, imports }) => [
    path,
    imports.filter((name) => name.startsWith(".")).map((name) => join(dirname(path), name)),
  ]);
  const packages = Object.entries(allowed).map(([workspace, names]) => [basename(workspace), names]);
  expect(circlesIn(new Map([...files, ...packages]))).toEqual([]);
});

const manifestOf = (folder) => JSON.parse(readFileSync(packageFile(folder, "package.json"), "utf8"));
const without = (names, others) => names.filter((name) => !others.includes(name));
/** The dashboard's libraries are bundled, so that nobody needs them installed. */
const listOf = (workspace) => (workspace === "apps/dashboard" ? "devDependencies" : "dependencies");

function packagesImportedBy(workspace) {
  const imports = sources.filter((file) => file.workspace === workspace).flatMap((file) => file.imports);
  const bare = imports.filter((name) => !/^(\.|node:)/.test(name));
  return [...new Set(bare.map((name) => name.split("/", name.startsWith("@") ? 2 : 1).join("/")))];
}

test("each workspace declares what it imports", () => {
  const mends = workspaces.flatMap((workspace) => {
    const [imported, declared] = [packagesImportedBy(workspace), manifestOf(workspace)[listOf(workspace)] ?? {}];
    const place = `"${listOf(workspace)}" of ${workspace}/package.json`;
    return [
      ...imported.filter((name) => declared[name] !== "*").map((name) => `Put "${name}": "*" in ${place}.`),
      ...without(Object.keys(declared), imported).map((name) => `Take "${name}" out of ${place}.`),
    ];
  });
  expect(mends, "Mend these, then run `npm install`").toEqual([]);
});

/** Fastify imports this one. The root names an older version, which Fastify then shares, since later ones want Node 22. */
const HELD_BACK = ["light-my-request"];

// The workspaces are inlined in the package, so only the root's list reaches a user.
test("the root gives the version of each library, and installs no other", () => {
  const root = manifestOf(".");
  const isLibrary = (name) => !name.startsWith("@compactor/");
  const missing = workspaces.flatMap((workspace) => {
    const known = { ...root.dependencies, ...root[listOf(workspace)] };
    const names = without(packagesImportedBy(workspace).filter(isLibrary), Object.keys(known));
    return names.map((name) => `Put "${name}", with a version, in "${listOf(workspace)}" of package.json.`);
  });
  const unused = without(Object.keys(root.dependencies), [...workspaces.flatMap(packagesImportedBy), ...HELD_BACK]);
  expect([...missing, ...unused.map((name) => `Take "${name}" out of "dependencies" of package.json.`)]).toEqual([]);
});

test("only the ledger and the stores speak to a database", () => {
  const isDriver = (name) =>
    /^(postgres|drizzle-orm|neo4j-driver|@redis\/client|@compactor\/ledger\/sql)(\/|$)/.test(name);
  const mayDo = ({ workspace }) => /^packages\/(ledger|store-.+)$/.test(workspace);
  expect(importsWhere((name, file) => isDriver(name) && !mayDo(file))).toEqual([]);
});

test("the rules and the contract do no I/O", () => {
  const isPure = ({ workspace }) => ["packages/rules", "packages/contract"].includes(workspace);
  expect(
    importsWhere((name, file) => isPure(file) && !/^(\.|@compactor\/contract$|typebox|node:crypto$)/.test(name)),
  ).toEqual([]);
});

test("only the entry point reads the environment", () => {
  expect(sources.filter(({ text }) => text.includes("process.env")).map(({ path }) => path)).toEqual([
    "apps/cli/src/index.ts",
  ]);
});
