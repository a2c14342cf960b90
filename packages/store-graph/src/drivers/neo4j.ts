import type { DatabaseError } from "@compactor/ledger";
import neo4j, { type Driver as Pool, type Session } from "neo4j-driver";
import { Temporal } from "temporal-polyfill";
import type { GraphAddress } from "../url.ts";
import { mapValues, Native, type Value } from "../values.ts";
import type { Dialect, Driver, Graph, Parameters, Scan } from "./driver.ts";
import { type Fault, graphError, isFault, withinDeadline } from "./faults.ts";

const PAGE = 5000;
const CONNECT_MS = 10_000;
/** Bounds a wait for another's lock, during which ours are held. */
const WRITE_MS = 10_000;
/** The longest vector that Neo4j's procedure takes. */
const MOST_DIMENSIONS = 4096;

const dialect: Dialect = {
  locks: true,
  isEmpty: (property) => `${property} = []`,
  isVector: (property, floats) => `${property} = ${floats}`,
  setVector: (key, of = "Relationship") => `WITH e, x CALL { WITH e, x WITH e, x WHERE x.floats IS NOT NULL
    CALL db.create.set${of}VectorProperty(e, '${key}', x.floats) }`,
  floats: (vector) => vector,
  // Bolt does not tell a list of 32-bit floats from one of 64.
  asVector(value) {
    const isSingle = (item: Value): boolean => Number.isFinite(item) && Math.fround(item as number) === item;
    const fits = Array.isArray(value) && value.length > 0 && value.length <= MOST_DIMENSIONS && value.every(isSingle);
    return fits ? Float32Array.from(value as number[]) : value;
  },
  time(instant) {
    const { year, month, day, hour, minute, second, millisecond, microsecond } = Temporal.PlainDateTime.from(
      instant.slice(0, -1),
    );
    const nanosecond = 1000 * (1000 * millisecond + microsecond);
    return new Native("DateTime", instant, [year, month, day, hour, minute, second, nanosecond, 0].map(BigInt));
  },
};

/** The fields of each native type, in the order in which its constructor takes them. */
const natives = Object.entries({
  DateTime: "year month day hour minute second nanosecond timeZoneOffsetSeconds timeZoneId",
  LocalDateTime: "year month day hour minute second nanosecond",
  Date: "year month day",
  Time: "hour minute second nanosecond timeZoneOffsetSeconds",
  LocalTime: "hour minute second nanosecond",
  Duration: "months days seconds nanoseconds",
  Point: "srid x y z",
}).map(([type, fields]) => ({
  type,
  fields: fields.split(" "),
  Class: neo4j.types[type as "Date"] as unknown as new (...parts: unknown[]) => Record<string, unknown>,
}));

function fromDriver(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(fromDriver);
  if (neo4j.isInt(value)) return value.toBigInt();
  if (value instanceof Int8Array) return new Native("bytes", Buffer.from(value).toString("base64"));
  if (Object.getPrototypeOf(value) === Object.prototype) return mapValues(value, fromDriver);
  const native = natives.find(({ Class }) => value instanceof Class);
  const parts = native?.fields.map((field) => fromDriver(Reflect.get(value, field) ?? null) as Value);
  return new Native(native?.type ?? "unknown", String(value), parts);
}

function toDriver(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Float32Array) return [...value];
  if (Array.isArray(value)) return value.map(toDriver);
  if (!(value instanceof Native)) return mapValues(value, toDriver);
  if (value.type === "bytes") return Int8Array.from(Buffer.from(value.text, "base64"));
  const native = natives.find(({ type }) => type === value.type);
  if (!native) throw graphError("refusal", "A property is of a type that could not be restored");
  return new native.Class(...value.parts.map((part) => part ?? undefined));
}

const faults: [RegExp, Fault, string][] = [
  [/Security\.(Unauthorized|AuthenticationRateLimit)/, "denied", "refuses the user name or password in GRAPH_URL"],
  [/Security\./, "denied", "denies this to the user in GRAPH_URL"],
  [/DatabaseNotFound/, "missing", "has no such database as GRAPH_URL names"],
  [/LockClientStopped|LockAcquisitionTimeout/, "contended", "gave up waiting for a lock"],
  [/TransactionTimedOut/, "timeout", "ended a transaction at its time limit"],
  [/DeadlockDetected|EntityNotFound|Transaction\.Outdated/, "contended", "gave way to another transaction"],
  [/ConstraintValidationFailed/, "refusal", "refused a change that breaks a constraint"],
  [/TransientError|NotALeader|ReadOnly|Transaction\.Terminated/, "unavailable", "cannot take queries now"],
  [/^Neo\./, "other", "refused a query"],
  [/^/, "unavailable", "cannot be reached"],
];

/** A Neo4j database holds one graph, so this class is both the driver and that graph. */
export class Neo4jDriver implements Driver, Graph {
  readonly name: string;
  readonly dialect = dialect;
  private readonly pool: Pool;

