// The two lists by which Graphiti ties edges and episodes together.
import { oldestFirst } from "../edge.ts";
import type { Episode } from "../read.ts";
import type { Value } from "../values.ts";

/**
 * A survivor's `episodes`: first the oldest that stated its very words, which Graphiti takes for the fact's origin, then
 * the rest, oldest first. `origin` is the merged edge's first episode, if its words are the survivor's.
 */
export function unite(
  own: string[],
  added: string[],
  origin: string | undefined,
  known: Map<string, Episode>,
): string[] {
  const by = (time: "created_at" | "valid_at", a: string, b: string): number =>
    oldestFirst(known.get(a)?.[time] ?? null, known.get(b)?.[time] ?? null);
  const byAge = (a: string, b: string): number => by("created_at", a, b) || by("valid_at", a, b);
  const all = [...own, ...added];
  const [mine] = own;
  const isOlder =
    origin !== undefined && all.includes(origin) && (!mine || (known.has(mine) && byAge(origin, mine) < 0));
  const first = isOlder ? origin : mine;
  // A survivor without episodes takes none from a rewording: removing that episode would remove a fact that it never stated.
  if (first === undefined) return own;
  if (first === mine && added.length === 0) return own;
  return [first, ...all.toSpliced(all.indexOf(first), 1).sort(byAge)];
}

/** The list in an order that it once had. What has joined it since comes last. */
export function inFormerOrder(list: string[], former: string[]): string[] {
  const held = new Set(list);
  const known = new Set(former);
  return [...former.filter((uuid) => held.has(uuid)), ...list.filter((uuid) => !known.has(uuid))];
}

/** How one episode's `entity_edges` named an edge that left. */
export interface Mention {
  episode: string;
  places: number[];
  /** Whether the survivor took the first of these places, which it does unless the episode already lists it. */
  replaced: boolean;
}

export function withoutEdge(
  list: Value[],
  uuid: string,
  survivor: string | undefined,
): { list: Value[] } & Omit<Mention, "episode"> {
  const places = list.flatMap((item, place) => (item === uuid ? place : []));
  const replaced = survivor !== undefined && places.length > 0 && !list.includes(survivor);
  const rest = list.filter((item) => item !== uuid);
  return { list: replaced ? rest.toSpliced(Number(places[0]), 0, survivor) : rest, places, replaced };
}

export function withEdge(list: Value[], uuid: string, survivor: string | undefined, mention: Mention): Value[] {
  if (list.includes(uuid)) return list;
  const taken = mention.replaced ? list.indexOf(survivor ?? null) : -1;
  const restored = taken < 0 ? [...list] : list.with(taken, uuid);
  for (const place of mention.places.slice(taken < 0 ? 0 : 1)) restored.splice(place, 0, uuid);
  return restored;
}
