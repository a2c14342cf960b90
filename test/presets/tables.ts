// Tables of the shape that each library makes. test/libraries has the libraries make them.
import { createHash } from "node:crypto";

/** Without a length, a column takes vectors of any. */
const vectorType = (length?: number) => (length ? `vector(${length})` : "vector");

export const mem0Tables = (length?: number, collection = "mem0") => `create extension if not exists vector;
  ${[collection, `${collection}_entities`]
    .map(
      (name) => `create table ${name} (id uuid primary key, vector ${vectorType(length)}, payload jsonb);
        create index on ${name} using gin (to_tsvector('simple', payload ->> 'text_lemmatized'));`,
    )
    .join("")}`;

export const langGraphTables = `create extension if not exists vector;
  create table store (prefix text, key text, value jsonb not null, created_at timestamptz default now(),
    updated_at timestamptz default now(), expires_at timestamptz, ttl_minutes integer, primary key (prefix, key));
  create index on store (prefix text_pattern_ops);
  create table store_vectors (prefix text, key text, field_name text, embedding vector,
    created_at timestamptz default now(), updated_at timestamptz default now(), primary key (prefix, key, field_name),
    foreign key (prefix, key) references store on delete cascade);`;

export const langGraphJsTables = `create extension if not exists vector;
  create table store (namespace_path text, key text, value jsonb not null, created_at timestamptz default now(),
    updated_at timestamptz default now(), expires_at timestamptz, primary key (namespace_path, key));
  create function touch() returns trigger language plpgsql as $$ begin new.updated_at = now(); return new; end $$;
  create trigger update_store_updated_at before update on store for each row execute function touch();
  create table store_vectors (namespace_path text, key text, field_path text, text_content text, embedding vector,
    primary key (namespace_path, key, field_path), foreign key (namespace_path, key) references store on delete cascade);`;

export const mem0Words = (data: string) => ({
  data,
  hash: createHash("md5").update(data).digest("hex"),
  text_lemmatized: data.toLowerCase(),
});

/** The UUID that spells up to 16 bytes of text, and sorts as they do. */
export const uuidOf = (text: string) =>
  Buffer.from(text)
    .toString("hex")
    .padEnd(32, "0")
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

export async function insertRows(sql, table: string, rows: object[]) {
  await sql`insert into ${sql(table)}
    select * from json_populate_recordset(null::${sql(table)}, ${JSON.stringify(rows)}::text::json)`;
}
