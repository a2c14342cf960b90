// What a survivor inherits from the edges that merge into it, and how an undo takes that back.
import type { Instant } from "@compactor/contract";
import { inheritedStart } from "./dates.ts";
import type { Dates, Period } from "./edge.ts";
import { isBefore, startOf } from "./time.ts";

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
  created_at: Instant | null;
  provenance: string[] | null;
  embedding: Embedding;
}

export type SurvivorUpdate = Partial<InheritableFields> & { id: string };

/** What a dropped edge offers to its survivor. It is a stored format. */
export interface OfferedFields extends Period {
  provenance: string[];
  embedding: boolean;
  created_at?: Instant;
}

/** What the survivor took of an offer: enough to take it back. It is a stored format. */
export interface InheritedFields {
  provenance?: { added: string[]; wasNull: boolean };
  t_valid?: { from: Instant | null; to: Instant };
  created_at?: { from: Instant | null; to: Instant };
  embedding?: { was: "none" | "empty" };
}

/** Which of its fields, besides its sources, a dropped edge passes on. */
export interface Passing {
  start: boolean;
  /** Only between identical facts. */
  vector: boolean;
  /** Only to an older, fuller edge, so that a fact which was said again today does not look old. */
  createdAt: boolean;
}

const lacksVector = (embedding: Embedding): embedding is "none" | "empty" =>
  embedding === "none" || embedding === "empty";

/** Null when the edge has nothing to offer. */
export function offeredBy(edge: InheritableFields, t_invalid: Instant | null, passes: Passing): OfferedFields | null {
  const t_valid = passes.start ? edge.t_valid : null;
  const provenance = edge.provenance ?? [];
  const embedding = passes.vector && !lacksVector(edge.embedding);
  const created_at = (passes.createdAt && edge.created_at) || undefined;
  const isEmpty = t_valid === null && provenance.length === 0 && !embedding && !created_at;
  return isEmpty ? null : { t_valid, t_invalid, provenance, embedding, created_at };
}

type SurvivingEdge = InheritableFields & Dates & { id: string };

/** A survivor as merges, or their undoing, change it. Each step costs what it passes on, not what the survivor holds. */
class Survivor {
  readonly dates: Dates;
  private embedding: Embedding;
  private isNull: boolean;
  private readonly held: Set<string>;
  private readonly added = new Set<string>();
  private readonly removed = new Set<string>();

  constructor(readonly before: SurvivingEdge) {
    this.dates = { t_valid: before.t_valid, t_invalid: before.t_invalid, created_at: before.created_at };
    this.embedding = before.embedding;
    this.isNull = before.provenance === null;
    this.held = new Set(before.provenance);
  }

  get current(): InheritableFields {
    const provenance = [...(this.before.provenance ?? []).filter((item) => !this.removed.has(item)), ...this.added];
    const isNull = this.isNull && provenance.length === 0;
    return { ...this.dates, provenance: isNull ? null : provenance, embedding: this.embedding };
  }

  /** Takes every source, an earlier start, a later `created_at`, and a vector if it has none. Null: took nothing. */
  inherit(offered: OfferedFields, origin: ChangeRef): InheritedFields | null {
    const { dates } = this;
    const inherited: InheritedFields = {};
    const added = [...new Set(offered.provenance)].filter((item) => !this.held.has(item));
    if (added.length > 0) {
      inherited.provenance = { added, wasNull: this.isNull && this.held.size === 0 };
      for (const item of added) {
        this.held.add(item);
        this.added.add(item);
      }
    }
    const start = inheritedStart(dates, offered);
    if (start !== null && start !== dates.t_valid) {
      inherited.t_valid = { from: dates.t_valid, to: start };
      dates.t_valid = start;
    }
    if (offered.created_at && (dates.created_at === null || isBefore(dates.created_at, offered.created_at))) {
      inherited.created_at = { from: dates.created_at, to: offered.created_at };
      dates.created_at = offered.created_at;
    }
    if (offered.embedding && lacksVector(this.embedding)) {
      inherited.embedding = { was: this.embedding };
      this.embedding = origin;
    }
    return Object.keys(inherited).length > 0 ? inherited : null;
  }

  /** Gives back whatever is still as it was inherited. Merges go back newest first, before any `inherit`. */
  giveBack(inherited: InheritedFields, origin: ChangeRef): void {
    for (const item of inherited.provenance?.added ?? []) {
      if (this.held.delete(item)) this.removed.add(item);
    }
    if (inherited.provenance?.wasNull) this.isNull = true;
    for (const time of ["t_valid", "created_at"] as const) {
      const change = inherited[time];
      if (change && this.dates[time] === change.to) this.dates[time] = change.from;
    }
    if (inherited.embedding && this.embedding === origin) this.embedding = inherited.embedding.was;
  }

  /** Inherits again after giving back, but nothing that the survivor had lost meanwhile: that was its owner's edit. */
  regain(offered: OfferedFields, origin: ChangeRef): InheritedFields | null {
    const { created_at, embedding } = this.before;
    const start = startOf(this.before.t_valid);
    const startWasHeld = offered.t_valid !== null && start !== null && !isBefore(offered.t_valid, start);
    const createdAtWasHeld = offered.created_at && created_at !== null && !isBefore(created_at, offered.created_at);
    return this.inherit(
      {
        t_valid: startWasHeld ? offered.t_valid : null,
        t_invalid: offered.t_invalid,
        created_at: createdAtWasHeld ? offered.created_at : undefined,
        provenance: offered.provenance.filter((item) => this.removed.has(item)),
        embedding: offered.embedding && !lacksVector(embedding),
      },
      origin,
    );
  }

  /** The fields that differ from `before`; null if none does. */
  changes(): Partial<InheritableFields> | null {
    const changes: Partial<InheritableFields> = {};
    if (this.dates.t_valid !== this.before.t_valid) changes.t_valid = this.dates.t_valid;
    if (this.dates.created_at !== this.before.created_at) changes.created_at = this.dates.created_at;
    if (this.added.size > 0 || this.removed.size > 0) changes.provenance = this.current.provenance;
    if (this.embedding !== this.before.embedding) changes.embedding = this.embedding;
    return Object.keys(changes).length > 0 ? changes : null;
  }
}

/** The survivors of one batch, each made when it is first needed. */
export class Survivors {
  private readonly survivors = new Map<string, Survivor>();

  of(edge: SurvivingEdge): Survivor {
    const survivor = this.survivors.get(edge.id) ?? new Survivor(edge);
    this.survivors.set(edge.id, survivor);
    return survivor;
  }

  currentOf(edge: SurvivingEdge): InheritableFields {
    return this.survivors.get(edge.id)?.current ?? edge;
  }

  /** The edge with the dates that it has inherited so far. */
  redated<Surviving extends SurvivingEdge>(edge: Surviving): Surviving {
    const survivor = this.survivors.get(edge.id);
    return survivor ? { ...edge, ...survivor.dates } : edge;
  }

  updates(): SurvivorUpdate[] {
    return [...this.survivors].flatMap(([id, survivor]) => {
      const changes = survivor.changes();
      return changes ? [{ id, ...changes }] : [];
    });
  }
}
