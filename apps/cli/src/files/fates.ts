import type { Change, CompactorClient } from "@compactor/client";
import type { IncomingEdge } from "@compactor/contract";
import { type Changes, type EdgeRow, type Fate, readEdges } from "@compactor/formats";

/** What a run did to one project, by edge id: the edge went, or it may have changed and now holds this. */
export type Fates = Map<string, "drop" | Changes>;

/**
 * Gives each row its id, or else one that tells its place in the file. Two passes over a file agree on these ids, and
 * later rows sort later, which is what makes them newer when the file has no times.
 */
export function rowNamer(): (row: EdgeRow) => string {
  let line = 0;
  let onLine = 0;
  return (row) => {
    // A reader may give a row after those of later lines, and its id must still be its own.
    onLine = row.line > line ? 0 : onLine + 1;
    line = Math.max(line, row.line);
    const place = (value: number): string => String(value).padStart(8, "0");
    return row.edge.id ?? `line-${place(line)}${onLine > 0 ? `.${place(onLine)}` : ""}`;
  };
}

const isApplied = ({ state }: Change): boolean => state === "applied";

/** For each node that merged into another, the other's name. */
export const newNamesIn = (nodeChanges: Change[]): Map<string, string> =>
  new Map(nodeChanges.filter(isApplied).map(({ edge_id, survivor_id }) => [edge_id, String(survivor_id)]));

export async function readFates(
  client: CompactorClient,
  project: string,
  changes: Change[],
  newNames: Map<string, string>,
): Promise<Fates> {
  const applied = changes.filter(isApplied);
  const fates: Fates = new Map(applied.filter(({ stage }) => stage !== "end").map(({ edge_id }) => [edge_id, "drop"]));
  const changed = new Set(applied.map(({ stage, edge_id, survivor_id }) => (stage === "end" ? edge_id : survivor_id)));
  changed.delete(null);
  const survivingNodes = new Set(newNames.values());
  if (changed.size + survivingNodes.size === 0) return fates;
  for await (const rows of readEdges(await client.exportEdges(project, "ndjson"))) {
    for (const row of rows) {
      if (!("edge" in row)) throw new Error(`An exported edge cannot be read: ${row.problem}`);
      const { id = "", source, target, provenance, t_valid, t_invalid, created_at, embedding } = row.edge;
      if (changed.has(id)) fates.set(id, { source, target, provenance, t_valid, t_invalid, created_at, embedding });
      else if (survivingNodes.has(source) || survivingNodes.has(target)) fates.set(id, { source, target });
    }
  }
  return fates;
}

/** A row changes only in the fields that it inherited, in an end that it was given, and in the nodes that merged. */
export function fateOf(edge: IncomingEdge, fate: "drop" | Changes | undefined): Fate {
  if (typeof fate !== "object") return fate ?? "keep";
  const { source = edge.source, target = edge.target, provenance, t_valid, t_invalid, created_at, embedding } = fate;
  const own = new Set(edge.provenance);
  const changes: Changes = {
    ...(source !== edge.source && { source }),
    ...(target !== edge.target && { target }),
    ...(provenance?.some((item) => !own.has(item)) && { provenance }),
    ...(t_valid && t_valid !== edge.t_valid && { t_valid }),
    ...(t_invalid && t_invalid !== edge.t_invalid && { t_invalid }),
    ...(edge.created_at && created_at && created_at !== edge.created_at && { created_at }),
    ...(embedding?.length && !edge.embedding?.length && { embedding }),
  };
  return Object.keys(changes).length > 0 ? changes : "keep";
}
