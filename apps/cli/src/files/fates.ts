import type { Change, CompactorClient, Edge } from "@compactor/client";
import type { IncomingEdge } from "@compactor/contract";
import { type EdgeRow, type Fate, type Inheritance, readEdges } from "@compactor/formats";

type Survivor = Pick<Edge, "provenance" | "t_valid" | "embedding">;

/** What a run did to one project, by edge id. */
export type Fates = Map<string, "drop" | Survivor>;

/**
 * Gives each row its id, or else one that tells its place in the file. Two passes over a file agree on these ids, and
 * later rows sort later, which is what makes them newer when the file has no times.
 */
export function rowNamer(): (row: EdgeRow) => string {
  let line = 0;
  let onLine = 0;
  return (row) => {
    onLine = row.line === line ? onLine + 1 : 0;
    line = row.line;
    const place = (value: number): string => String(value).padStart(8, "0");
    return row.edge.id ?? `line-${place(line)}${onLine > 0 ? `.${place(onLine)}` : ""}`;
  };
}

export async function readFates(client: CompactorClient, project: string, changes: Change[]): Promise<Fates> {
  const applied = changes.filter(({ state }) => state === "applied");
  const fates: Fates = new Map(applied.map(({ edge_id }) => [edge_id, "drop"]));
  const survivors = new Set(applied.flatMap(({ survivor_id }) => survivor_id ?? []));
  if (survivors.size === 0) return fates;
  for await (const rows of readEdges(await client.exportEdges(project, "ndjson"))) {
    for (const row of rows) {
      if (!("edge" in row)) throw new Error(`An exported edge cannot be read: ${row.problem}`);
      const { id = "", provenance = [], t_valid = null, embedding = null } = row.edge;
      if (survivors.has(id)) fates.set(id, { provenance, t_valid, embedding });
    }
  }
  return fates;
}

/** A survivor's row changes only in the fields that it inherited. */
export function fateOf(edge: IncomingEdge, fate: "drop" | Survivor | undefined): Fate {
  if (typeof fate !== "object") return fate ?? "keep";
  const { provenance, t_valid, embedding } = fate;
  const own = new Set(edge.provenance);
  const inherited: Inheritance = {
    ...(provenance.some((item) => !own.has(item)) && { provenance }),
    ...(edge.t_valid && t_valid !== edge.t_valid && { t_valid }),
    ...(embedding?.length && !edge.embedding?.length && { embedding }),
  };
  return Object.keys(inherited).length > 0 ? inherited : "keep";
}
