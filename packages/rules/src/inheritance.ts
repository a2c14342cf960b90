import type { Instant } from "@compactor/contract";
import type { Period } from "./edge.ts";
import { endsBefore, isBefore, startOf } from "./time.ts";

/** A change in the ledger, named as the source of a vector. Vectors themselves never leave the database. */
export interface ChangeRef {
  run: number;
  seq: number;
  edge_id: string;
}

export type Embedding = "none" | "empty" | "own" | ChangeRef;

/** The fields of an edge that a merge can change. */
export interface InheritableFields {
  t_valid: Instant | null;
  provenance: string[] | null;
  embedding: Embedding;
}

/** What a dropped edge offers to its survivor. */
export interface OfferedFields extends Period {
  provenance: string[];
  embedding: boolean;
}

/** What the survivor took of a offered: enough to take it back. */
export interface InheritedFields {
  provenance?: { added: string[]; wasNull: boolean };
  t_valid?: { from: Instant; to: Instant };
  embedding?: { was: "none" | "empty" };
}

const lacksVector = (embedding: Embedding): embedding is "none" | "empty" =>
  embedding === "none" || embedding === "empty";

/** Null when the edge has nothing to offer. A vector passes only between identical facts. */
export function offeredBy(current: InheritableFields, t_invalid: Instant | null, exact: boolean): OfferedFields | null {
  const { t_valid } = current;
  const provenance = current.provenance ?? [];
  const embedding = exact && !lacksVector(current.embedding);
  return t_valid !== null || provenance.length > 0 || embedding ? { t_valid, t_invalid, provenance, embedding } : null;
}

/** A survivor's `t_valid` after a merge: the dropped edge's, if that is earlier and leaves no gap. */
export function inheritedStart(start: Instant | null, { t_valid, t_invalid }: Period): Instant | null {
  const own = startOf(start);
  const offered = startOf(t_valid);
  const reachesBack = own !== null && offered !== null && isBefore(offered, own) && !endsBefore(t_invalid, own);
  return reachesBack ? t_valid : start;
}

/** A survivor as merges, or their undoing, change it. Each step costs what it passes on, not what the survivor holds. */
class Survivor {
  private t_valid: Instant | null;
  private embedding: Embedding;
  private isNull: boolean;
  private readonly held: Set<string>;
  private readonly added = new Set<string>();
  private readonly removed = new Set<string>();

  constructor(readonly before: InheritableFields) {
    this.t_valid = before.t_valid;
    this.embedding = before.embedding;
    this.isNull = before.provenance === null;
    this.held = new Set(before.provenance);
  }

  get current(): InheritableFields {
    const provenance = [...(this.before.provenance ?? []).filter((item) => !this.removed.has(item)), ...this.added];
    const isNull = this.isNull && provenance.length === 0;
    return { t_valid: this.t_valid, provenance: isNull ? null : provenance, embedding: this.embedding };
  }

  /** Takes every source, an earlier start, and a vector if it has none. Null: took nothing. */
  inherit(offered: OfferedFields, origin: ChangeRef): InheritedFields | null {
    const inherited: InheritedFields = {};
    const added = [...new Set(offered.provenance)].filter((item) => !this.held.has(item));
    if (added.length > 0) {
      inherited.provenance = { added, wasNull: this.isNull && this.held.size === 0 };
      for (const item of added) {
        this.held.add(item);
        this.added.add(item);
      }
    }
    const from = this.t_valid;
    const to = inheritedStart(this.t_valid, offered);
    if (from !== null && to !== null && to !== from) {
      inherited.t_valid = { from, to };
      this.t_valid = to;
    }
    if (offered.embedding && lacksVector(this.embedding)) {
      inherited.embedding = { was: this.embedding };
      this.embedding = origin;
    }
    return inherited.provenance || inherited.t_valid || inherited.embedding ? inherited : null;
  }

  /** Gives back whatever of the inherited is still as it was given. Gifts go back newest first, before any `inherit`. */
  giveBack(inherited: InheritedFields, origin: ChangeRef): void {
    for (const item of inherited.provenance?.added ?? []) {
      if (this.held.delete(item)) this.removed.add(item);
    }
    if (inherited.provenance?.wasNull) this.isNull = true;
    if (inherited.t_valid && this.t_valid === inherited.t_valid.to) this.t_valid = inherited.t_valid.from;
    if (inherited.embedding && this.embedding === origin) this.embedding = inherited.embedding.was;
  }

  /** Inherits again after giving back, but nothing that the survivor had lost meanwhile: that was its owner's edit. */
  regain(offered: OfferedFields, origin: ChangeRef): InheritedFields | null {
    const { t_valid, embedding } = this.before;
    const startWasHeld = offered.t_valid !== null && t_valid !== null && !isBefore(offered.t_valid, t_valid);
    return this.inherit(
      {
        t_valid: startWasHeld ? offered.t_valid : null,
        t_invalid: offered.t_invalid,
        provenance: offered.provenance.filter((item) => this.removed.has(item)),
        embedding: offered.embedding && !lacksVector(embedding),
      },
      origin,
    );
  }

  /** The fields that differ from `before`; null if none does. */
  changes(): Partial<InheritableFields> | null {
    const changes: Partial<InheritableFields> = {};
    if (this.t_valid !== this.before.t_valid) changes.t_valid = this.t_valid;
    if (this.added.size > 0 || this.removed.size > 0) changes.provenance = this.current.provenance;
    if (this.embedding !== this.before.embedding) changes.embedding = this.embedding;
    return Object.keys(changes).length > 0 ? changes : null;
  }
}

/** The survivors of one batch, each made when it is first needed. */
export class Survivors {
  private readonly survivors = new Map<string, Survivor>();

  of(edge: InheritableFields & { id: string }): Survivor {
    const survivor = this.survivors.get(edge.id) ?? new Survivor(edge);
    this.survivors.set(edge.id, survivor);
    return survivor;
  }

  currentOf(edge: InheritableFields & { id: string }): InheritableFields {
    return this.survivors.get(edge.id)?.current ?? edge;
  }

  updates(): SurvivorUpdate[] {
    return [...this.survivors].flatMap(([id, survivor]) => {
      const changes = survivor.changes();
      return changes ? [{ id, ...changes }] : [];
    });
  }
}

export type SurvivorUpdate = Partial<InheritableFields> & { id: string };
