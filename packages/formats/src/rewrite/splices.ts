import type { Span } from "../entries.ts";

/** A change to one span of a text. */
export interface Splice {
  start: number;
  end: number;
  /** Gives the new text of the span. Without it, the span goes. */
  edit?: (text: string) => string;
  /** The comma that follows goes too. */
  takesComma?: boolean;
}

/** The splices that take these spans out. A member of a JSON list or object takes one comma with it. */
export function cutsOf(spans: Span[]): Splice[] {
  /** Where the last member ended of those that had no member left before them. */
  let leadingEnd: number | undefined;
  return spans
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, previousEnd }) => {
      if (previousEnd === undefined) return { start, end };
      if (previousEnd !== null && previousEnd !== leadingEnd) return { start: previousEnd, end };
      leadingEnd = end;
      return { start, end, takesComma: true };
    });
}

/** Up to the next member, or else nothing, before the end of the list. */
const COMMA = /\s*,\s*(?=\S)|(?=\s*[\]}])/y;

/** Carries out splices that do not overlap, on a text that comes in parts. */
export class Splicer {
  readonly #splices: Splice[];
  #next = 0;
  /** The text that has come and is not given out yet, and where it starts. */
  #held = "";
  #offset = 0;

  constructor(splices: Splice[]) {
    this.#splices = splices.toSorted((a, b) => a.start - b.start);
  }

  /** Returns as much of the new text as is certain. */
  write(part: string): string {
    this.#held += part;
    let text = "";
    for (let splice = this.#splices[this.#next]; splice; splice = this.#splices[++this.#next]) {
      if (splice.start > this.#offset) text += this.#take(splice.start);
      const end = this.#endOf(splice);
      if (end === undefined) return text;
      const old = this.#take(end);
      text += splice.edit?.(old) ?? "";
    }
    return text + this.#take(Infinity);
  }

  /** Undefined until the text has come that far. */
  #endOf({ end, takesComma }: Splice): number | undefined {
    if (end > this.#offset + this.#held.length) return undefined;
    if (!takesComma) return end;
    COMMA.lastIndex = end - this.#offset;
    return COMMA.test(this.#held) ? this.#offset + COMMA.lastIndex : undefined;
  }

  #take(end: number): string {
    const text = this.#held.slice(0, end - this.#offset);
    this.#held = this.#held.slice(text.length);
    this.#offset += text.length;
    return text;
  }
}
