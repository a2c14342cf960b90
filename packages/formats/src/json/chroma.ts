import type { Entry, Span } from "../entries.ts";
import { FileError } from "../errors.ts";
import { describeSize, LIMITS } from "../limits.ts";
import { unwrap } from "./records.ts";
import { isObject } from "./tokens.ts";

interface Member {
  value: unknown;
  line: number;
  span: Span;
}

export const CHROMA_LISTS = ["ids", "documents", "metadatas", "embeddings", "uris"];

/** About what a member costs in memory, beyond its text. */
const BYTES_PER_MEMBER = 100;

/** Chroma's `get` gives one list for each field. This collects the lists of one object, and joins them into rows. */
export class ChromaLists {
  readonly #lists = new Map<string, Member[]>();
  #bytes = 0;

  add(list: string, member: Member): void {
    // An object among the documents is a record of its own, of some other tool.
    if (list !== "metadatas" && isObject(member.value)) return;
    if (!this.#lists.get(list)?.push(member)) this.#lists.set(list, [member]);
    this.#bytes += member.span.end - member.span.start + BYTES_PER_MEMBER;
    if (this.#bytes > LIMITS.chromaBytes) {
      const problem = `Chroma's lists take over ${describeSize(LIMITS.chromaBytes)}`;
      throw new FileError("file_too_large", `${problem}; save one row a line, as NDJSON`, member.line);
    }
  }

  /** Null unless the lists are Chroma's. */
  rows(): Entry[] | null {
    const ids = this.#lists.get("ids");
    const hasWords = this.#lists.has("documents") || this.#lists.has("metadatas");
    if (!ids || !hasWords || ids.some(({ value }) => typeof value !== "string")) return null;
    for (const [name, members] of this.#lists) {
      if (members.length === ids.length) continue;
      const problem = `${name} has ${members.length} members, but ids has ${ids.length}`;
      throw new FileError("invalid_json", problem, members[0]?.line);
    }
    return ids.map((id, index) => this.#rowAt(index, id));
  }

  #rowAt(index: number, id: Member): Entry {
    const metadata = this.#lists.get("metadatas")?.[index];
    const record: Record<string, unknown> = {
      documents: null,
      metadata: isObject(metadata?.value) ? metadata.value : {},
    };
    const members: Span[] = [];
    for (const [name, list] of this.#lists) {
      const { value, span } = list[index] as Member;
      if (name !== "metadatas" && value !== null) record[name] = value;
      if (name !== "ids") members.push(span);
    }
    const { keys, values } = unwrap(record, "metadata");
    const { line } = this.#lists.get("documents")?.[index] ?? id;
    return {
      line,
      size: 0,
      fields: { keys, values },
      row: null,
      span: id.span,
      chroma: { members, metadata: metadata?.span },
    };
  }
}
