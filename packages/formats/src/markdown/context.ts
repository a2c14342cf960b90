import { abridge, digestOf } from "../abridge.ts";

/** A section under a heading, or an item that has children. */
interface Scope {
  /** Of a heading; 0 for the whole file, and undefined for an item. */
  level?: number;
  title: string;
  /** The last block in it that is no list. */
  introduction: string;
  /** The digest of that block, and one of all such blocks so far, in their order. */
  lastDigest: string;
  digest: string;
}

const newScope = (title: string, level?: number): Scope => ({
  level,
  title: abridge(title),
  introduction: "",
  lastDigest: "",
  digest: "",
});

/** What stands above a list item and may tell what it is about. Only items with one context can merge. */
export class Context {
  readonly #scopes = [newScope("", 0)];

  /**
   * Such as `Food > Likes:`. A paragraph further up may say whose likes these are, so where a scope has several,
   * a digest of them all is added.
   */
  get name(): string | undefined {
    const parts = this.#scopes.flatMap(({ title, introduction, lastDigest, digest }) => [
      title,
      digest === lastDigest ? introduction : `${introduction} #${digest}`,
    ]);
    return abridge(parts.filter(Boolean).join(" > ")) || undefined;
  }

  enterSection(level: number, title: string): void {
    while ((this.#scopes.at(-1)?.level ?? 0) >= level) this.#scopes.pop();
    this.#scopes.push(newScope(title, level));
  }

  enterItem(text: string): void {
    this.#scopes.push(newScope(text));
  }

  leaveItem(): void {
    this.#scopes.pop();
  }

  /** Takes the text of a block that is neither a heading nor a list. */
  note(text: string): void {
    if (text === "") return;
    const scope = this.#scopes.at(-1) as Scope;
    const digest = digestOf(text);
    scope.introduction = abridge(text);
    // A block that has stood before counts again, as when two people take turns, unless it merely repeats the last.
    if (digest !== scope.lastDigest) scope.digest = scope.digest ? digestOf(scope.digest + digest) : digest;
    scope.lastDigest = digest;
  }
}
