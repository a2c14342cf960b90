import type { Instant } from "@compactor/contract";
import type { Dates, Edge } from "./edge.ts";
import { beginningOf } from "./time.ts";
import { isManyValued, wordsOfLabel } from "./timing.ts";

/** What the timeline needs of the two edges of a merge. */
export type Placed = Dates & Pick<Edge, "source" | "relation" | "target" | "traits">;

/** An edge of the project, with the owner that `Timeline` is given for its traits. */
export interface Beginning extends Pick<Edge, "source" | "relation" | "target"> {
  began: Instant | null;
  owner: string;
}

/** A stay at one target. */
interface Stay {
  began: number;
  target: string;
}

/** An edge's own stay, and all those of its source and label. */
interface Position extends Stay {
  stays?: Stay[];
}

/** In milliseconds, with the microseconds as a fraction. NaN for a time that `Date` cannot read. */
function toNumber(instant: Instant | null): number {
  if (instant === null) return Number.NaN;
  const fraction = instant.includes(".") ? Number(`0.${/\.\d{3}(\d+)/.exec(instant)?.[1] ?? 0}`) : 0;
  return Date.parse(instant) + fraction;
}

/**
 * When each source took each value of a label. If Ada lived in Paris, then in Rome, then in Paris again, Rome *lies
 * between* the two copies. Were the later one to inherit the first start, Rome would look like the latest.
 */
export class Timeline {
  private readonly stays = new Map<string, Stay[]>();
  private readonly sorted = new WeakMap<Stay[], Uint32Array>();
  private readonly positions = new WeakMap<Placed, Position>();
  private readonly labels = new Map<string, string>();

  /** One owner's edges say nothing about another's. */
  constructor(private readonly ownerOf: (edge: Placed) => string = () => "") {}

  add({ source, relation, target, began, owner }: Beginning): void {
    const stay = { began: toNumber(began), target: target.toLowerCase() };
    const key = this.keyOf(source, relation, owner);
    if (key === undefined || Number.isNaN(stay.began)) return;
    if (!this.stays.get(key)?.push(stay)) this.stays.set(key, [stay]);
  }

  /** Whether another value of either edge's label began after the one, and no later than the other. */
  liesBetween(one: Placed, other: Placed): boolean {
    if (this.stays.size === 0) return false;
    const first = this.positionOf(one);
    const second = this.positionOf(other);
    const after = Math.min(first.began, second.began);
    const before = Math.max(first.began, second.began);
    const hasOther = (stays?: Stay[]): boolean =>
      !!stays && this.hasOther(stays, after, before, [first.target, second.target]);
    return hasOther(first.stays) || (second.stays !== first.stays && hasOther(second.stays));
  }

  /** One edge can be in thousands of pairs. */
  private positionOf(edge: Placed): Position {
    const position = this.positions.get(edge) ?? {
      began: toNumber(beginningOf(edge)),
      target: edge.target.toLowerCase(),
      stays: this.stays.get(this.keyOf(edge.source, edge.relation, this.ownerOf(edge)) ?? ""),
    };
    this.positions.set(edge, position);
    return position;
  }

  /** None for a label that is empty or has many values. */
  private keyOf(source: string, relation: string, owner: string): string | undefined {
    if (!this.labels.has(relation)) this.labels.set(relation, isManyValued(relation) ? "" : wordsOfLabel(relation));
    const label = this.labels.get(relation);
    return label ? `${source}\0${label}\0${owner}` : undefined;
  }

  private hasOther(stays: Stay[], after: number, before: number, targets: string[]): boolean {
    const nextTarget = this.sort(stays);
    for (let place = firstAfter(stays, after); Number(stays[place]?.began) <= before; ) {
      if (!targets.includes(String(stays[place]?.target))) return true;
      place = Number(nextTarget[place]);
    }
    return false;
  }

  /** Sorts by time, once. Returns for each place the next one with another target, so that copies cost one step. */
  private sort(stays: Stay[]): Uint32Array {
    const known = this.sorted.get(stays);
    if (known) return known;
    stays.sort((a, b) => a.began - b.began);
    const next = new Uint32Array(stays.length);
    for (let place = stays.length - 1; place >= 0; place--) {
      next[place] = stays[place]?.target === stays[place + 1]?.target ? Number(next[place + 1]) : place + 1;
    }
    this.sorted.set(stays, next);
    return next;
  }
}

function firstAfter(stays: Stay[], time: number): number {
  let low = 0;
  for (let high = stays.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (Number(stays[middle]?.began) > time) high = middle;
    else low = middle + 1;
  }
  return low;
}
