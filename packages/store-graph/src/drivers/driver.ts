import type { Instant } from "@compactor/contract";
import type { Properties, Value } from "../values.ts";

export type Parameters = Record<string, unknown>;

/** One connection to Neo4j or FalkorDB. All that differs between the two is behind it. */
export interface Driver {
  /** The graphs that the URL covers. Fails if it names one that does not exist. */
  graphNames(): Promise<string[]>;
  graph(name: string): Graph;
  /** An id that is stored with the server's data, and so moves with it. Undefined if the server denies it to this user. */
  serverId(): Promise<string | undefined>;
  /** For `doctor`. Changes nothing. `mayWrite` is undefined where there is no graph to try. */
  inspect(): Promise<{ version: string; mayWrite: boolean | undefined; losesWritesIfKilled: boolean }>;
  /** Returns once what was committed so far would outlast a crash of the server, where that takes an extra step. */
  persist?(): Promise<void>;
  close(): Promise<void>;
}

/** Which edges or nodes of some groups to read, and what of each. */
export interface Scan {
  groups: string[];
  where?: string;
  columns: string;
  parameters?: Parameters;
}

export interface Graph {
  name: string;
  dialect: Dialect;
  /** Every row of `query RETURN columns`, whatever the server's limit on rows. Creates nothing. */
  read<Row extends unknown[]>(query: string, columns: string, parameters?: Parameters): Promise<Row[]>;
  /** One statement, as one transaction that the server ends by itself. Returns its first row. */
  write<Row extends unknown[]>(statement: string, parameters: Parameters): Promise<Row>;
  /** Over `(a)-[e:RELATES_TO]->(b)`, in pages that no limit of the server cuts. */
  scanEdges<Row extends unknown[]>(scan: Scan): AsyncIterable<Row[]>;
  /** Over `(n:label)`, likewise. */
  scanNodes<Row extends unknown[]>(label: string, scan: Scan): AsyncIterable<Row[]>;
  /** Makes exact the floats that a read rounded. `pattern` finds the owner of each map as `e`, by `x.uuid`. */
  refine(pattern: string, maps: Properties[]): Promise<void>;
  /** Each as `Label.property`. */
  indexes(): Promise<string[]>;
}

/** The pieces of Cypher, and the values, in which the two differ. */
export interface Dialect {
  /** Whether a statement must lock what it reads. */
  locks: boolean;
  /** A condition: the property is a list or a vector of no numbers. */
  isEmpty(property: string): string;
  /** A condition: the property is the vector that the parameter `floats` lists. */
  isVector(property: string, floats: string): string;
  /** Clauses that store `x.floats`, unless it is null, as a vector of `e`, which has none. */
  setVector(key: string, of?: "Relationship" | "Node"): string;
  /** The parameter that lists a vector. */
  floats(vector: Float32Array): unknown;
  /** A vector, if this is how the database hands one out. */
  asVector(value: Value): Value;
  /** A time as Graphiti writes it. */
  time(instant: Instant): Value;
}
