import { oneAhead } from "@compactor/runtime";
import type { Properties, Value } from "../values.ts";
import type { Dialect, Graph, Parameters, Scan } from "./driver.ts";
import { bind, type Cell, Floats, readCell } from "./falkor-values.ts";
import { isFault } from "./faults.ts";

type Send = (command: "GRAPH.QUERY" | "GRAPH.RO_QUERY", query: string) => Promise<[header: unknown, rows: Cell[][]]>;

/** A page takes a few hundredths of a second. Writers wait for it, and by default a query may take one second. */
const PAGE = 5000;
const NODES_AT_ONCE = 20_000;
const TRIES = 3;

const dialect: Dialect = {
  locks: false,
  isEmpty: (property) => `(${property} = [] OR ${property} = vecf32([]))`,
  // `=` sees the length of two vectors, but only a part of their numbers. `CASE` would measure unequal ones too, and fail.
  isVector: (property, floats) =>
    `[v IN [${property}] WHERE v = vecf32(${floats}) | vec.euclideanDistance(v, vecf32(${floats}))] = [0.0]`,
  // A `WHERE` after a write can be moved before it.
  setVector: (key) => `SET e.${key} = coalesce(vecf32(x.floats), e.${key})`,
  floats: (vector) => new Floats(vector),
  asVector: (value) => value,
  time: (instant) => instant.replace(/(\.\d+)?Z/, (_, fraction) => `${fraction?.padEnd(7, "0") ?? ""}+00:00`),
};

export class FalkorGraph implements Graph {
  readonly dialect = dialect;

  constructor(
    readonly name: string,
    private readonly send: Send,
  ) {}

  /** The rows come as one list, since FalkorDB cuts a long result short without a word. */
  async read<Row extends unknown[]>(query: string, columns: string, parameters: Parameters = {}): Promise<Row[]> {
    const bound = bind(`${query} RETURN collect([${columns}])`, parameters);
    for (let tries = 1; ; tries++) {
      try {
        const [, [row]] = await this.send("GRAPH.RO_QUERY", bound);
        return (row?.[0] ? readCell(row[0]) : []) as Row[];
      } catch (error) {
        if (!isFault(error, "timeout") || tries === TRIES) throw error;
      }
    }
  }

  async write<Row extends unknown[]>(statement: string, parameters: Parameters): Promise<Row> {
    // A write would create a graph that is missing.
    await this.send("GRAPH.RO_QUERY", "RETURN 1");
    const [, [row = []]] = await this.send("GRAPH.QUERY", bind(statement, parameters));
    return row.map(readCell) as Row;
  }

  /** A large group is paged by its edges' first nodes, whose ids do not change while others write. */
  async *scanEdges<Row extends unknown[]>({ groups, where = "true", columns, parameters }: Scan): AsyncIterable<Row[]> {
    const read = (query: string, more = {}) => this.read<Row>(query, columns, { ...parameters, groups, ...more });
    const all = "MATCH (a)-[e:RELATES_TO]->(b) WHERE e.group_id IN $groups";
    if (await this.isFew(all, groups)) return yield await read(`${all} WITH a, e, b WHERE ${where}`);

    // `group_id` gets an alias, or FalkorDB would look it up in the index once for each node.
    const page = `MATCH (a) WHERE id(a) >= $from AND id(a) <= $to WITH a MATCH (a)-[e:RELATES_TO]->(b)
      WITH a, e, b, e.group_id AS g WHERE id(e) % $parts = $part AND g IN $groups AND (${where})`;
    for await (const range of this.nodeRanges()) {
      const degrees = await this.read<[bigint, bigint]>(
        "MATCH (n) WHERE id(n) >= $from AND id(n) <= $to WITH n, outdegree(n, 'RELATES_TO') AS edges WHERE edges > 0",
        "id(n), edges",
        range,
      );
      yield* oneAhead(pagesOf(degrees), (bounds) => read(page, bounds));
    }
  }

