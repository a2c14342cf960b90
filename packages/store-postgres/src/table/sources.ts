// A survivor inherits one list, the edge's sources. A table with further inherited arrays shows them all as that one
// list, with each item tagged by its array. An array that is not null also adds its bare tag, so that undo can tell an
// empty array from a null.
import { type SQL, sql } from "drizzle-orm";
import { literal } from "./json-path.ts";
import type { Mapping } from "./mapping.ts";
import type { Reader, Slot } from "./slot.ts";

export const sourceSlots = ({ mapped: { provenance }, inherited }: Mapping): Slot[] =>
  provenance ? [provenance, ...inherited] : inherited;

const tagOf = ({ name }: Slot): SQL => sql`${literal(`${JSON.stringify(name)}:`)}::text`;

export function sourcesOf(mapping: Mapping, row: Reader): SQL {
  const { mapped, inherited } = mapping;
  if (inherited.length === 0) return sql`${mapped.provenance ? row(mapped.provenance) : sql`null`}::text[]`;
  const tagged = sourceSlots(mapping).map(
    (slot) => sql`case when ${row(slot)} is null then '{}' else ${tagOf(slot)} || array(
      select ${tagOf(slot)} || coalesce(to_json(item)::text, 'null') from unnest(${row(slot)}::text[]) item) end`,
  );
  return sql`(${sql.join(tagged, sql` || `)})`;
}

/** One array's share of a list that `sourcesOf` made. */
export function shareOf({ inherited }: Mapping, slot: Slot, sources: SQL): SQL {
  if (inherited.length === 0) return sources;
  const tag = tagOf(slot);
  return sql`(select case when count(*) > 0 then coalesce(array_agg(substr(item, length(${tag}) + 1)::json #>> '{}'
      order by place) filter (where item <> ${tag}), '{}') end
    from unnest(${sources}) with ordinality source (item, place) where starts_with(item, ${tag}))`;
}
