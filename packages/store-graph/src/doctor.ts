import { parseCompactionInput } from "@compactor/contract";
import { DatabaseError } from "@compactor/ledger";
import { daysBefore } from "@compactor/rules";
import { type Finding, finding } from "@compactor/store";
import { countEdges } from "./browse.ts";
import { Directory } from "./directory.ts";
import type { Driver, Graph } from "./drivers/driver.ts";
import { openDriver } from "./drivers/open.ts";
import { groupIn, projectsIn } from "./group.ts";
import type { GraphAddress } from "./url.ts";

const { passed, warning, error } = finding;

/** Without one of these, each change of a batch would read the whole graph. */
const INDEXES = [
  "RELATES_TO.uuid",
  "RELATES_TO.group_id",
  "Entity.uuid",
  "Episodic.uuid",
  "MENTIONS.uuid",
  "HAS_MEMBER.uuid",
];
const NAMED = 10;
const STALE_DAYS = Number(parseCompactionInput({ project: "_" }).stale_after_days);

interface Size {
  project: string;
  live: number;
  stale: number;
}

/** Changes nothing. */
export async function examineGraph(address: GraphAddress): Promise<Finding[]> {
  const driver = await openDriver(address);
  const findings: Finding[] = [];
  try {
    findings.push(...(await checkServer(driver, address)));
    findings.push(...(await checkContent(driver)));
  } catch (cause) {
    if (!(cause instanceof DatabaseError)) throw cause;
    const fix = "check that the server runs, and the host, user, password and path in GRAPH_URL";
    findings.push(error("graph", { what: cause.message.replace(/\.$/, ""), fix }));
  } finally {
    await driver.close();
  }
  return findings;
}

async function checkServer(driver: Driver, { product, origin }: GraphAddress): Promise<Finding[]> {
  await driver.graphNames();
  const { version, mayWrite, losesWritesIfKilled } = await driver.inspect();
  const findings = [passed("graph", `${product} ${version} answers at ${origin}`)];
  if (mayWrite) findings.push(passed("privileges", "the user in GRAPH_URL may write"));
  if (mayWrite === false) {
    const fix = "point GRAPH_URL at the primary server, with a user who may write";
    findings.push(error("privileges", { what: "only dry runs can work: the graph is read-only", fix }));
  }
  if (losesWritesIfKilled) {
    const what = "if it is killed, FalkorDB loses its last writes, and so the edges that an undo has just restored";
    findings.push(warning("durability", { what, fix: "set `appendonly yes` and `appendfsync always`" }));
  }
  return findings;
}

async function checkContent(driver: Driver): Promise<Finding[]> {
  const names = await driver.graphNames();
  const directory = new Directory(driver);
  const staleBefore = daysBefore(new Date().toISOString(), STALE_DAYS);
  const sizes: Size[] = [];
  const hidden: string[] = [];
  const unindexed: string[] = [];
  for (const graph of names.map((name) => driver.graph(name))) {
    const projects = await projectsIn(graph);
    if (projects.length > 0) unindexed.push(...(await missingIndexes(graph)));
    for (const project of projects) {
      const size = { project, ...(await countEdges(groupIn(graph, project), staleBefore)) };
      if (size.live === 0) continue;
      if ((await directory.locate(project)).graph.name === graph.name) sizes.push(size);
      else hidden.push(`${project} in ${graph.name}`);
    }
  }
  if (sizes.length === 0) {
    return [warning("groups", { what: "there are no RELATES_TO edges", fix: "check the path in GRAPH_URL" })];
  }
  const build = "call Graphiti's build_indices_and_constraints()";
  const twice = {
    what: `groups that are also in another graph, and left out: ${some(hidden)}`,
    fix: "name the graph in GRAPH_URL",
  };
  return [
    unindexed.length > 0
      ? warning("indexes", { what: `runs will be slow without an index on ${some(unindexed)}`, fix: build })
      : passed("indexes", "Graphiti's indexes are there"),
    passed("groups", `edges by group: ${largest(sizes, "live")}`),
    ...(hidden.length > 0 ? [warning("groups", twice)] : []),
    checkHistory(sizes),
  ];
}

async function missingIndexes(graph: Graph): Promise<string[]> {
  const indexes = await graph.indexes();
  const missing = INDEXES.filter((index) => !indexes.includes(index));
  return missing.map((index) => (graph.name ? `${index} in ${graph.name}` : index));
}

function checkHistory(sizes: Size[]): Finding {
  const ended = sizes.reduce((total, { stale }) => total + stale, 0);
  const where = ended === 0 ? "" : ` (${largest(sizes, "stale")})`;
  return passed(
    "history",
    `facts that ended over ${STALE_DAYS} days ago, which a run keeps by default: ${ended}${where}`,
  );
}

function largest(sizes: Size[], count: "live" | "stale"): string {
  const ranked = sizes.filter((size) => size[count] > 0).sort((a, b) => b[count] - a[count]);
  return some(ranked.map((size) => `${size.project} ${size[count]}`));
}

const some = (items: string[]): string =>
  items.slice(0, NAMED).join(", ") + (items.length > NAMED ? `, and ${items.length - NAMED} more` : "");