  async *scanNodes<Row extends unknown[]>(label: string, scan: Scan): AsyncIterable<Row[]> {
    const { groups, where = "true", columns, parameters } = scan;
    const read = (query: string, more = {}) => this.read<Row>(query, columns, { ...parameters, groups, ...more });
    const all = `MATCH (n:${label}) WHERE n.group_id IN $groups`;
    if (await this.isFew(all, groups)) return yield await read(`${all} WITH n WHERE ${where}`);
    const page = `MATCH (n) WHERE id(n) >= $from AND id(n) <= $to
      WITH n, n.group_id AS g, labels(n) AS names WHERE '${label}' IN names AND g IN $groups AND (${where})`;
    for await (const range of this.nodeRanges(PAGE)) yield await read(page, range);
  }

  /** FalkorDB rounds a float to 15 digits in a reply. So this asks for the difference from the rounded value, and adds it. */
  async refine(pattern: string, maps: Properties[]): Promise<void> {
    const rounded = maps.map((map) => ({ uuid: map.uuid, floats: floatsIn(map) })).filter(({ floats }) => floats[0]);
    if (rounded.length === 0) return;
    const rows = await this.read<[bigint, (number | null)[]]>(
      `UNWIND $asked AS x MATCH ${pattern}`,
      "x.place, [f IN x.floats | reduce(value = e[f[0]], step IN f[1] | value[step]) - f[2]]",
      {
        asked: rounded.map(({ uuid, floats }, place) => ({
          place: BigInt(place),
          uuid,
          floats: floats.map(({ path: [key, ...steps], near }) => [key, steps.map(BigInt), near]),
        })),
      },
    );
    for (const [place, rests] of rows) {
      for (const [at, { near, put }] of rounded[Number(place)]?.floats.entries() ?? []) {
        put(rests[at] ? near + rests[at] : near);
      }
    }
  }

  async indexes(): Promise<string[]> {
    const rows = await this.read<[string, Record<string, string[]>]>(
      "CALL db.indexes() YIELD label, types",
      "label, types",
    );
    return rows.flatMap(([label, types]) =>
      Object.keys(types).flatMap((key) => (types[key]?.includes("RANGE") ? `${label}.${key}` : [])),
    );
  }

  private async isFew(match: string, groups: string[]): Promise<boolean> {
    const query = `${match} WITH 1 AS one LIMIT ${PAGE} WITH count(one) AS found`;
    return (await this.read<[boolean]>(query, `found < ${PAGE}`, { groups }))[0]?.[0] ?? true;
  }

  private async *nodeRanges(size = NODES_AT_ONCE): AsyncIterable<{ from: bigint; to: bigint }> {
    const [row] = await this.read<[bigint | null]>("MATCH (n) WITH max(id(n)) AS last", "last");
    for (let from = 0; from <= Number(row?.[0] ?? -1); from += size) {
      yield { from: BigInt(from), to: BigInt(from + size - 1) };
    }
  }
}

/** Yields ranges of nodes that have about a page of edges. A node with more edges is read in parts. */
function* pagesOf(degrees: [id: bigint, edges: bigint][]): Iterable<Parameters> {
  degrees.sort(([a], [b]) => Number(a - b));
  let first = 0;
  let edges = 0;
  for (const [at, [to, degree]] of degrees.entries()) {
    edges += Number(degree);
    if (edges + Number(degrees[at + 1]?.[1] ?? Infinity) <= PAGE) continue;
    const parts = BigInt(Math.ceil(edges / PAGE));
    for (let part = 0n; part < parts; part++) yield { from: degrees[first]?.[0], to, parts, part };
    first = at + 1;
    edges = 0;
  }
}

interface Float {
  path: (string | number)[];
  near: number;
  put(exact: number): void;
}

function floatsIn(holder: Properties | Value[], path: Float["path"] = []): Float[] {
  return Object.entries(holder).flatMap(([key, near]) => {
    if (Array.isArray(near)) return floatsIn(near, [...path, key]);
    if (typeof near !== "number" || !Number.isFinite(near)) return [];
    return { path: [...path, key], near, put: (exact: number) => Object.assign(holder, { [key]: exact }) };
  });
}
