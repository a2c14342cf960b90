import { isDeepStrictEqual } from "node:util";
import type { InheritedFields } from "@compactor/rules";
import { timeOf, uuidsIn } from "../edge.ts";
import type { Episode, Relationship } from "../read.ts";
import type { Properties, Value } from "../values.ts";
import type { EdgeTransaction } from "../write/edges.ts";
import { inFormerOrder, type Mention, unite, withEdge, withoutEdge } from "./episodes.ts";

/** An edge that left the graph, and all else that its leaving changed. It is a stored format. */
export interface Image {
  edge: Relationship;
  mentions: Mention[];
  /** What the survivor had before the merge. Its `episodes` are here only if their order changed. */
  before: { valid_at?: Value; created_at?: Value; vector?: Value; episodes?: string[] };
}

/** The times that a survivor can inherit, and Graphiti's names for them. */
const TIMES = [
  ["t_valid", "valid_at"],
  ["created_at", "created_at"],
] as const;

const copyOf = (edge: Relationship): Relationship => ({ ...edge, properties: { ...edge.properties } });

/** A batch as it is worked out, step by step, on copies of what it read. */
export class Draft {
  private readonly read: Map<string, Relationship>;
  private readonly edges = new Map<string, Relationship>();
  private readonly gone = new Set<string>();
  private readonly episodes: Map<string, Episode>;
  private readonly lists = new Map<string, Value[]>();

  /** `removed` are edges that have left the graph, and that the batch may put back. */
  constructor(read: Iterable<Relationship>, episodes: Episode[] = [], removed: Relationship[] = []) {
    this.read = new Map([...read].map((edge) => [edge.uuid, edge]));
    this.episodes = new Map(episodes.map((episode) => [episode.uuid, episode]));
    for (const edge of removed.filter(({ uuid }) => !this.read.has(uuid))) {
      this.edges.set(edge.uuid, edge);
      this.gone.add(edge.uuid);
    }
  }

  /** Returns the copy of an edge that the batch may change. The transaction will expect the edge as it was read. */
  edge(uuid: string): Relationship {
    const edge = this.edges.get(uuid) ?? copyOf(this.read.get(uuid) as Relationship);
    this.edges.set(uuid, edge);
    return edge;
  }

  /** Removes an edge from the graph, and from the lists of these episodes. Its survivor takes what it inherits. */
  remove(
    edge: Relationship,
    survivor: string | undefined,
    inherited: InheritedFields | null,
    episodes: Iterable<string>,
  ): Image {
    const mentions: Mention[] = [];
    for (const episode of new Set(episodes)) {
      const { list, ...mention } = withoutEdge(this.listOf(episode) ?? [], edge.uuid, survivor);
      if (mention.places.length === 0) continue;
      this.lists.set(episode, list);
      mentions.push({ episode, ...mention });
    }
    if (this.edges.get(edge.uuid) === edge) this.gone.add(edge.uuid);
    return { edge, mentions, before: survivor ? this.inherit(this.edge(survivor), edge, inherited ?? {}) : {} };
  }

  /** Reverses `remove`, and leaves alone what others have changed since. */
  putBack({ edge, mentions, before }: Image, survivor: string | undefined, inherited: InheritedFields | null): void {
    for (const mention of mentions) {
      const list = this.listOf(mention.episode);
      if (list) this.lists.set(mention.episode, withEdge(list, edge.uuid, survivor, mention));
    }
    if (!this.read.has(edge.uuid)) this.edges.set(edge.uuid, edge);
    this.gone.delete(edge.uuid);
    // A forced undo may find the survivor gone.
    if (survivor && (this.read.has(survivor) || this.edges.has(survivor))) {
      disinherit(this.edge(survivor), edge, inherited ?? {}, before);
    }
  }

