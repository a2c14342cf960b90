import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { DatabaseError } from "@compactor/ledger";
import { createClient, ErrorReply, RESP_TYPES, type RedisClientType } from "@redis/client";
import type { GraphAddress } from "../url.ts";
import type { Driver, Graph } from "./driver.ts";
import { FalkorGraph } from "./falkor-graph.ts";
import { type Fault, graphError, isFault, withinDeadline } from "./faults.ts";

/** Integers come as text, since a `number` would round the large ones. */
const EXACT = { typeMapping: { [RESP_TYPES.NUMBER]: String } };
const CONNECT_MS = 10_000;
const SERVER_ID_KEY = "compactor:server";
const SNAPSHOT_POLL_MS = 20;
const NOT_ALLOWED = /^(NOPERM|READONLY|OOM|ERR unknown command|ERR Background save already)/;

/** FalkorDB's errors have no codes, and some quote the query. */
const faults: [RegExp, Fault, string][] = [
  [/^Query timed out/, "timeout", "ended a query at its time limit"],
  [/^(WRONGPASS|NOAUTH|ERR AUTH)/, "denied", "refuses the user name or password in GRAPH_URL"],
  [/^NOPERM/, "denied", "denies the user in GRAPH_URL a command or a graph"],
  [/^ERR unknown command/, "denied", "is a Redis without the FalkorDB module"],
  [/^(ERR Invalid graph operation on empty key|WRONGTYPE)/, "missing", "has no such graph"],
  [/^(unique|mandatory) constraint violation/, "refusal", "refused a change that breaks a constraint"],
  [/^READONLY/, "unavailable", "is a read-only replica"],
  [/^(LOADING|BUSY|OOM|MISCONF|MASTERDOWN|Max pending queries)/, "unavailable", "cannot take queries now"],
];

export class FalkorDriver implements Driver {
  private opened?: Promise<RedisClientType>;

  constructor(private readonly address: GraphAddress) {}

  async graphNames(): Promise<string[]> {
    const { path, origin } = this.address;
    const names = (await this.send<string[]>("GRAPH.LIST")).sort();
    if (path === undefined) return names;
    if (names.includes(path)) return [path];
    const known = names.length > 0 ? `Its graphs include: ${names.slice(0, 10).join(", ")}` : "It has no graphs";
    throw graphError("missing", `FalkorDB at ${origin} has no graph "${path}". ${known}`);
  }

  graph(name: string): Graph {
    return new FalkorGraph(name, (command, query) => this.send(command, name, query, "--compact"));
  }

  /** Redis has no id that outlasts a restart, so the first to ask stores one. */
  async serverId(): Promise<string | undefined> {
    const read = (): Promise<string | undefined> => this.sendIfAllowed("GET", SERVER_ID_KEY);
    return (await read()) ?? this.sendIfAllowed("SET", SERVER_ID_KEY, randomUUID(), "NX").then(read);
  }

  async inspect(): ReturnType<Driver["inspect"]> {
    const info = await this.send<string>("INFO", "everything");
    const version = Number(/name=graph,ver=(\d+)/.exec(info)?.[1]);
    // A hosted server may deny this.
    const fsync = (await this.send<string[]>("CONFIG", "GET", "appendfsync").catch(() => []))[1] ?? "always";
    return {
      version: [Math.floor(version / 10_000), Math.floor(version / 100) % 100, version % 100].join("."),
      mayWrite: !info.includes("role:slave") && (await this.mayWrite()),
      losesWritesIfKilled: info.includes("aof_enabled:0") || fsync !== "always",
    };
  }

  /** A server that has only snapshots, as by default, would lose its last minutes in a crash. So this waits for a new one. */
  async persist(): Promise<void> {
    const read = async (): Promise<Record<string, string | undefined>> => {
      const info = (await this.sendIfAllowed("INFO", "persistence")) ?? "";
      return Object.fromEntries(info.split("\r\n").map((line) => line.split(":")));
    };
    const before = await read();
    if (before.aof_enabled !== "0" || !before.rdb_saves) return;
    const [, schedule] = (await this.sendIfAllowed<string[]>("CONFIG", "GET", "save")) ?? [];
    if (!schedule) return;
    for (
      let now = before;
      now.rdb_bgsave_in_progress === "1" || now.rdb_saves === before.rdb_saves;
      now = await read()
    ) {
      if (now.rdb_bgsave_in_progress === "0" && !(await this.sendIfAllowed("BGSAVE", "SCHEDULE"))) return;
      await sleep(SNAPSHOT_POLL_MS);
    }
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.then((client) => client.destroy()).catch(() => {});
  }

