import type { Decision, DecisionInput, EdgeSummary, NodeSummary } from "@compactor/contract";
import { Census, FactSamples, type NodePair } from "@compactor/rules";
import { type EdgeStore, nodesOf } from "@compactor/store";
import { defaultPolicy } from "./default-policy.ts";
import { notFound } from "./http/problems.ts";

type Ids = Pick<DecisionInput, "keep_id" | "drop_id">;

/** Some pairs of nodes as they are now. A node is there while it has a live edge. */
export class CurrentNodes {
  private constructor(
    private readonly census: Census,
    private readonly facts: FactSamples,
  ) {}

  static async read(store: EdgeStore, project: string, pairs: Ids[]): Promise<CurrentNodes> {
    const ids = [...new Set(pairs.flatMap(({ keep_id, drop_id }) => [keep_id, drop_id]))];
    const census = new Census(defaultPolicy(store).fields);
    const facts = new FactSamples(ids);
    if (ids.length > 0 && typeof store.nodes === "object") {
      await store.nodes.readLinksOf(project, ids, (link) => {
        census.add(link);
        facts.add(link);
      });
    }
    return new CurrentNodes(census, facts);
  }

  static async consequencesOf(
    store: EdgeStore,
    project: string,
    decision: DecisionInput,
  ): Promise<Pick<Decision, "ends_at" | "warnings">> {
    nodesOf(store);
    const { census } = await CurrentNodes.read(store, project, [decision]);
    const ownerOf = (id: string): number | null => {
      const node = census.find(id);
      if (!node) throw notFound(`node ${JSON.stringify(id)} on a live edge of this project`);
      return node.owner;
    };
    const keep = ownerOf(decision.keep_id);
    const drop = ownerOf(decision.drop_id);
    const message = "No run will merge these while their edges have more than one owner.";
    const isBarred = decision.verdict === "same" && (keep === null || keep !== drop);
    return { ends_at: null, warnings: isBarred ? [{ code: "owners_differ", message }] : [] };
  }

  sidesOf({ keep_id, drop_id }: Ids): Record<"node" | "surviving_node", NodeSummary | null> {
    const keep = this.census.find(keep_id);
    const drop = this.census.find(drop_id);
    const shown = this.facts.show<NodePair<{ id: string; name: string }>>({
      keep: keep ?? { id: keep_id, name: "" },
      drop: drop ?? { id: drop_id, name: "" },
    });
    return { node: drop ? shown.drop : null, surviving_node: keep ? shown.keep : null };
  }
}

/** Shows a node as an edge, since clients may expect every review to have `keep` and `drop`. */
export function asEdge({ id, name, facts: [fact = ""] }: NodeSummary): EdgeSummary {
  return { id, source: name, relation: "", target: "", fact, t_valid: null, t_invalid: null, created_at: null };
}
