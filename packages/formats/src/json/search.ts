import { abridge } from "../abridge.ts";
import { type Columns, explainUnknownKeys, unknownFormat } from "../columns.ts";
import { LIGHTRAG } from "../dialects.ts";
import { damaged, type Entry, type Fields, tooLong } from "../entries.ts";
import { FileError, quote } from "../errors.ts";
import type { Layout } from "../layout.ts";
import { LIMITS } from "../limits.ts";
import type { Warnings } from "../warnings.ts";
import { CHROMA_LISTS, ChromaLists } from "./chroma.ts";
import { Frame } from "./frame.ts";
import { Matrix } from "./lightrag-matrix.ts";
import { observationsOf, UNOBSERVED } from "./mcp.ts";
import { fieldsOf, isMcpEntity, isNeo4jNode, type JsonObject } from "./records.ts";
import { isObject } from "./tokens.ts";

/** An entry that a record around it may yet claim as a part of itself. */
interface Found {
  entry: Entry;
  start: number;
  /** For a row that names no group: its kind, and the list that it stands in. */
  ungrouped?: { kind: "edge" | "sentence" | "observation"; list: Frame };
}

const MOST_STRAYS = 10_000;

/** Finds the edges, sentences and observations of a JSON document at any depth, as its values go by. */
export class EdgeSearch {
  readonly matrix = new Matrix((entry) => this.#found.push({ entry, start: 0 }));
  readonly #found: Found[] = [];
  /** The file itself, as a list of its documents. */
  readonly #top: Frame;
  #current: Frame;
  #depth = 0;
  #offset = 0;
  #isRecognised = false;
  #sampleKeys: readonly string[] | null = null;
  #sampleDepth = 0;
  readonly #firstLists = new Map<string, Frame>();
  #laterList: { list: Frame; name: string } | undefined;

  constructor(
    private readonly columns: Columns,
    private readonly warnings: Warnings,
  ) {
    this.#top = new Frame(null, undefined, true, 1, { start: 0, end: 0 }, columns);
    this.#current = this.#top;
  }

  get depth(): number {
    return this.#depth;
  }

  /** `start` is that of its key, if it has one. */
  open(key: string | undefined, isList: boolean, line: number, start: number, valueStart: number): void {
    if (this.#depth++ > 2 * LIMITS.nesting)
      throw new FileError("nesting_too_deep", "the JSON is nested too deeply", line);
    this.#current = new Frame(this.#current, key, isList, line, { start, end: start, valueStart }, this.columns);
    this.#isRecognised ||= this.#current.listsEdges;
  }

  /** Takes each finished value. True if its parent need not keep it. */
  value(value: unknown, key: string | number | undefined, line: number, start: number, end: number): boolean {
    const frame = typeof value === "object" && value !== null ? this.#close(end) : null;
    const parent = this.#current;
    const namesNode = typeof key === "string" && this.columns.namesNode(key);
    if (namesNode) parent.nodeKeys++;
    parent.noteKey(key);
    if (this.depth === 1) this.#noteMatrix(value, key, start, end);
    if (parent.isList && CHROMA_LISTS.includes(parent.key ?? "") && parent.parent?.isOpaque === false) {
      parent.parent.chroma ??= new ChromaLists();
      const span = frame?.span ?? { start, end, previousEnd: parent.lastEnd };
      parent.parent.chroma.add(parent.key as string, { value, line: frame?.line ?? line, span });
    }
    const isSearched = frame !== null && !frame.isOpaque;
    if (isSearched && isObject(value) && this.#readRecord(value, frame)) parent.membersRead++;
    else {
      if (isSearched) parent.takeOver(frame);
      if (!isObject(value) && parent.isList && !parent.isOpaque && !frame?.holdsRows)
        this.#noteOther(value, frame?.line ?? line);
    }
    parent.members++;
    parent.lastEnd = end;
    this.#offset = end;
    // What is too large to be an edge is kept only as far as is needed to tell whether it was meant as one.
    const isOversize = end - parent.span.start > LIMITS.lineLength;
    return frame?.holdsEdges || (isOversize && !namesNode);
  }

  end(line: number): void {
    const top = this.#top;
    if (!this.#isRecognised && !top.holdsRows) throw unknownFormat("no memories in this JSON", this.#sampleKeys ?? []);
    this.matrix.end(line);
    if (top.holdsRows) top.unread.add(top.kind, top.members - top.membersRead);
    for (const [kind, count] of top.unread.counts) this.warnings.passOver(kind, count);
  }

  /** The entries so far that can no longer turn out to lie inside a record, since it would be too long. */
  takeSettled(): Entry[] {
    const isOpen = ({ start }: Found): boolean => this.depth > 0 && this.#offset - start <= LIMITS.lineLength;
    const firstOpen = this.#found.findIndex(isOpen);
    return this.#found.splice(0, firstOpen < 0 ? this.#found.length : firstOpen).map((found) => this.#withList(found));
  }

  #close(end: number): Frame {
    const frame = this.#current;
    this.#current = frame.parent as Frame;
    frame.span.end = end;
    // No commas stand between documents.
    if (--this.#depth > 0) frame.span.previousEnd = this.#current.lastEnd;
    return frame;
  }

  #noteMatrix(value: unknown, key: unknown, start: number, end: number): void {
    if (key === "embedding_dim") this.matrix.dimension = value;
    if (key !== "matrix" || typeof value !== "string") return;
    this.matrix.early = value;
    Object.assign(this.matrix.vectors, { start, end });
  }

  /** For a member of a list that is no object. */
  #noteOther(value: unknown, line: number): void {
    const { listsEdges, strays } = this.#current;
    if (Array.isArray(value) && value.length === 0) this.#isRecognised ||= this.depth === 0;
    // Numbers are most of a file with vectors, so a list of them is noted only once.
    else if (typeof value !== "number" || listsEdges || strays.length === 0) {
      this.#noteStray(line, `an edge must be an object, not ${quote(value)}`);
    }
  }

  /** False if the object is no record, but perhaps holds some. */
  #readRecord(record: JsonObject, frame: Frame): boolean {
    const { line, span } = frame;
    const parent = this.#current;
    if (isNeo4jNode(record, this.columns)) {
      parent.unread.add("nodes", 1);
      return this.#add([], frame);
    }
    if (isMcpEntity(record, this.columns) && !frame.holdsEdges) {
      requireShort(frame);
      const entries = observationsOf(record, line, span);
      if (!entries[0]?.fields) parent.unread.add(UNOBSERVED, 1);
      return this.#add(entries, frame, { kind: "observation", list: parent });
    }
    const fields = fieldsOf(record, this.columns, line);
    const layout = this.columns.layoutWithNodes(fields.keys, line) ?? this.#sentenceLayout(fields, frame);
    if (!layout) {
      const chromaRows = frame.holdsRows ? null : frame.chroma?.rows();
      if (chromaRows) return this.#add(chromaRows, frame, { kind: "sentence", list: frame });
      if (parent.isList && !frame.holdsRows) this.#noteSample(fields.keys);
      if (!frame.holdsRows && (parent.isList || frame.nodeKeys > 0))
        this.#noteStray(line, explainUnknownKeys(fields.keys));
      return false;
    }
    requireShort(frame);
    const hasNodes = layout.at.target !== undefined;
    if (hasNodes) this.#noteEdge(frame);
    frame.holdsEdges = hasNodes;
    const entry = { line, size: span.end - span.start, fields, row: null, span };
    if (layout.dialect === LIGHTRAG && this.depth === 2) {
      this.#add([], frame);
      this.matrix.addRow(entry);
      return true;
    }
    const isUngrouped = layout.at.group === undefined;
    return this.#add([entry], frame, isUngrouped ? { kind: hasNodes ? "edge" : "sentence", list: parent } : undefined);
  }

  /** A sentence is a member of a list, or a document that holds no other rows. */
  #sentenceLayout(fields: Fields, frame: Frame): Layout | null {
    const parent = this.#current;
    if (!parent.isList || !parent.mayHoldSentences) return null;
    // An empty key, such as Chroma's `data`, does not make a row of what holds rows.
    if ((frame.holdsRows || frame.chroma) && !this.columns.mayHaveSentence(fields, frame.line)) return null;
    if (!frame.holdsEdges && !(this.depth === 0 && frame.holdsRows)) return this.columns.layoutOf(fields, frame.line);
    if (this.columns.mayHaveSentence(fields, frame.line)) frame.unread.add("texts beside a list of rows", 1);
    return null;
  }