  /** Tries the command that writes, with a query that writes nothing. The graph must exist, or the command would create it. */
  private async mayWrite(): Promise<boolean | undefined> {
    const [graph] = await this.graphNames();
    if (graph === undefined) return undefined;
    return this.send("GRAPH.QUERY", graph, "RETURN 1").then(
      () => true,
      (error: unknown) => (isFault(error, "denied") ? false : Promise.reject(error)),
    );
  }

  private send<Reply>(...words: string[]): Promise<Reply> {
    return this.withClient((client) => client.sendCommand<Reply>(words, EXACT));
  }

  /** Returns undefined for no value, and where this user or this server may not run the command now. */
  private sendIfAllowed<Reply = string>(...words: string[]): Promise<Reply | undefined> {
    return this.withClient((client) =>
      client.sendCommand<Reply | null>(words).then(
        (reply) => reply ?? undefined,
        (error: Error) => (NOT_ALLOWED.test(error.message) ? undefined : Promise.reject(error)),
      ),
    );
  }

  private async withClient<Reply>(ask: (client: RedisClientType) => Promise<Reply>): Promise<Reply> {
    this.opened ??= this.connect();
    const { opened } = this;
    try {
      const client = await opened;
      if (client.isOpen) return await withinDeadline(ask(client));
    } catch (cause) {
      const error = this.explain(cause as Error);
      if (isFault(error, "unavailable", "denied") && this.opened === opened) void this.close();
      throw error;
    }
    // The server closed the connection while it was idle, so nothing was sent.
    if (this.opened === opened) this.opened = undefined;
    return this.withClient(ask);
  }

  /** FalkorDB is a module of Redis. If the address is a Sentinel's, this goes on to the primary server that it names. */
  private async connect(url = this.address.origin.replace("falkor", "redis")): Promise<RedisClientType> {
    const { origin, username, password } = this.address;
    // With reconnection, the client could send a write after its batch was given up.
    const socket = { reconnectStrategy: false, connectTimeout: CONNECT_MS } as const;
    const client: RedisClientType = createClient({ url, username, password, socket });
    // A socket's error also fails the command that it hits, and is reported there.
    client.on("error", () => {});
    try {
      const info = await withinDeadline(
        client.connect().then(() => client.info("server")),
        CONNECT_MS,
      );
      if (info.includes("redis_mode:cluster"))
        throw graphError("denied", `FalkorDB at ${origin} is a cluster, which is not supported`);
      if (!info.includes("redis_mode:sentinel")) return client;
      const primaries = (await withinDeadline(client.info("sentinel"))).match(/(?<=,address=)[^,]+/g) ?? [];
      if (primaries.length !== 1) throw graphError("denied", `The Sentinel at ${origin} must watch exactly one server`);
      client.destroy();
      return await this.connect(`${new URL(url).protocol}//${primaries[0]}`);
    } catch (error) {
      if (client.isOpen) client.destroy();
      throw error;
    }
  }

  private explain(error: Error): DatabaseError {
    if (error instanceof DatabaseError) return error;
    const server = `FalkorDB at ${this.address.origin}`;
    const [, fault, words] = faults.find(([pattern]) => pattern.test(error.message)) ?? [];
    if (fault) return graphError(fault, `${server} ${words}`);
    if (error instanceof ErrorReply) {
      return graphError("other", `${server} refused a query: ${/^[\w ]*/.exec(error.message)}`);
    }
    const code = (error as NodeJS.ErrnoException).code ?? error.constructor.name;
    return graphError("unavailable", `${server} cannot be reached (${code})`);
  }
}
