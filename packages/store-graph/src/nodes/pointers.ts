// The relationships by which an episode and a community point at an entity.
import type { Graph } from "../drivers/driver.ts";
import { isId, readByUuid, repeatsIn } from "../read.ts";
import type { Properties, Value } from "../values.ts";

export const POINTER_TYPES = ["MENTIONS", "HAS_MEMBER"] as const;
/** A pointer's holder is the node that it starts from. */
const HOLDER_LABELS = { MENTIONS: "Episodic", HAS_MEMBER: "Community" } as const;

export interface Pointer {
  type: (typeof POINTER_TYPES)[number];
  uuid: string;
  entity: string;
}

/** All that it takes to make a pointer again. */
export interface WholePointer extends Pointer {
  /** The holder's uuid, if it has one. */
  holder: string | null;
  properties: Properties;
}

export const pointerByUuid = (type: Pointer["type"]): string => `(a)-[e:${type} {uuid: x.uuid}]->(b)`;
export const holderByUuid = (type: Pointer["type"]): string => `(e:${HOLDER_LABELS[type]} {uuid: x.uuid})`;

/** A key that is equal for the pointers of one holder, if they point at this entity. */
export const holderKey = ({ type, holder, uuid }: WholePointer, entity: string): string =>
  JSON.stringify([type, holder ?? [uuid], entity]);

/** Returns the pointers at these entities. One whose uuid is missing or repeats could not be found again, and is left out. */
export async function readPointersAt(graph: Graph, entities: string[]): Promise<WholePointer[]> {
  const pointers: WholePointer[][] = [];
  for (const type of POINTER_TYPES) {
    const at = await readByUuid<[Value]>(graph, `(:Entity {uuid: x.uuid})<-[e:${type}]-()`, "e.uuid", entities);
    const uuids = at.flat().filter(isId);
    const columns = "e.uuid, b.uuid, a.uuid, properties(e)";
    const rows = await readByUuid<[string, string, Value, Properties]>(graph, pointerByUuid(type), columns, uuids);
    const repeated = repeatsIn(rows.map(([uuid]) => uuid));
    const found = rows.flatMap(([uuid, entity, holder, properties]) =>
      repeated.has(uuid) ? [] : { type, uuid, entity, holder: isId(holder) ? holder : null, properties },
    );
    await graph.refine(
      pointerByUuid(type),
      found.map(({ properties }) => properties),
    );
    pointers.push(found);
  }
  return pointers.flat();
}

/** Returns those of the pointers that can be made again: the holder is still there, and nothing has taken the uuid. */
export async function findRestorable(graph: Graph, pointers: WholePointer[]): Promise<WholePointer[]> {
  const find = async (pattern: string, uuids: string[]): Promise<Set<string | null>> =>
    new Set((await readByUuid<[string]>(graph, pattern, "e.uuid", uuids)).flat());
  const restorable: WholePointer[][] = [];
  for (const type of POINTER_TYPES) {
    const ofType = pointers.filter((pointer) => pointer.type === type);
    const holders = await find(
      holderByUuid(type),
      ofType.flatMap(({ holder }) => holder ?? []),
    );
    const taken = await find(
      pointerByUuid(type),
      ofType.map(({ uuid }) => uuid),
    );
    restorable.push(ofType.filter(({ holder, uuid }) => holders.has(holder) && !taken.has(uuid)));
  }
  return restorable.flat();
}