  /** An object closes before those around it, so the keys to offer are those of the shallowest member of a list. */
  #noteSample(keys: readonly string[]): void {
    if (this.#sampleKeys && (this.depth === 0 || this.depth >= this.#sampleDepth)) return;
    this.#sampleKeys = keys;
    this.#sampleDepth = this.depth;
  }

  #noteEdge({ holdsEdges, line }: Frame): void {
    if (holdsEdges) {
      const problem = "this object has a source and a target, but also holds other edges";
      throw new FileError("ambiguous_columns", `${problem}; save the edges as one plain list, or as NDJSON`, line);
    }
    const list = this.#current;
    if (list.strays.length >= MOST_STRAYS) {
      throw new FileError("invalid_json", `this edge follows ${MOST_STRAYS} or more values that are not edges`, line);
    }
    list.listsEdges = true;
    list.holdsEdges = true;
  }

  /** The entries of one record take the place of all that was found inside it. */
  #add(entries: Entry[], frame: Frame, ungrouped?: Found["ungrouped"]): true {
    const { start } = frame.span;
    const list = this.#current;
    while ((this.#found.at(-1)?.start ?? -1) > start) this.#found.pop();
    for (const entry of list.listsEdges ? list.strays.splice(0) : []) this.#addBadRow(entry, start);
    for (const entry of entries) this.#found.push({ entry, start, ungrouped });
    list.holdsRows = true;
    return true;
  }

  #noteStray(line: number, problem: string): void {
    const { listsEdges, strays } = this.#current;
    if (listsEdges) this.#addBadRow(damaged(line, problem), this.#offset);
    else if (strays.length < MOST_STRAYS) strays.push(damaged(line, problem));
  }

  #addBadRow(entry: Entry, start: number): void {
    this.#found.push({ entry, start });
    this.#current.membersRead++;
  }

  /** Two lists may be two people's memories, so the rows of a later list get a field that keeps them apart. */
  #withList({ entry, ungrouped }: Found): Entry {
    if (!ungrouped) return entry;
    const { kind } = ungrouped;
    // The pages of one collection count as one list.
    const list = ungrouped.list.isPage ? this.#top : ungrouped.list;
    if (!this.#firstLists.has(kind)) this.#firstLists.set(kind, list);
    if (this.#firstLists.get(kind) === list) return entry;
    if (this.#laterList?.list !== list) {
      this.#laterList = { list, name: abridge(list.path) || "." };
      this.warnings.add("several_lists", list.line);
    }
    return { ...entry, foundIn: this.#laterList.name };
  }
}

function requireShort({ span, line }: Frame): void {
  if (span.end - span.start > LIMITS.lineLength) throw tooLong(line);
}
