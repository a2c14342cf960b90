import { hash } from "node:crypto";
import type { BadLine, IncomingEdge } from "@compactor/contract";
import { FieldRules, fieldsOf, type Traits } from "@compactor/rules";
import { FileError, quote } from "./errors.ts";

const LINES_LISTED = 100;

/**
 * Finds the ids that stand on different facts. Rows with one id and the same nodes, words and owner are versions of one
 * edge, and no clash.
 */
export class IdClashes {
  /** By group, the ids that clash. */
  readonly ids = new Map<string | null, Set<string>>();
  readonly #first = new Map<string, { line: number; fact: string }>();
  readonly #lines: BadLine[] = [];
  readonly #rules = new FieldRules();

  /** Rows that come sorted by id need no memory of the ids before. */
  constructor(private readonly isSorted = false) {}

  get count(): number {
    return [...this.ids.values()].reduce((sum, { size }) => sum + size, 0);
  }

  /** Whether a refusal could list no more. */
  get isFull(): boolean {
    return this.#lines.length >= LINES_LISTED;
  }

  see(line: number, edge: IncomingEdge, group: string | null = null): void {
    const { id } = edge;
    if (id === undefined) return;
    const key = `${group ?? ""}\0${id}`;
    const first = this.#first.get(key);
    const fact = this.#factOf(edge);
    if (!first) {
      if (this.isSorted) this.#first.clear();
      this.#first.set(key, { line, fact });
    } else if (first.fact !== fact) {
      this.ids.set(group, (this.ids.get(group) ?? new Set<string>()).add(id));
      const problem = `the id ${quote(id)} is also on line ${first.line}, with other nodes, words or owner`;
      if (!this.isFull) this.#lines.push({ line, problem });
    }
  }

  /** The first clash in words, if there is one. */
  get example(): string | undefined {
    const [first] = this.#lines.toSorted((a, b) => a.line - b.line);
    return first && `line ${first.line}: ${first.problem}`;
  }

  /** Throws a `FileError` if any id clashes. */
  refuseAny(): void {
    if (!this.example) return;
    const advice =
      "To store every row, pass columns=id= (no column is the id); to keep only the last row of each id, pass on_repeated_id=last.";
    const lines = this.#lines.toSorted((a, b) => a.line - b.line);
    throw new FileError("repeated_id", `${this.example}. Nothing was stored. ${advice}`, null, { lines });
  }

  #factOf({ source, relation = "", target, fact = "", attributes = {} }: IncomingEdge): string {
    const owner = this.#rules.ownerOf({ match: "", fields: fieldsOf(Object.entries(attributes)) } as Traits);
    return hash("sha256", JSON.stringify([source, relation, target, fact, owner]), "base64");
  }
}
