import type { Graph } from "./drivers/driver.ts";
import { type Relationship, readRelationships, repeatsIn } from "./read.ts";

/** Where a project's edges are. */
export interface Group {
  project: string;
  graph: Graph;
  /** The values of `group_id` that mean it. */
  groups: string[];
}

const DEFAULT_PROJECT = "_";
/** Graphiti's default group: in Neo4j, in FalkorDB, and in FalkorDB under its older versions. */
const DEFAULT_GROUPS = ["", "_", "\\_"];

export const projectOf = (group: string): string => (DEFAULT_GROUPS.includes(group) ? DEFAULT_PROJECT : group);

export const groupIn = (graph: Graph, project: string): Group => ({
  project,
  graph,
  groups: project === DEFAULT_PROJECT ? DEFAULT_GROUPS : DEFAULT_GROUPS.includes(project) ? [] : [project],
});

export async function hasAny({ graph, groups }: Group, pattern = "()-[e:RELATES_TO]->()"): Promise<boolean> {
  const found = await graph.read(`MATCH ${pattern} WHERE e.group_id IN $groups WITH e LIMIT 1`, "1", { groups });
  return found.length > 0;
}

/** The projects that have entities in a graph. */
export async function projectsIn(graph: Graph): Promise<string[]> {
  const query = "MATCH (n:Entity) WHERE n.group_id IS NOT NULL WITH DISTINCT n.group_id AS name";
  const groups = (await graph.read<[unknown]>(query, "name")).flat();
  return [...new Set(groups.filter((group) => typeof group === "string").map(projectOf))];
}

/** The group's edges of these uuids. An edge whose uuid repeats, in any group, is left out, since nothing can name it alone. */
export async function readOwn(
  { graph, groups }: Group,
  uuids: Iterable<string>,
): Promise<{ edges: Relationship[]; repeated: Set<string> }> {
  const found = await readRelationships(graph, uuids);
  const repeated = repeatsIn(found.map(({ uuid }) => uuid));
  const isOwn = ({ uuid, properties }: Relationship): boolean =>
    groups.includes(properties.group_id as string) && !repeated.has(uuid);
  return { edges: found.filter(isOwn), repeated };
}
