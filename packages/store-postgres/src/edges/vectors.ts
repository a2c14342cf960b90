import { cacheKey, changes, embeddings, markUsed, queryEach, queryOne, type Tx } from "@compactor/ledger/sql";
import type { Traits } from "@compactor/rules";
import { type BlockShare, type EdgeVector, SpilledTexts, type VectorSource } from "@compactor/store";
import { type SQL, sql } from "drizzle-orm";
import type { Scope } from "../scope.ts";
import { Row } from "../table/row.ts";
import { traitsReader } from "../table/traits.ts";
import { type CopyRow, copyOut, integerAt, textAt, VectorDecoder } from "./binary-copy.ts";
import { groupOf, isScanned } from "./mergeable.ts";

const textToEmbed = (e: Row): SQL => {
  const [source, relation, target, fact] = e.contentFields;
  return sql`case when btrim(${fact}) = '' then concat_ws(' ', ${source}, nullif(${relation}, ''), ${target}) else ${fact} end`;
};

/** The mergeable edges as `e`, with `lent.embedding`: the vector that one without its own is planned to inherit. */
function edgesWithInheritedVectors(scope: Scope): SQL {
  const { table, project, run } = scope;
  const s = Row.of(table, "s");
  const d = Row.of(table, "d");
  return sql`${table.sql} e left join (
      select distinct on (c.survivor_id) c.survivor_id, ${d.raw("embedding")} as embedding
      from ${changes} c join ${table.sql} s on ${s.id} = c.survivor_id join ${table.sql} d on ${d.id} = c.edge_id
      where c.run = ${run} and c.stage = 'exact'
        and ${s.inProject(project)} and not ${s.hasVector} and ${d.inProject(project)} and ${d.hasVector}
      order by c.survivor_id, c.seq
    ) lent on lent.survivor_id = ${Row.of(table, "e").id}`;
}

/** Streams both blocks' vectors in one pass over the project, and in binary, which is several times faster than text. */
export async function streamVectors(
  tx: Tx,
  scope: Scope,
  source: VectorSource,
  { blocks, left, right, readers, reader, ids }: BlockShare,
  onVector: (edge: EdgeVector) => void,
): Promise<void> {
  const e = Row.of(scope.table, "e");
  const { sameNodes, model } = source;
  const isPgvector = scope.table.mapped.embedding?.baseType === "vector";
  const type = isPgvector ? sql`` : sql`::real[]`;
  const group = groupOf(e, sameNodes);
  const cached = model
    ? sql`case when not ${e.hasVector} and lent.survivor_id is null
        then (select vector from ${embeddings} where key = ${cacheKey(model, textToEmbed(e))}) end`
    : sql`null`;
  const slot = sql`abs(hashtextextended(${sameNodes ? group : e.id}, 0) % ${blocks * readers})::integer`;
  const firstSlot = blocks * reader;
  const statement = sql`
    select ${e.id}, ${group}, ${e.traits}, ${rowVersion(scope, source)},
      case when ${e.hasVector} then ${e.raw("embedding")}${type} else lent.embedding${type} end, ${cached}, ${slot} % ${blocks}
    from ${edgesWithInheritedVectors(scope)} where ${isScanned(scope, e)} and ${slot} in (${firstSlot + left}, ${firstSlot + right})
      and ${ids ? sql`${e.id} in (select json_array_elements_text(${JSON.stringify(ids)}::json))` : sql`true`}`;
  const decoder = new VectorDecoder();
  const readHead = headReader(scope);
  await copyOut(tx, statement, (row) => {
    const stored = isPgvector ? decoder.pgvector(row, 4) : decoder.realArray(row, 4);
    const vector = stored ?? decoder.realArray(row, 5);
    const { id, group, version } = readHead(row);
    const origin = stored ? "stored" : "cached";
    onVector({ id, block: integerAt(row, 6), group: `${origin} ${vector?.length} ${group}`, vector, version });
  });
}

