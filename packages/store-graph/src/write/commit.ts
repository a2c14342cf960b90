import type { Graph } from "../drivers/driver.ts";
import { type EdgeTransaction, edgeGuardsOf, edgeWritesOf } from "./edges.ts";
import { FENCE_NODE } from "./fence.ts";
import { type NodeTransaction, nodeGuardsOf, nodeWritesOf } from "./nodes.ts";
import type { Guard } from "./steps.ts";

/** Returns false, and changes nothing, if the fence was raised or something is not as expected. */
export async function commitIfUnchanged(
  graph: Graph,
  { project, fence }: { project: string; fence: string },
  transaction: EdgeTransaction | NodeTransaction,
): Promise<boolean> {
  const { dialect } = graph;
  const isOnNodes = "moves" in transaction;
  const checks = withRows(isOnNodes ? nodeGuardsOf(transaction, dialect) : edgeGuardsOf(transaction.expected, dialect));
  const changes = withRows(isOnNodes ? nodeWritesOf(transaction, dialect) : edgeWritesOf(transaction, dialect));
  const whole = ["fences > 0", ...changes.map(([name, { rows }]) => `${name} = ${rows.length}`)];

  // The batch is one statement, so that a frozen client holds no lock. FalkorDB keeps the writes before a clause that finds
  // nothing, so every guard comes first, and every part gives exactly one row.
  const statement = [
    ...(dialect.locks ? locksOf(checks) : []),
    `CALL { MATCH ${FENCE_NODE} WHERE c.fence = $fence RETURN count(c) > 0 AS held }`,
    ...checks.map(
      ([name, { pattern, same, found = 1 }]) => `CALL { UNWIND $${name} AS x OPTIONAL MATCH ${pattern}
        WITH x.uuid AS uuid, count(e) AS found, count(CASE WHEN e IS NOT NULL AND ${same} THEN 1 END) AS same
        WHERE found <> ${found} OR same <> found RETURN count(uuid) = 0 AS ${name} }`,
    ),
    `WITH ${["held", ...checks.map(([name]) => name)].join(" AND ")} AS ok`,
    ...changes.map(
      ([name, { clauses }]) =>
        `CALL { WITH ok UNWIND CASE WHEN ok THEN $${name} ELSE [] END AS x ${clauses} RETURN count(*) AS ${name} }`,
    ),
    `CALL { WITH ok MATCH ${FENCE_NODE} WHERE ok SET c.committed = $fence, c.fence = '' RETURN count(*) AS fences }`,
    // Should a write have missed a row, a division by zero takes them all back.
    `RETURN ok, 1 / CASE WHEN NOT ok OR (${whole.join(" AND ")}) THEN 1 ELSE 0 END AS whole`,
  ];
  const rows = Object.fromEntries([...checks, ...changes].map(([name, step]) => [name, step.rows]));
  const [ok] = await graph.write<[boolean]>(statement.join("\n"), { project, fence, ...rows });
  return ok;
}

const withRows = <Step extends { rows: object[] }>(steps: Record<string, Step>): [string, Step][] =>
  Object.entries(steps).filter(([, { rows }]) => rows.length > 0);

/**
 * In Neo4j a read takes no lock, but setting a property to itself does. Entities are locked first: Graphiti saves an
 * episode's entities before its edges, so it waits at those, and not at an edge that is then gone, which would fail it.
 */
function locksOf(guards: [string, Guard][]): string[] {
  return [
    `CALL { MATCH ${FENCE_NODE} SET c.project = c.project RETURN count(*) AS locked }`,
    ...guards.map(
      ([name, { pattern }]) =>
        `CALL { UNWIND $${name} AS x MATCH ${pattern} SET e.uuid = e.uuid RETURN count(*) AS locked_${name} }`,
    ),
  ];
}
