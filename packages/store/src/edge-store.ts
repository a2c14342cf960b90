import {
  type ChangeStage,
  type EdgeCounts,
  type FieldChoice,
  type Instant,
  InvalidInput,
  type Notice,
  type ResolvedEdge,
  type StoreDefaults,
  type Edge as WholeEdge,
} from "@compactor/contract";
import type { Database, Ledger, Paging, Range, Run, Search, Slice, Tx } from "@compactor/ledger";
import type { BatchToApply, Copy, Edge, Fields, Merge, Pair, Timeline, Traits } from "@compactor/rules";
import type { ImportChoices, IncomingRow, Stored } from "./importing.ts";
import type { Mark, MarksWanted } from "./marks.ts";
import type { NodeStore } from "./nodes.ts";
import type { BlockShare, EdgeVector, VectorSource } from "./vectors.ts";

/** A store as the settings name it. Nothing connects until it is opened. */
export interface StoreSource {
  /** Checks the store as it now is. `database` holds the ledger. */
  open(database: Database): Promise<EdgeStore>;
  /** Checks a store in another database, which needs no ledger for that. */
  check?(): Promise<void>;
  /** For a store in another database: finds out what became of the project's unsettled batch, and records it. */
  settleBatch?(database: Database, project: string): Promise<void>;
  close?(): Promise<void>;
}

export interface EdgeFilter {
  project: string;
  includeDeleted?: boolean;
  /** In an edge's id, nodes, relation and fact together. */
  search?: Search;
  /** Leaves out the edges that `explainUnexported` is about. A page shows those, with a note for their attributes. */
  isExport?: boolean;
}

/** Wherever the edges live. Its faults are `DatabaseError`s, whose code tells an outage from a refused row. */
export interface EdgeStore extends StoreDefaults {
  name: string;
  /** Identifies the store, so that a run is never carried out on another than it was made for. */
  fingerprint: string;
  /** What the store's description adds to every run's choice of other fields. */
  fieldChoice?: FieldChoice;
  /** Why a run could not set a `t_invalid` here, if so. */
  cannotEnd?: string;
  /** Whether a merged edge stays in the store until it is purged. */
  softDeletes?: boolean;
  /** Its memories are plain sentences, whose `source` and `target` are empty. */
  lacksNodes?: boolean;
  /** The projects that have edges, by name. `patient` lifts the time limit of a request. */
  listProjects(among: readonly string[] | "all", paging: Paging, patient?: boolean): Promise<Slice<string>>;
  listEdges(filter: EdgeFilter, paging: Paging): Promise<Slice<WholeEdge>>;
  /** Names the edges that an export has to leave out, if there are any. */
  explainUnexported?(filter: EdgeFilter): Promise<string | undefined>;
  /** Also finds a merged edge that has left the store, while the ledger holds it. */
  findEdge(project: string, id: string): Promise<ResolvedEdge | undefined>;
  /** Live or not. */
  readEdges(project: string, ids: string[]): Promise<Edge[]>;
  countEdges(project: string, staleBefore: Instant | null): Promise<EdgeCounts>;
  /** Null for a project of over `atMost` edges. */
  countEdgesIfFew(projects: string[], staleBefore: Instant | null, atMost: number): Promise<(EdgeCounts | null)[]>;
  /** Gives one mark for each edge, in any order. */
  readMarks(project: string, wanted: MarksWanted, onMark: (mark: Mark) => void): Promise<void>;
  /** Only the built-in table takes imports. */
  importEdges?(project: string, rows: AsyncIterable<IncomingRow[]>, choices?: ImportChoices): Promise<Stored>;
  /** The store's nodes, if they can merge; otherwise the reason why not, if the store can give one. */
  nodes?: NodeStore | string;
  forRun(run: Run, ledger: Ledger): RunEdges;
}

/**
 * One project's edges, as a run works on them. An edge is *mergeable* if it is live, not stale, and not planned away as
 * a copy or planned to end. Tier 2 *scans* those, but of the copies that were kept as events only the newest. `tx` holds
 * the plan so far, and must not idle for ten seconds.
 */
