// A project's current edges, gathered by their words. No text is held, so a large project takes little memory.
import type { Instant } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import { compareInstants, type Dates, isCurrent, replacementGroupOf, stemOfLabel } from "@compactor/rules";
import type { Ports } from "../ports.ts";

/** Edges with the same words and fields. Claude is asked about one, and its answer holds for the earlier ones too. */
export interface Wording {
  hash: string;
  /** The stem of its relation. */
  label: string;
  /** Oldest first. */
  copies: Copy[];
}

export interface Copy extends Dates {
  id: string;
  wording: Wording;
  /** Its place among its subject's edges, from the oldest. */
  place: number;
}

/** The edges that could replace one another: those of one source, whose other fields agree. */
export interface Subject {
  key: string;
  /** Oldest first. */
  copies: Copy[];
  /** By hash, in the order of their oldest copies. */
  wordings: Map<string, Wording>;
}

/** Facts may be 64 KiB each. */
export const EDGES_AT_ONCE = 1000;

export async function readSubjects(
  { store, wholeStore, ledger, signal }: Ports<"store" | "wholeStore" | "ledger" | "signal">,
  { project, policy }: Run,
): Promise<Subject[]> {
  const ids: string[] = [];
  await wholeStore.readMarks(project, { vectors: false, exactFor: [], nodes: false, signal }, ({ id, deleted_at }) => {
    if (deleted_at === null) ids.push(id);
  });
  // An id that several rows share names none of them.
  const unique = ids.sort().filter((id, place) => id !== ids[place - 1] && id !== ids[place + 1]);

  const subjects = new Map<string, Subject>();
  for (let start = 0; start < unique.length; start += EDGES_AT_ONCE) {
    const edges = await ledger.readLong((tx) => store.readEdges(tx, unique.slice(start, start + EDGES_AT_ONCE)));
    for (const edge of edges.filter((edge) => edge.live && isCurrent(edge, policy))) {
      const { id, hash, t_valid, t_invalid, created_at } = edge;
      const key = `${JSON.stringify(edge.source)} ${replacementGroupOf(edge.traits, policy.fields)}`;
      const subject: Subject = subjects.get(key) ?? { key, copies: [], wordings: new Map() };
      const wording = subject.wordings.get(hash) ?? { hash, label: stemOfLabel(edge.relation), copies: [] };
      subject.copies.push({ id, t_valid, t_invalid, created_at, wording, place: 0 });
      subject.wordings.set(hash, wording);
      subjects.set(key, subject);
    }
  }
  return [...subjects.values()].filter(({ wordings }) => wordings.size > 1).map(putInOrder);
}

const nullFirst = (a: Instant | null, b: Instant | null): number =>
  a === null || b === null ? Number(b === null) - Number(a === null) : compareInstants(a, b);

/** An import gives all undated rows one `created_at`, so the start breaks a tie. */
export const oldestFirst = (a: Copy, b: Copy): number =>
  nullFirst(a.created_at, b.created_at) || nullFirst(a.t_valid, b.t_valid) || (a.id < b.id ? -1 : 1);

function putInOrder({ key, copies }: Subject): Subject {
  const wordings = new Map<string, Wording>();
  copies.sort(oldestFirst).forEach((copy, place) => {
    copy.place = place;
    copy.wording.copies.push(copy);
    wordings.set(copy.wording.hash, copy.wording);
  });
  return { key, copies, wordings };
}

/** How many of the items come before a place. They must be in order. */
export function countBefore<Item>(items: Item[], placeOf: (item: Item) => number, place: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (placeOf(items[middle] as Item) < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How many of a wording's copies are older than this edge. */
export const countOlder = ({ copies }: Wording, than: Copy): number =>
  countBefore(copies, ({ place }) => place, than.place);
