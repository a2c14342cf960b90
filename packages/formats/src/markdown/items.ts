// In Markdown notes, each list item is a memory.
import MarkdownIt from "markdown-it";
import { type Entry, tooLong } from "../entries.ts";
import { fixedLayout } from "../layout.ts";
import { LIMITS } from "../limits.ts";
import type { Warnings } from "../warnings.ts";
import { Context } from "./context.ts";

export const LIST_ITEM = /^[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+\S/m;
export const HEADING = /^#{1,6} +\S/m;

const FRONT_MATTER = /^---[ \t]*(?:\r\n?|\n)[\w"' -]+:.*?[\r\n](?:---|\.\.\.)[ \t]*(?:\r\n?|\n|$)/s;

const KEYS = ["item", "context", "checked", "line"];
const LAYOUT = fixedLayout(["fact"], KEYS.length);

const KINDS: Record<string, string> = {
  paragraph_open: "paragraphs",
  fence: "code blocks",
  code_block: "code blocks",
  table_open: "tables",
  blockquote_open: "quotations",
  html_block: "blocks of HTML",
};

const parser = new MarkdownIt({ html: true });
// A memory is its text as written, so only the blocks need parsing.
parser.core.ruler.enableOnly(["normalize", "block"]);
// To Markdown, "[diet]: vegan" defines a link, and an item that says so would have no words.
parser.block.ruler.disable("reference");

/** A block of Markdown, from its first line up to but not including its last. */
interface Block {
  type: string;
  tag: string;
  from: number;
  to: number;
  /** Of a paragraph or a heading, without its marks. */
  text: string;
  children: Block[];
}

function blocksOf(text: string): Block[] {
  const top: Block[] = [];
  const open: Block[] = [];
  for (const { type, tag, map, nesting, content } of parser.parse(text, {})) {
    const parent = open.at(-1);
    if (nesting < 0) open.pop();
    else if (type === "inline" && parent) parent.text = content;
    else {
      const block = { type, tag, from: map?.[0] ?? 0, to: map?.[1] ?? 0, text: "", children: [] };
      (parent?.children ?? top).push(block);
      if (nesting > 0) open.push(block);
    }
  }
  return top;
}

const isList = ({ type }: Block): boolean => type.endsWith("_list_open");
const indentOf = (line = ""): number => line.search(/\S|$/);
const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+$/g) ?? [];

/** Reads notes a part at a time, so that memory does not grow with the file. */
class Notes {
  readonly found: Entry[] = [];
  readonly #context = new Context();
  /** The text that is not read yet. It begins with a block or item of the top level, so it parses as it would in place. */
  #rest = "";
  /** A block that has not ended is parsed again only once its text has doubled. */
  #enough = 0;
  #firstLine = 1;
  #lines: string[] = [];
  /** Where each of `#lines` starts in the whole text, and where the last one ends. */
  #offsets = [0];

  constructor(private readonly warnings: Warnings) {}

  write(text: string, isFinal: boolean): void {
    this.#rest += text;
    if (this.#rest.length < this.#enough && !isFinal) return;
    if (this.#offsets[0] === 0) this.#skipFrontMatter();
    this.#lines = linesOf(this.#rest);
    // The last line may go on in the next part.
    if (!isFinal) this.#lines.pop();
    this.#offsets.length = 1;
    for (const line of this.#lines) this.#offsets.push((this.#offsets.at(-1) as number) + line.length);

    const blocks = blocksOf(this.#lines.join(""));
    const last = blocks.at(-1);
    // So may the last block.
    const unfinished = isFinal || !last ? undefined : (isList(last) ? last.children : blocks).pop();
    for (const block of blocks) this.#readBlock(block, -1);
    const done = unfinished?.from ?? this.#lines.length;
    this.#advance(done, (this.#offsets[done] as number) - (this.#offsets[0] as number));
    this.#enough = Math.min(2 * this.#rest.length, LIMITS.lineLength);
    if (this.#rest.length > LIMITS.lineLength) throw tooLong(this.#firstLine);
  }

  #skipFrontMatter(): void {
    const [matter = ""] = FRONT_MATTER.exec(this.#rest) ?? [];
    if (matter) this.warnings.passOver("front matter");
    this.#advance(linesOf(matter).length, matter.length);
  }

  #advance(lines: number, length: number): void {
    this.#firstLine += lines;
    this.#offsets = [(this.#offsets[0] as number) + length];
    this.#rest = this.#rest.slice(length);
  }

  #textOf(from: number, to: number): string {
    return this.#lines.slice(from, to).join("").replace(/\s+/g, " ").trim();
  }

  /** `parentLine` is where the item that holds the block begins. */
  #readBlock(block: Block, parentLine: number): void {
    if (isList(block)) {
      for (const item of block.children) this.#readItem(item, block.tag === "ol" || item.from === parentLine);
    } else if (block.type === "heading_open" && parentLine < 0) {
      this.#context.enterSection(Number(block.tag.slice(1)), block.text);
    } else {
      if (KINDS[block.type]) this.warnings.passOver(KINDS[block.type] as string);
      this.#context.note(this.#textOf(block.from, block.to));
    }
  }

  #readItem(item: Block, isPinned: boolean): void {
    const [first] = item.children;
    const words = first?.type === "paragraph_open" ? first : undefined;
    if (words) this.#addEntry(item, words, isPinned);
    this.#context.enterItem(words?.text ?? this.#textOf(item.from, item.from + 1));
    for (const child of item.children.slice(words ? 1 : 0)) this.#readBlock(child, item.from);
    this.#context.leaveItem();
    this.#context.note(this.#outdentedIn(item));
  }

  /** To Markdown, a line such as "Bob:" right below an item belongs to it. To its writer, it introduces the next items. */
  #outdentedIn({ from, to }: Block): string {
    const indent = indentOf(this.#lines[from]);
    const outdented = this.#lines.slice(from + 1, to).filter((line) => indentOf(line) <= indent);
    return outdented.join(" ").replace(/\s+/g, " ").trim();
  }

  #addEntry(item: Block, words: Block, isPinned: boolean): void {
    const isAlone =
      words.from === item.from && this.#textOf(words.to, item.to) === "" && this.#outdentedIn(item) === "";
    const mustStay = isPinned || !isAlone;
    const line = this.#firstLine + item.from;
    const checked = /^\[x\]\s/i.test(words.text) || undefined;
    // No two items share a line, so as a field it keeps an item from merging with any other.
    const values = [words.text, this.#context.name, checked, mustStay ? line : undefined];
    const span = { start: this.#offsets[item.from] as number, end: this.#offsets[words.to] as number };
    this.found.push({
      line,
      size: span.end - span.start,
      fields: { keys: KEYS, values, layout: LAYOUT },
      row: null,
      span,
      mustStay,
    });
  }
}

export async function* markdownEntries(texts: AsyncIterable<string>, warnings: Warnings): AsyncGenerator<Entry[]> {
  const notes = new Notes(warnings);
  for await (const text of texts) {
    notes.write(text, false);
    yield notes.found.splice(0);
  }
  notes.write("", true);
  yield notes.found;
}
