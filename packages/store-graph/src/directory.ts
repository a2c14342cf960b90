// Which graph holds which project. In FalkorDB, Graphiti gives each group a graph of the same name, but any graph can hold
// any group.
import pLimit from "p-limit";
import type { Driver, Graph } from "./drivers/driver.ts";
import { isFault } from "./drivers/faults.ts";
import { type Group, groupIn, hasAny, projectsIn } from "./group.ts";

/** The graph in which Graphiti keeps its default group. */
const DEFAULT_GRAPH = "default_db";
/** A server with more graphs takes longer to ask, so its answers are kept for longer: five minutes for 10,000. */
const REMEMBER_MS_PER_GRAPH = 30;
const GRAPHS_AT_ONCE = 4;

interface Survey {
  names: Set<string>;
  /** The graphs that may hold a group of another name than their own, in the order in which to try them. */
  shared: string[];
}

export class Directory {
  /** The graphs as they were last listed. */
  private names = new Set<string>();
  private readonly isShared = new Map<string, boolean>();
  private forgetAt = 0;

  constructor(private readonly driver: Driver) {}

  /** Finds the first graph with an entity of the project, and tries the project's own first. Entities outlast every run. */
  async locate(project: string): Promise<Group> {
    const ownGraph = async (): Promise<Group | undefined> =>
      this.names.has(project) ? this.findIn([project], project) : undefined;
    const known = await ownGraph();
    if (known) return known;
    const names = await this.driver.graphNames();
    this.names = new Set(names);
    return (await ownGraph()) ?? this.locateBy(await this.survey(names), project);
  }

  /** Yields the projects that have edges, in order, from the first name after `after`. */
  async *projects(among: readonly string[] | "all", after = ""): AsyncIterable<string> {
    const survey = await this.survey(await this.driver.graphNames());
    const candidates = new Set(among === "all" ? survey.names : among);
    for (const name of among === "all" ? survey.shared : []) {
      for (const project of await projectsIn(this.driver.graph(name))) candidates.add(project);
    }
    for (const project of [...candidates].filter((name) => name > after).sort()) {
      if (await hasAny(await this.locateBy(survey, project))) yield project;
    }
  }

  private async locateBy({ names, shared }: Survey, project: string): Promise<Group> {
    if (names.size === 1) return groupIn(this.driver.graph(String(shared[0])), project);
    const group = await this.findIn(names.has(project) ? [project, ...shared] : shared, project);
    return group ?? groupIn(noGraph(this.driver), project);
  }

  private async findIn(graphs: string[], project: string): Promise<Group | undefined> {
    for (const name of graphs) {
      const group = groupIn(this.driver.graph(name), project);
      if (await hasAny(group, "(e:Entity)").catch(falseIfMissing)) return group;
    }
    return undefined;
  }

  /** Only a graph that is new, or was last asked long ago, is asked what it holds. */
  private async survey(names: string[]): Promise<Survey> {
    if (names.length === 1) return { names: new Set(names), shared: names };
    const isDue = Date.now() > this.forgetAt;
    const limit = pLimit(GRAPHS_AT_ONCE);
    const ask = async (name: string): Promise<void> => {
      this.isShared.set(name, await holdsOtherGroups(this.driver.graph(name)).catch(falseIfMissing));
    };
    await Promise.all(names.filter((name) => isDue || !this.isShared.has(name)).map((name) => limit(ask, name)));
    if (isDue) this.forgetAt = Date.now() + names.length * REMEMBER_MS_PER_GRAPH;
    const shared = names.filter((name) => name !== DEFAULT_GRAPH && this.isShared.get(name));
    return { names: new Set(names), shared: names.includes(DEFAULT_GRAPH) ? [DEFAULT_GRAPH, ...shared] : shared };
  }
}

async function holdsOtherGroups(graph: Graph): Promise<boolean> {
  const query = "MATCH (n:Entity) WITH n.group_id AS name WHERE name <> $own WITH name LIMIT 1";
  return (await graph.read(query, "1", { own: graph.name })).length > 0;
}

/** A graph may be deleted at any moment. */
const falseIfMissing = (error: unknown): false | Promise<never> =>
  isFault(error, "missing") ? false : Promise.reject(error);

/** Stands in for the graph of a project that none holds. */
function noGraph(driver: Driver): Graph {
  const nothing = async (): Promise<never[]> => [];
  async function* noPages(): AsyncIterable<never[]> {}
  return {
    name: "",
    dialect: driver.graph("").dialect,
    read: nothing,
    write: () => Promise.reject(new Error("No graph holds the project.")),
    scanEdges: noPages,
    scanNodes: noPages,
    refine: async () => {},
    indexes: nothing,
  };
}