  transaction(): EdgeTransaction {
    const touched = [...this.edges.values()].map((is) => ({
      is,
      was: this.read.get(is.uuid),
      gone: this.gone.has(is.uuid),
    }));
    const create = touched.flatMap(({ is, was, gone }) => (was || gone ? [] : is));
    const remove = touched.flatMap(({ was, gone }) => (was && gone ? was : []));
    const update = touched.flatMap(({ is, was, gone }) => {
      const properties = was && !gone ? differences(was, is) : {};
      return Object.keys(properties).length > 0 ? { uuid: is.uuid, properties } : [];
    });
    const episodes = [...this.lists].map(([uuid, entity_edges]) => ({ uuid, entity_edges }));
    return {
      expected: {
        edges: touched.flatMap(({ was }) => was ?? []),
        absent: touched.flatMap(({ is, was }) => (was ? [] : is.uuid)),
        // An edge leaves only if it could come back.
        entities: [...create, ...remove].flatMap(({ from, to }) => [from.uuid, to.uuid]),
        episodes: episodes.flatMap(({ uuid }) => this.episodes.get(uuid) ?? []),
      },
      update,
      remove: remove.map(({ uuid }) => uuid),
      create,
      episodes,
    };
  }

  private listOf(episode: string): Value[] | undefined {
    const list = this.lists.get(episode) ?? this.episodes.get(episode)?.entity_edges;
    return Array.isArray(list) ? list : undefined;
  }

  private inherit(survivor: Relationship, dropped: Relationship, inherited: InheritedFields): Image["before"] {
    const before: Image["before"] = {};
    const { properties }: Relationship = survivor;
    for (const [time, property] of TIMES) {
      if (timeOf(properties[property]) !== inherited[time]?.from) continue;
      before[property] = properties[property] ?? null;
      properties[property] = dropped.properties[property] ?? null;
    }
    if (inherited.embedding && properties.fact_embedding !== "own") {
      before.vector = survivor.vector ?? null;
      survivor.vector = dropped.vector;
      properties.fact_embedding = "own";
    }
    const own = uuidsIn(properties.episodes ?? []);
    const added = inherited.provenance?.added ?? [];
    const origin = properties.fact === dropped.properties.fact ? uuidsIn(dropped.properties.episodes)?.[0] : undefined;
    const united = own && unite(own, added, origin, this.episodes);
    if (own && united && united !== own) {
      properties.episodes = united;
      if (!isDeepStrictEqual(without(united, added), own)) before.episodes = own;
    }
    return before;
  }
}

function disinherit(
  survivor: Relationship,
  dropped: Relationship,
  inherited: InheritedFields,
  before: Image["before"],
): void {
  const { properties } = survivor;
  for (const [time, property] of TIMES) {
    const was = before[property];
    if (was === undefined || timeOf(properties[property]) !== inherited[time]?.to) continue;
    if (was === null) delete properties[property];
    else properties[property] = was;
  }
  if (before.vector !== undefined && isDeepStrictEqual(survivor.vector, dropped.vector)) {
    survivor.vector = before.vector;
    properties.fact_embedding = before.vector === null ? "none" : "empty";
  }
  const list = uuidsIn(properties.episodes);
  if (!list) return;
  const rest = without(list, inherited.provenance?.added ?? []);
  if (rest.length === 0 && inherited.provenance?.wasNull) delete properties.episodes;
  else properties.episodes = before.episodes ? inFormerOrder(rest, before.episodes) : rest;
}

function without(list: string[], others: string[]): string[] {
  const dropped = new Set(others);
  return list.filter((uuid) => !dropped.has(uuid));
}

/** The properties to set, so that `was` becomes `is`. Null removes one. */
function differences(was: Relationship, is: Relationship): Properties {
  const old: Properties = { ...was.properties, fact_embedding: was.vector ?? null };
  const now: Properties = { ...is.properties, fact_embedding: is.vector ?? null };
  const names = Object.keys({ ...old, ...now }).filter(
    (name) => !isDeepStrictEqual(old[name] ?? null, now[name] ?? null),
  );
  return Object.fromEntries(names.map((name) => [name, now[name] ?? null]));
}
