// In a guide, a `text` block shows what the `sh` block before it prints. Long lines may be wrapped, and `[…]` stands for
// lines that are left out. A second word on the fence, as in "sh mem0", names the only reader whom the block is for, so a
// block for a reader that no test plays, such as "sh claude", is not run.
import { expect } from "vitest";

export function blocksFor(reader: string, markdown: string) {
  const blocks: { language: string; code: string; output?: string; isMine: boolean }[] = [];
  for (const [, language, only = reader, body] of markdown.matchAll(/^```(\w+)(?: (\w+))?\n(.*?)^```$/gms)) {
    const isMine = only === reader;
    if (language !== "text") blocks.push({ language, code: body, isMine });
    else if (isMine) blocks[blocks.length - 1].output = body;
  }
  return blocks.filter(({ isMine }) => isMine);
}

const ID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
const LEFT_OUT = "[…]";

/** An estimate varies too, because a request to Claude holds the times at which its facts were recorded. */
const masked = (text: string) =>
  text
    .replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "TIME")
    .replace(/, \d+\.\d s$/gm, ", DURATION")
    .replace(/[\d,]+ tokens in and [\d,]+ out, \$[\d.]+/g, "ESTIMATE");

const unwrapped = (text: string) => text.trim().replace(/\s+/g, " ");
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Knows what each of a guide's words stands for on this machine. A reader copies ids from the output, and so does this. */
export class Transcript {
  private readonly meanings: Map<string, string>;

  constructor(meanings: Record<string, string>) {
    this.meanings = new Map(Object.entries(meanings));
  }

  translate(text: string) {
    return [...this.meanings].reduce((result, [shown, real]) => result.replaceAll(shown, real), text);
  }

  expectOutput(shown: string, printed: string, command: string) {
    const expected = masked(this.translate(shown));
    const parts = expected.split(LEFT_OUT).map((part) => escaped(unwrapped(part)).replace(ID, `(${ID.source})`));
    const match = new RegExp(`^${parts.join(".*?")}$`).exec(unwrapped(masked(printed)));
    // Comparing the two texts fails with a diff that a person can read.
    if (!match) return expect(masked(printed), command).toBe(expected);

    const shownIds = shown.match(ID) ?? [];
    for (const [place, id] of shownIds.entries()) {
      const real = match[place + 1];
      if (!this.meanings.has(id)) this.meanings.set(id, real);
      expect(real, `The id ${id}, in the output of ${command}`).toBe(this.meanings.get(id));
    }
  }
}
