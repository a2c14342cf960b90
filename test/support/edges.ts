const DAY_MS = 86_400_000;
const TIMES = ["t_valid", "t_invalid", "created_at", "deleted_at"];

export const daysFromNow = (days: number) => new Date(Date.now() + days * DAY_MS).toISOString();

/** Fills in one fact for all, recorded in list order. A time given as a number is days from now. */
export function withDefaults(edges) {
  const now = Date.now();
  return edges.map((given, place) => {
    const edge = {
      source: "ada",
      relation: "WORKS_AT",
      target: "acme",
      fact: "Ada works at Acme.",
      created_at: new Date(Date.UTC(2025, 0, 1, 0, 0, place)).toISOString(),
      provenance: [],
      attributes: {},
      ...given,
    };
    for (const time of TIMES) {
      if (typeof edge[time] === "number") edge[time] = new Date(now + edge[time] * DAY_MS).toISOString();
    }
    return edge;
  });
}

/** Writes to the built-in table in plain SQL, as another program would. */
export async function insertEdges(sql, project, edges) {
  const rows = JSON.stringify(withDefaults(edges).map((edge) => ({ ...edge, project })));
  await sql`insert into compactor.edges select * from json_populate_recordset(null::compactor.edges, ${rows}::text::json)`;
}

/** Every column of every row, by id. */
export async function dumpEdges(sql, project) {
  const rows = await sql`select id, (to_jsonb(e) - 'project')::text as edge from compactor.edges e
    where project = ${project} order by id`;
  return Object.fromEntries(rows.map(({ id, edge }) => [id, JSON.parse(edge.replaceAll('+00:00"', 'Z"'))]));
}

export const liveIds = (dump) => Object.keys(dump).filter((id) => dump[id].deleted_at === null);

/** Each soft-deleted edge, and its survivor. */
export const mergesIn = (dump) =>
  Object.fromEntries(Object.values(dump).flatMap((edge) => (edge.deleted_at ? [[edge.id, edge.merged_into]] : [])));
