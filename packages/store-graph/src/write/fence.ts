// Each project has one `:Compactor` node in the graph. A batch commits only while that node holds its fence, and notes there
// that it did.
import { randomUUID } from "node:crypto";
import type { Graph } from "../drivers/driver.ts";

export const FENCE_NODE = "(c:Compactor {project: $project})";

/** Sets a new fence, after which no transaction under an earlier one can commit. */
export async function raiseFence(graph: Graph, project: string): Promise<string> {
  const fence = randomUUID();
  await graph.write(`MERGE ${FENCE_NODE} SET c.fence = $fence RETURN count(*)`, { project, fence });
  return fence;
}

/** Returns whether the transaction under this fence has committed; if not, it never will. Undefined if the node is gone. */
export async function closeFence(graph: Graph, project: string, fence: string): Promise<boolean | undefined> {
  const [nodes, committed] = await graph.write<[bigint, string[]]>(
    `MATCH ${FENCE_NODE} SET c.fence = '' WITH c RETURN count(c), collect(c.committed)`,
    { project },
  );
  return nodes > 0n ? committed.includes(fence) : undefined;
}