export async function listVersions(
  tx: Tx,
  scope: Scope,
  source: VectorSource,
  onEdge: (id: string, version: string) => void,
): Promise<void> {
  const e = Row.of(scope.table, "e");
  const readHead = headReader(scope);
  const statement = sql`select ${e.id}, ${groupOf(e, source.sameNodes)}, ${e.traits}, ${rowVersion(scope, source)}
    from ${edgesWithInheritedVectors(scope)} where ${isScanned(scope, e)}`;
  await copyOut(tx, statement, (row) => {
    const { id, version } = readHead(row);
    onEdge(id, version);
  });
}

export async function countTraits(
  tx: Tx,
  scope: Scope,
  onTraits: (traits: Traits, edges: number) => void,
): Promise<void> {
  const e = Row.of(scope.table, "e");
  const readTraits = traitsReader(scope.table);
  const statement = sql`select ${e.traits}, count(*)::integer from ${scope.table.sql} e where ${isScanned(scope, e)} group by 1`;
  await copyOut(tx, statement, (row) => onTraits(readTraits(textAt(row, 0)), integerAt(row, 1)));
}

/**
 * A row's version is its `xmin` and `ctid`, which every write changes. It is empty for a view, which shows neither, and
 * for a vector that lies in another table.
 */
function rowVersion({ table }: Scope, { model }: VectorSource): SQL {
  if (table.isView || table.mapped.embedding?.lookup) return sql`''`;
  const e = Row.of(table, "e");
  const cached = model
    ? sql`(select c.cached_at::text from ${embeddings} c where key = ${cacheKey(model, textToEmbed(e))})`
    : sql`''`;
  return sql`case when ${e.hasVector} then concat(e.xmin, e.ctid)
    when lent.survivor_id is null then concat(e.xmin, e.ctid, ${cached}) else '' end`;
}

/** Reads the first four columns of both statements. */
function headReader({ table, policy }: Scope): (row: CopyRow) => { id: string; group: string; version: string } {
  const readTraits = traitsReader(table);
  return (row) => {
    const group = `${textAt(row, 1)} ${policy.fields.groupOf(readTraits(textAt(row, 2)))}`;
    const written = textAt(row, 3);
    return { id: textAt(row, 0), group, version: written && `${written} ${group}` };
  };
}

/** How long the project's longest vectors are, stored or cached for `model`; 0 if it has none. */
export async function sampleDimensions(tx: Tx, { table, project }: Scope, model?: string): Promise<number> {
  const e = Row.of(table, "e");
  // A value's size on disk is known without reading it. All the vectors of one model are equally long.
  const stored = sql`select max(cardinality(vector::real[])) from (
    select ${e.raw("embedding")} as vector from ${table.sql} e where ${e.inProject(project)} and ${e.hasVector}
    order by pg_column_size(${e.raw("embedding")}) desc limit 100) largest`;
  const cached = model
    ? sql`select length from (
        select (select cardinality(vector) from ${embeddings} where key = ${cacheKey(model, textToEmbed(e))}) as length
        from ${table.sql} e where ${e.inProject(project)} and not ${e.hasVector}) lengths
      where length is not null limit 1`
    : sql`0`;
  const { dimensions } = await queryOne<{ dimensions: number }>(
    tx,
    sql`select greatest((${stored}), (${cached}), 0) as dimensions`,
  );
  return dimensions;
}

/** The texts that have neither a stored vector nor a cached one. */
export async function readTextsToEmbed(tx: Tx, scope: Scope, model: string): Promise<string[]> {
  const e = Row.of(scope.table, "e");
  const wanted = sql`(select distinct ${textToEmbed(e)} as text from ${edgesWithInheritedVectors(scope)}
    where ${isScanned(scope, e)} and not ${e.hasVector} and lent.survivor_id is null offset 0) wanted`;
  await markUsed(tx, embeddings, sql`select ${cacheKey(model, sql`text`)} from ${wanted}`);
  const spilled = new SpilledTexts();
  const texts: string[] = [];
  await queryEach<{ text: string }>(
    tx,
    sql`select text from ${wanted}
      where btrim(text) <> '' and (select true from ${embeddings} where key = ${cacheKey(model, sql`text`)}) is null`,
    ({ text }) => spilled.add(texts, texts.push(text) - 1),
  );
  return texts;
}
