// Values inside a JSON column. Reading one never fails: what is not of the expected form reads as null.
import { type SQL, sql } from "drizzle-orm";
import type { Column } from "./catalog.ts";

export interface JsonPath {
  base: Column;
  keys: string[];
  /** Takes the place of the last key, in a row that has a value only under this one. */
  otherKey?: string;
  form: JsonForm;
}

/** How a value of one SQL type is kept in JSON. */
export interface JsonForm {
  /** As the catalog names it, and as SQL spells it. */
  baseType: string;
  type: string;
  decode(json: SQL, text: SQL): SQL;
  encode(value: SQL): SQL;
}

/** Spelled out in the statement, so that the expression matches an index on it. */
export const literal = (text: string): SQL => sql.raw(`'${text.replaceAll("'", "''")}'`);

export const keysOf = ({ keys }: JsonPath): SQL => sql`array[${sql.join(keys.map(literal), sql`, `)}]`;

function follow(base: SQL, keys: SQL[], last: "->" | "->>"): SQL {
  const steps = keys.map((key, place) => sql` ${sql.raw(place === keys.length - 1 ? last : "->")} ${key}`);
  return sql`(${base}${sql.join(steps)})`;
}

/** The keys under which one row has the value. */
function keysIn(base: SQL, { keys, otherKey }: JsonPath): SQL[] {
  const usual = keys.map(literal);
  if (otherKey === undefined) return usual;
  const outer = usual.slice(0, -1);
  const isOther = sql`${follow(base, usual, "->>")} is null and ${follow(base, [...outer, literal(otherKey)], "->>")} is not null`;
  return [...outer, sql`(case when ${isOther} then ${literal(otherKey)} else ${usual.at(-1)} end)`];
}

const walk = (base: SQL, path: JsonPath, last: "->" | "->>"): SQL => follow(base, keysIn(base, path), last);

export const jsonAt = (base: SQL, path: JsonPath): SQL => sql`${walk(base, path, "->")}::jsonb`;

export const valueAt = (base: SQL, path: JsonPath): SQL =>
  path.form.decode(jsonAt(base, path), walk(base, path, "->>"));

/** The text of a value that is there but not of its form; else null. */
export const unreadableAt = (base: SQL, path: JsonPath): SQL =>
  sql`case when ${valueAt(base, path)} is null then nullif(${walk(base, path, "->>")}, '') end`;

/** SQL's null takes the key away. */
export const withJsonAt = (base: SQL, path: JsonPath, json: SQL): SQL =>
  sql`jsonb_set_lax(${base}, array[${sql.join(keysIn(base, path), sql`, `)}], ${json}, true, 'delete_key')`;

// PostgreSQL 15 has no cast that survives bad input, so these admit only days and times that exist.
const DAY =
  "(?:(?:[1-9][0-9]{3}|0001)-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)" +
  "|(?:[1-9][0-9](?:0[48]|[2468][048]|[13579][26])|(?:[2468][048]|[13579][26])00)-02-29)";
const CLOCK = "[T ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?";
const ZONE = "Z|[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?";
const matches = (text: SQL, pattern: string): SQL => sql`${text} collate "C" ~ ${literal(`^${pattern}$`)}`;

/** A time as Python writes it, read in a quarter of the time that the pattern takes. The template would misread a day 00. */
const usualTime = (json: SQL, text: SQL): SQL =>
  sql`case when ${text} like '2___-__-__T__:__:__._________:__' and ${text} not like '%-00%' then (jsonb_path_query_first(
    ${json}, ${literal(String.raw`$.datetime("YYYY-MM-DD\"T\"HH24:MI:SS.USTZH:TZM")`)}, '{}', true) #>> '{}')::timestamptz end`;

const isListWithout = (json: SQL, wrong: string): SQL =>
  sql`jsonb_typeof(${json}) = 'array' and not ${json} @? ${literal(`strict $[*] ? (${wrong})`)}`;
const toJson = (value: SQL): SQL => sql`to_jsonb(${value})`;

export const jsonForms = {
  json: { baseType: "jsonb", type: "jsonb", decode: (json) => json, encode: (value) => value },
  text: { baseType: "text", type: "text", decode: (_, text) => text, encode: toJson },
  time: {
    baseType: "timestamptz",
    type: "timestamptz",
    decode: (json, text) => sql`coalesce(${usualTime(json, text)},
      case when ${matches(text, `${DAY}(?:${CLOCK}(?:${ZONE})?)?`)} then ${text}::timestamptz end)`,
    encode: toJson,
  },
  lastDay: {
    baseType: "timestamptz",
    type: "timestamptz",
    decode: (_, text) => sql`(case when ${matches(text, DAY)} then (${text}::date + 1)::timestamptz end)`,
    encode: (value) => toJson(sql`${value}::date - 1`),
  },
  texts: {
    baseType: "_text",
    type: "text[]",
    decode: (json) =>
      sql`(case when ${isListWithout(json, '@.type() != "string"')} then array(select jsonb_array_elements_text(${json})) end)`,
    encode: toJson,
  },
  numbers: {
    baseType: "_float4",
    type: "real[]",
    decode: (json, text) =>
      sql`(case when ${isListWithout(json, '@.type() != "number" || @.abs() > 1e38 || @ != 0 && @.abs() < 1e-44')}
        then translate(${text}, '[]', '{}')::real[] end)`,
    encode: toJson,
  },
} satisfies Record<string, JsonForm>;
