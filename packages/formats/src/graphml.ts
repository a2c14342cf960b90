import sax, { type Tag } from "sax";
import { damaged, type Entry, tooLong } from "./entries.ts";
import { FileError, quote } from "./errors.ts";
import { parseJson } from "./json/tokens.ts";
import { LIMITS } from "./limits.ts";
import type { Warnings } from "./warnings.ts";

interface Key {
  name: string;
  isText: boolean;
}

/** NetworkX writes as `id` what only tells apart the edges between two nodes, such as `0` or a label. */
const UNIQUE_ID = /^(?:e\d+|[\da-f-]{32,36})$/i;

const nameOf = (tag: string): string => tag.slice(tag.indexOf(":") + 1);

function typed(text: string, { isText }: Key): unknown {
  const value = isText ? undefined : parseJson(text.toLowerCase());
  return value === undefined || typeof value === "object" ? text : value;
}

/** Collects an entry for each `<edge>`, as the XML goes by. */
class Graph {
  readonly found: Entry[] = [];
  readonly #parser = sax.parser(true);
  readonly #keys = new Map<string | undefined, Key>();
  readonly #defaults = new Map<string, unknown>();
  readonly #open: Tag[] = [];
  #edge: { line: number; data: Map<string, unknown> } | null = null;
  #text = "";
  /** Where the last tag outside an edge ended. */
  #start = 0;
  #ended = false;

  constructor(private readonly warnings: Warnings) {
    this.#parser.onopentag = (tag) => this.#enter(tag as Tag);
    this.#parser.onclosetag = () => this.#leave();
    this.#parser.ontext = this.#parser.oncdata = (text) => {
      this.#text += text;
    };
    this.#parser.onerror = ({ message }) => {
      throw this.#invalid(message.split("\n")[0]?.slice(0, 100) as string);
    };
  }

  get #line(): number {
    return this.#parser.line + 1;
  }

  write(text: string): void {
    this.#parser.write(text);
    if (this.#parser.position - this.#start > LIMITS.lineLength) throw tooLong(this.#edge?.line ?? this.#line);
  }

  end(): void {
    if (!this.#ended) throw this.#invalid("it is cut off");
    this.#parser.close();
  }

  #enter(tag: Tag): void {
    const name = nameOf(tag.name);
    if (this.#ended) throw this.#invalid("text after the end");
    if (this.#open.length === 0 && name !== "graphml") {
      throw new FileError("unknown_format", `the file is XML, but starts with ${quote(name)}; save it as GraphML`);
    }
    if (this.#open.push(tag) > 2 * LIMITS.nesting) {
      throw new FileError("nesting_too_deep", "the GraphML is nested too deeply", this.#line);
    }
    if (!this.#edge) this.#start = this.#parser.position;
    if (!this.#edge || name === "data" || name === "desc") this.#text = "";
    if (name === "key") {
      // Only keys are kept to the end.
      if (this.#start > LIMITS.heldBytes) throw this.#invalid("a key stands too far from the start");
      const { id = "", "attr.name": named = id, "attr.type": type = "string" } = tag.attributes;
      // The nodes' names are taken.
      this.#keys.set(id, { name: named.replace(/^(?:source|target)$/i, "data_$&"), isText: type === "string" });
    } else if (name === "node") {
      this.warnings.passOver("nodes");
    } else if (name === "hyperedge") {
      this.found.push(damaged(this.#line, "a hyperedge has no one source and target"));
    } else if (name === "edge") {
      if (this.#edge) throw this.#invalid("an edge lies inside another");
      this.#edge = { line: this.#line, data: new Map(this.#defaults) };
    }
  }

  #leave(): void {
    const { name: tag, attributes } = this.#open.pop() as Tag;
    const name = nameOf(tag);
    const parent = this.#open.at(-1);
    this.#ended = !parent;
    if (name === "default" && /^(?:edge|all)$/.test(parent?.attributes.for ?? "all")) {
      const key = this.#keys.get(parent?.attributes.id);
      if (key) this.#defaults.set(key.name, typed(this.#text, key));
    }
    if (!this.#edge) return;
    const { line, data } = this.#edge;
    if ((name === "data" || name === "desc") && nameOf(parent?.name ?? "") === "edge") {
      const key = this.#keys.get(attributes.key) ?? { name: attributes.key ?? name, isText: true };
      data.set(key.name, typed(this.#text, key));
    }
    if (name !== "edge") return;
    if (!data.has("description") && data.has("desc")) data.set("description", data.get("desc")).delete("desc");
    const { id, ...own } = attributes;
    const record = { ...own, ...(id && { [UNIQUE_ID.test(id) ? "edge_id" : "key"]: id }), ...Object.fromEntries(data) };
    const fields = { keys: Object.keys(record), values: Object.values(record) };
    this.found.push({ line, size: this.#parser.position - this.#start, fields, row: null });
    this.#edge = null;
  }

  #invalid(problem: string): FileError {
    return new FileError("invalid_graphml", `the GraphML is damaged: ${problem}`, this.#line);
  }
}

export async function* graphmlEntries(texts: AsyncIterable<string>, warnings: Warnings): AsyncGenerator<Entry[]> {
  const graph = new Graph(warnings);
  let afterReturn = false;
  for await (const text of texts) {
    // XML reads every line end as LF, which the library leaves to us.
    graph.write(text.slice(afterReturn && text[0] === "\n" ? 1 : 0).replace(/\r\n?/g, "\n"));
    afterReturn = text.endsWith("\r");
    yield graph.found.splice(0);
  }
  graph.end();
}
