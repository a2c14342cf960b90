/** Opens, for the conformance suite, a table whose columns have the fields' own names. */
export function usedBySql(service, table, isLive, rowOf = (edge) => edge) {
  const { sql } = service;
  const live = (project) => sql`project = ${project} and ${sql.unsafe(isLive)}`;
  return {
    service,
    insert(project, edges) {
      const rows = JSON.stringify(edges.map((edge) => ({ ...rowOf(edge), project })));
      return sql`insert into ${sql(table)} select * from json_populate_recordset(null::${sql(table)}, ${rows}::text::json)`;
    },
    edit: async (project, id, fields) =>
      (await sql`update ${sql(table)} set ${sql(fields)} where ${live(project)} and id = ${id}`).count > 0,
    erase: (project, id) => sql`delete from ${sql(table)} where project = ${project} and id = ${id}`,
    liveFacts: async (project) =>
      Object.fromEntries(await sql`select id, fact from ${sql(table)} where ${live(project)}`.values()),
    dump: async (project) => [
      ...(await sql`select t::text from ${sql(table)} t where project = ${project} order by id`),
    ],
  };
}
