const hex = (text: string) => Buffer.from(text).toString("hex");
const asUuid = (text: string) =>
  hex(text)
    .padStart(32, "0")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
const same = (text: string) => text;

/**
 * Tables as memory services have them. `load` fills one from `given`, which has the fields of an edge and `example`;
 * `idOf` and `sourceOf` spell an id, in the same order, and an item of provenance in the table's types.
 */
export const shapes = [
  {
    name: "uuid keys, pgvector, whole seconds and a foreign key on merged_into",
    needsPgvector: true,
    project: asUuid("tenant"),
    idOf: asUuid,
    sourceOf: asUuid,
    stored: "memory_edges",
    create: `create schema extensions; create extension vector schema extensions;
      create table memory_edges (
        edge_id uuid primary key, tenant uuid not null, scope integer not null, src text not null, dst text not null,
        label varchar(64) not null, body text, vec extensions.vector, valid_at timestamptz, invalid_at timestamptz,
        inserted_at timestamptz not null, episodes uuid[], props jsonb, removed_at timestamptz(0),
        replaced_by uuid references memory_edges, weight double precision default random())`,
    load: `insert into memory_edges
      select id::uuid, project::uuid, example, source, target, relation, fact, embedding::extensions.vector, t_valid,
        t_invalid, created_at, nullif(provenance, '{}')::uuid[], '{"price": 1.10}' from given`,
    description: {
      table: "public.memory_edges",
      columns: {
        ...{ id: "edge_id", project: "tenant", source: "src", target: "dst", relation: "label", fact: "body" },
        ...{ embedding: "vec", t_valid: "valid_at", t_invalid: "invalid_at", created_at: "inserted_at" },
        ...{ provenance: "episodes", attributes: "props", deleted_at: "removed_at", merged_into: "replaced_by" },
      },
      match_also: ["scope"],
    },
  },
  {
    name: "identity ids, zoneless times, awkward names, generated columns and no soft delete",
    project: "7",
    idOf: (id: string) => String(2n ** 53n + BigInt(`0x${hex(id)}`)),
    sourceOf: same,
    stored: `"Agent Memory"."Order"`,
    create: `create schema "Agent Memory"; create type mood as enum ('sure', 'unsure');
      create table "Agent Memory"."Order" (
        "ID" bigint generated always as identity primary key, "user" integer, "group" integer, "From" text, "to" text,
        "select" text, "say ""when""" text, e double precision[], "Start" timestamp, "end" timestamp,
        "createdAt" timestamp, "table" varchar(20)[],
        words tsvector generated always as (to_tsvector('simple', "say ""when""")) stored,
        span tsrange generated always as (tsrange("Start", "end")) stored,
        raw json default '{"b": 1,  "a": 1e2, "b": 2}', nothing jsonb default 'null', bytes bytea default '\\x00ff',
        mood mood default 'unsure', price numeric default 1.10, tiny float8 default 0.1::float8 + 0.2,
        padded char(5) default 'ab', bits bit(3) default '101', took interval default '-1 mon 2 days 00:00:00.000001',
        grid integer[] default '[0:1][1:2]={{1,2},{3,NULL}}', blank text default '')`,
    load: `insert into "Agent Memory"."Order" overriding system value
      select id::bigint, project::integer, example, source, target, relation, fact, embedding, t_valid, t_invalid,
        created_at, provenance from given`,
    description: {
      table: "Agent Memory.Order",
      columns: {
        ...{ id: "ID", project: "user", source: "From", target: "to", relation: "select", fact: 'say "when"' },
        ...{ embedding: "e", t_valid: "Start", t_invalid: "end", created_at: "createdAt", provenance: "table" },
        deleted_at: null,
      },
      match_also: ["group"],
    },
  },
  {
    name: "a view of a view of a partitioned table, with nodes in another table and no project",
    project: "default",
    idOf: same,
    sourceOf: same,
    stored: "links",
    create: `create table nodes (id serial primary key, name text unique);
      create table links (
        key char(8) primary key, scope integer, head integer references nodes, tail integer references nodes, kind text,
        sentence text, vec real[], since timestamptz, until timestamptz, seen timestamptz, sources text[],
        gone timestamptz, number bigint generated always as identity, letters integer generated always as (length(sentence)) stored
      ) partition by hash (key);
      create table links_0 partition of links for values with (modulus 2, remainder 0);
      create table links_1 partition of links for values with (modulus 2, remainder 1);
      create view named_links as select (select name from nodes where id = head) as source,
        (select name from nodes where id = tail) as "} target {", links.* from links;
      create view facts as select key as id, "} target {" as target, n.* from named_links n where scope is not null`,
    load: `insert into nodes (name) select source from given union select target from given on conflict do nothing;
      insert into links
      select id, example, (select id from nodes where name = source), (select id from nodes where name = target), relation,
        fact, embedding, t_valid, t_invalid, created_at, provenance from given`,
    description: {
      table: "facts",
      columns: {
        ...{ id: "id", source: "source", target: "target", relation: "kind", fact: "sentence", embedding: "vec" },
        ...{ t_valid: "since", t_invalid: "until", created_at: "seen", provenance: "sources", deleted_at: "gone" },
      },
      bookkeeping: ["head", "tail", "number", "letters", "} target {"],
      match_also: ["scope"],
    },
  },
];

export async function loadInto(sql, shape, edges) {
  await sql.begin(async (tx) => {
    await tx`create temporary table given (like compactor.edges, example integer) on commit drop`;
    await tx`insert into given select * from json_populate_recordset(null::given, ${JSON.stringify(edges)}::text::json)`;
    await tx.unsafe(`truncate ${shape.stored}; ${shape.load}`);
  });
}
