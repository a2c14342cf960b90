import type { Columns } from "../columns.ts";
import type { Entry, Span } from "../entries.ts";
import { quote } from "../errors.ts";
import { Tally } from "../warnings.ts";
import type { ChromaLists } from "./chroma.ts";
import { WRAPPERS } from "./records.ts";

export const EDGE_LISTS = /^(?:edges|relations|relationships|rels)$/i;

/** What these hold belongs to the record that has them. */
const CARRIED = /^(?:attributes|properties|metadatas?)$/i;

/** Other parts of a graph refer to the members of these lists, so their texts are no memories that could be dropped. */
const GRAPH_PARTS = /^(?:nodes|vertices|entities|communities|episodes|sagas|messages|chunks|text_?units)$/i;

/** The keys of Qdrant's answer to a scroll. Any other key around its points may say whose they are. */
const SCROLL_KEYS = ["result", "points", "next_page_offset", "status", "time", "usage"];

/** An object or list of a JSON document that is still open, and what has been found in it. */
export class Frame {
  /** Part of one record, and so not searched. */
  readonly isOpaque: boolean;
  readonly mayHoldSentences: boolean;
  /** Its members are meant to be edges, so one that is not is a bad row. */
  listsEdges: boolean;
  /** Whether there is an edge with two nodes inside it, at any depth. */
  holdsEdges = false;
  /** Whether there is any row inside it, or a list for edges. */
  holdsRows: boolean;
  /** Members that are no edges: bad rows if an edge turns up beside them. */
  readonly strays: Entry[] = [];
  /** How many of its keys so far name a node. */
  nodeKeys = 0;
  members = 0;
  /** How many of those gave a row, or were counted in `unread` already. */
  membersRead = 0;
  /** Where its last member ended. */
  lastEnd: number | null = null;
  chroma?: ChromaLists;
  #unread?: Tally;
  #hasOnlyScrollKeys = true;
  /** Its place among its parent's members. */
  readonly #index: number;

  constructor(
    readonly parent: Frame | null,
    readonly key: string | undefined,
    readonly isList: boolean,
    readonly line: number,
    readonly span: Span,
    columns: Columns,
  ) {
    const name = key ?? "";
    const isNamedForEdges = EDGE_LISTS.test(name);
    const followsNodes = !isNamedForEdges && (parent?.nodeKeys ?? 0) >= (name === "relationship" ? 1 : 2);
    const outerList = parent?.parent;
    const isWrapper = !isList && WRAPPERS.includes(name) && (outerList?.listsEdges || outerList?.key === "points");
    this.isOpaque = Boolean(parent?.isOpaque || CARRIED.test(name) || followsNodes || isWrapper);
    this.listsEdges = isList && isNamedForEdges && !this.isOpaque;
    this.holdsRows = this.listsEdges;
    // A user who names the column of the sentence wants it read wherever it is.
    this.mayHoldSentences =
      columns.mapping.has("fact") || (parent?.mayHoldSentences !== false && !GRAPH_PARTS.test(name));
    this.#index = parent?.members ?? 0;
    parent?.noteKey(key);
  }

  /** Takes the key of one of its members, which in a list has none. */
  noteKey(key: string | number | undefined): void {
    this.#hasOnlyScrollKeys &&= typeof key !== "string" || SCROLL_KEYS.includes(key);
  }

  /** Whether it lists the points of one page of Qdrant, with nothing around it that could name a collection. */
  get isPage(): boolean {
    for (let outer = this.parent; outer; outer = outer.parent) if (!outer.#hasOnlyScrollKeys) return false;
    return this.key === "points";
  }

  /** Such as `users.1.memories`. The first document of a file adds no step. */
  get path(): string {
    if (!this.parent || (!this.parent.parent && this.#index === 0)) return "";
    return [this.parent.path, this.key ?? String(this.#index)].filter(Boolean).join(".");
  }

  /** What to call its members in a count of those that were not read. */
  get kind(): string {
    return this.key === undefined ? (this.parent?.kind ?? "other values") : `under ${quote(this.key)}`;
  }

  /** The records inside it that gave no row. They count only if it is no record itself. */
  get unread(): Tally {
    this.#unread ??= new Tally();
    return this.#unread;
  }

  /** Hands what was found in a frame that is no record to this one, its parent. */
  takeOver(child: Frame): void {
    this.holdsEdges ||= child.holdsEdges;
    this.holdsRows ||= child.holdsRows;
    if (child.holdsRows) {
      this.membersRead++;
      for (const [kind, count] of child.#unread?.counts ?? []) this.unread.add(kind, count);
    }
    // A list counts its own members.
    if (this.isList && !child.holdsRows) return;
    if (child.isList) this.unread.add(child.kind, child.members - child.membersRead);
    else if (!child.holdsRows && child.members > 0) this.unread.add(child.kind, 1);
  }
}