export interface RunEdges extends Pick<EdgeStore, "cannotEnd" | "lacksNodes"> {
  /** The stages whose changes undo could not take back here, if any. */
  irreversible?: { stages: ChangeStage[]; because: string };
  /** Whatever the scope, only edges between the same two nodes can merge here. */
  sameNodesOnly?: boolean;
  /** Whether a survivor can take a later `created_at`. */
  canRedate: boolean;
  /** If other writers wait for only part of a batch's time, about what share that is. */
  heldShare?: number;
  hasLiveEdges(): Promise<boolean>;
  /** Skips the planned merges that would lose something beside their edge. Says why, if there were any. */
  skipLossyMerges?(tx: Tx): Promise<string | undefined>;
  /** Live or not, newest first. Here and below, long facts may wait in `SpilledTexts`: keep the edge, not a copy. */
  readEdges(tx: Tx, ids: string[]): Promise<Edge[]>;
  /** By id, the fields that the store's description lists as bookkeeping, and that are therefore not among an edge's traits. */
  readBookkeeping?(tx: Tx, ids: string[]): Promise<Map<string, Fields>>;
  /** Those of the ids that are mergeable edges, newest first. */
  readMergeable(tx: Tx, ids: string[]): Promise<Edge[]>;
  /** The mergeable edges with the same words as one of these edges. */
  readCopiesOf(tx: Tx, ids: string[]): Promise<Edge[]>;
  /** Holds at least the edges that could lie between two of these. */
  readTimeline(tx: Tx, edges: Edge[]): Promise<Timeline>;
  /** Plans the merges among mergeable edges of equal words, and returns how many. */
  planCopies(tx: Tx, place: PlaceCopy): Promise<number>;
  /**
   * Sets of mergeable edges' ids, each with one source and one target. Where several spellings fold alike, all their mergeable edges
   * are in one set. The rules sort out whatever else is there.
   */
  readLookalikes(tx: Tx): Promise<string[][]>;
  /** Plans the stages `stale` and `purge`, sparing the edges that supersede others. */
  planErasures(tx: Tx): Promise<Census>;
  /** The traits of the scanned edges, each with the number of edges that have them. */
  countTraits(onTraits: (traits: Traits, edges: number) => void): Promise<void>;
  /** The ids of the scanned edges that share their two nodes and agree in their fields, group by group. */
  readSameNodeGroups(withEmptyNodes: boolean): Promise<string[][]>;
  /** The texts that have neither a stored vector nor a cached one. The cached ones count as used. */
  readTextsToEmbed(model: string): Promise<string[]>;
  /** About how long the vectors are; 0 if there are none. */
  sampleDimensions(model?: string): Promise<number>;
  /** A mergeable edge without a vector has the one that it is planned to inherit. */
  streamVectors(source: VectorSource, share: BlockShare, onVector: (edge: EdgeVector) => void): Promise<void>;
  /**
   * Every scanned edge, with a text that changes whenever its vector or group does, by whatever means; or an empty one.
   * A store that cannot tell without reading the vectors leaves this out.
   */
  listVersions?(source: VectorSource, onEdge: (id: string, version: string) => void): Promise<void>;
  /** Carries out what `recheckerOf` clears in a range of one stage. No crash may part a change from `recordApplied`. */
  applyBatch(range: Range, lastTry: boolean): Promise<BatchToApply>;
  /** Reverts a range between `checkUndo` and `recordUndone`. Returns how many changes wait for a lock. */
  undoBatch(range: Range, lastTry: boolean): Promise<number>;
}

/**
 * Says into which edge a copy merges, if any. Ask group by group, and in each from newest to oldest. There is no need to
 * ask where the two have equal other fields, no decision names their words, and nothing in their dates or words calls
 * for a rule of time.
 */
export type PlaceCopy = (newest: Copy, copy: Copy, timeline: Timeline) => Merge | undefined;

/** For groups of copies that are in memory, each newest first. */
export function mergesAmong(groups: Edge[][], place: PlaceCopy, timeline: Timeline): Pair[] {
  return groups.flatMap(([newest, ...copies]) =>
    copies.flatMap((drop) => {
      const merge = place(newest as Edge, drop, timeline);
      return merge ? [{ keep: merge.into as Edge, drop, interrupted: merge.interrupted }] : [];
    }),
  );
}

export interface Census {
  edges: number;
  live: number;
  stale: number;
  unsetEnds: number;
  /** For each cause that keeps some rows out of the run: how many, and what to try. */
  passedOver?: Notice[];
}

/** Throws `InvalidInput` if a run with this input could do nothing here. */
export function requireFit(
  { lacksNodes, cannotEnd }: Pick<EdgeStore, "lacksNodes" | "cannotEnd">,
  { scope, end_replaced }: { scope?: string; end_replaced?: boolean },
): void {
  if (cannotEnd && end_replaced) throw new InvalidInput("end_replaced", `cannot be used here. ${cannotEnd}`);
  if (lacksNodes && scope === "same_nodes") {
    throw new InvalidInput("scope", 'cannot be "same_nodes", as these memories have no nodes: use "project"');
  }
}