  constructor(private readonly address: GraphAddress) {
    const { origin, username = "neo4j", password, path = "" } = address;
    this.name = path;
    this.pool = neo4j.driver(origin, password === undefined ? undefined : neo4j.auth.basic(username, password), {
      useBigInt: true,
      telemetryDisabled: true,
      connectionTimeout: CONNECT_MS,
      connectionAcquisitionTimeout: CONNECT_MS,
      notificationFilter: { minimumSeverityLevel: "OFF" },
    });
  }

  async graphNames(): Promise<string[]> {
    await this.run("RETURN 1");
    return [this.name];
  }

  graph(): Graph {
    return this;
  }

  serverId(): Promise<string | undefined> {
    return this.run<[string]>("CALL db.info() YIELD id RETURN id").then(
      ([row]) => row?.[0],
      (error: unknown) => (isFault(error, "denied") ? undefined : Promise.reject(error)),
    );
  }

  async inspect(): ReturnType<Driver["inspect"]> {
    const [row] = await this.run<[string]>("CALL dbms.components() YIELD versions RETURN versions[0]");
    return { version: String(row?.[0]), mayWrite: await this.mayWrite(), losesWritesIfKilled: false };
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  read<Row extends unknown[]>(query: string, columns: string, parameters?: Parameters): Promise<Row[]> {
    return this.run(`${query} ${returning(columns)}`, parameters, undefined, true);
  }

  async write<Row extends unknown[]>(statement: string, parameters: Parameters): Promise<Row> {
    return (await this.run<Row>(statement, parameters, WRITE_MS))[0] as Row;
  }

  scanEdges<Row extends unknown[]>(scan: Scan): AsyncIterable<Row[]> {
    return this.stream("MATCH (a)-[e:RELATES_TO]->(b) WHERE e.group_id IN $groups", scan);
  }

  scanNodes<Row extends unknown[]>(label: string, scan: Scan): AsyncIterable<Row[]> {
    return this.stream(`MATCH (n:${label}) WHERE n.group_id IN $groups`, scan);
  }

  async refine(): Promise<void> {}

  async indexes(): Promise<string[]> {
    const rows = await this.run<[string]>(`SHOW RANGE INDEXES YIELD labelsOrTypes, properties, state
      WHERE state = 'ONLINE' AND size(properties) = 1 RETURN labelsOrTypes[0] + '.' + properties[0]`);
    return rows.flat();
  }

  /** Tries a deletion of nothing, and rolls it back. Neo4j refuses even that to a user who may only read. */
  private async mayWrite(): Promise<boolean> {
    const session = this.session();
    try {
      await withinDeadline(session.beginTransaction().run("UNWIND [] AS e DELETE e"));
      return true;
    } catch (cause) {
      if (/Forbidden|AccessMode|ReadOnly/.test(String((cause as { code?: string }).code))) return false;
      throw this.explain(cause);
    } finally {
      await session.close().catch(() => {});
    }
  }

  /** Reads go to the writer too, since a replica could be behind the last batch. */
  private session(): Session {
    return this.pool.session({ database: this.address.path, fetchSize: PAGE });
  }

  private async run<Row>(query: string, parameters: Parameters = {}, timeout?: number, isList = false): Promise<Row[]> {
    const sent = toDriver(parameters) as Parameters;
    const session = this.session();
    try {
      const { records } = await withinDeadline(session.run(query, sent, { timeout }));
      return records.map((record) => fromDriver(isList ? record.get(0) : [...record.values()]) as Row);
    } catch (cause) {
      throw this.explain(cause);
    } finally {
      void session.close().catch(() => {});
    }
  }

  private async *stream<Row>(
    match: string,
    { groups, where = "true", columns, parameters }: Scan,
  ): AsyncIterable<Row[]> {
    const session = this.session();
    try {
      const sent = toDriver({ ...parameters, groups }) as Parameters;
      const records = session.run(`${match} AND (${where}) ${returning(columns)}`, sent)[Symbol.asyncIterator]();
      const nextPage = async (): Promise<Row[]> => {
        const page: Row[] = [];
        for (let next = await records.next(); !next.done; next = await records.next()) {
          if (page.push(fromDriver(next.value.get(0)) as Row) === PAGE) break;
        }
        return page;
      };
      for (let page: Row[] | undefined; !page || page.length === PAGE; ) {
        page = await withinDeadline(nextPage());
        yield page;
      }
    } catch (cause) {
      throw this.explain(cause);
    } finally {
      void session.close().catch(() => {});
    }
  }

  /** Neo4j's own messages can quote values, so only the code is passed on. */
  private explain(cause: unknown): DatabaseError {
    const code = String((cause as { code?: string }).code ?? (cause as Error).name);
    const [, fault = "other", words] = faults.find(([pattern]) => pattern.test(code)) ?? [];
    return graphError(fault, `Neo4j at ${this.address.origin} ${words} (${code})`);
  }
}

const returning = (columns: string): string => `RETURN [${columns}] AS row`;
