import type {
  ChangeFlag,
  ChangeStage,
  ChangeState,
  Decider,
  DecisionInput,
  Delivery,
  FieldDifference,
  FinalStatus,
  Instant,
  KeptReason,
  Notice,
  Outcome,
  Outcomes,
  RunDetails,
  RunInput,
  RunKind,
  RunStatus,
  SkipReason,
  StageCounts,
  SweepDefinition,
  SweepKind,
  Verdict,
} from "@compactor/contract";
import type { Ending, InheritedFields, Move, OfferedFields } from "@compactor/rules";
import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  customType,
  index,
  integer,
  jsonb,
  numeric,
  pgSchema,
  primaryKey,
  real,
  text,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import { toInstant } from "./values.ts";

export const compactor = pgSchema("compactor");

const instant = customType<{ data: Instant; driverData: string }>({
  dataType: () => "timestamp with time zone",
  fromDriver: (value) => toInstant(value),
});
/** Text in byte order, which is also the fastest to index. */
const key = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });
const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });
/** `runs.number`. It is no foreign key, as checking one would slow a plan of millions of rows. */
const runNumber = () => bigint({ mode: "number" }).notNull();

export const edges = compactor.table(
  "edges",
  {
    project: key().notNull(),
    // Ids that are generated later sort later. The time keeps them clear of ids imported from another installation.
    id: key()
      .notNull()
      .default(
        sql`'f' || floor(extract(epoch from now()))::bigint || '-' || lpad(nextval('compactor.edge_numbers')::text, 15, '0')`,
      ),
    source: text().notNull().default(""),
    target: text().notNull().default(""),
    relation: text().notNull().default(""),
    fact: text().notNull().default(""),
    embedding: real().array(),
    t_valid: instant(),
    t_invalid: instant(),
    created_at: instant().notNull().default(sql`now()`),
    provenance: text().array().notNull().default(sql`'{}'`),
    attributes: jsonb().$type<Record<string, unknown>>().notNull().default({}),
    deleted_at: instant(),
    merged_into: key(),
  },
  (table) => [primaryKey({ columns: [table.project, table.id] })],
);

export const edgeNumbers = compactor.sequence("edge_numbers");

/** Digests of everything that a run's plan depends on, by which a schedule tells that a project has not changed. */
export interface Baseline {
  /** As the run began. */
  read?: string;
  /** As the run ended, if it left nothing that another could find. */
  left?: string;
  /** What it left is a plan, which stands only while it can be applied. */
  isPlan?: true;
}

export const runs = compactor.table(
  "runs",
  {
    id: uuid().primaryKey(),
    number: bigint({ mode: "number" }).generatedAlwaysAsIdentity().unique(),
    project: key().notNull(),
    kind: text().$type<RunKind>().notNull(),
    parent_id: uuid(),
    status: text().$type<RunStatus>().notNull(),
    input: jsonb().$type<RunInput>().notNull(),
    /** The fingerprint of the table description that the run was made for. */
    edge_table: text().notNull(),
    workflow_id: text().notNull(),
    /** Null until a workflow has begun the run, and for a run that is carried out in process. */
    workflow_run_id: text().unique(),
    /** Rises with each attempt at each stage. Only the latest attempt may write. */
    fence: bigint({ mode: "number" }).notNull().default(0),
    requested_by: text(),
    /** A hash of the caller's key and `Idempotency-Key`, and one of the request that used it. */
    idempotency_key: text().unique(),
    request_hash: text(),
    as_of: instant(),
    details: jsonb().$type<Partial<RunDetails>>().notNull().default({}),
    /** Messages by code, so that a retried stage warns once. */
    warnings: jsonb().$type<Record<string, string>>().notNull().default({}),
    error: jsonb().$type<Notice>(),
    created_at: instant().notNull().default(sql`now()`),
    finished_at: instant(),
    undoable_until: instant(),
    holds_content: boolean().notNull().default(true),
    /** What each stage counted of the other fields; `details` has the sums. */
    field_counts: jsonb().notNull().default({}),
    /** Past `RUN_RETENTION_DAYS`. What is left of its changes and kept pairs serves other runs, and is not listed. */
    pruned: boolean().notNull().default(false),
    /** Set only in a sweep with `skip_unchanged`. */
    baseline: jsonb().$type<Baseline>(),
    sweep_id: uuid(),
    /** Set where a sweep carries the run out in process. The audits of one batch are delivered by one workflow. */
    audit_batch: uuid(),
  },
  (table) => [
    uniqueIndex("runs_one_unfinished_per_project").on(table.project).where(sql`finished_at is null`),
    index("runs_by_project").on(table.project, table.number),
    index("runs_by_parent").on(table.parent_id, table.number).where(sql`parent_id is not null`),
    index("runs_by_sweep").on(table.sweep_id, table.project).where(sql`sweep_id is not null`),
    index("runs_by_audit_batch").on(table.audit_batch).where(sql`audit_batch is not null`),
    index("runs_by_schedule").on(table.requested_by, table.number).where(sql`request_hash is null`),
    index("runs_by_rare_kind").on(table.kind, table.number).where(sql`kind <> 'compact'`),
    index("runs_on_nodes").on(table.project).where(sql`coalesce(input ->> 'subject', 'edges') = 'nodes'`),
    index("runs_to_forget").on(table.undoable_until).where(sql`holds_content`),
    index("runs_to_prune").on(table.finished_at).where(sql`not pruned`),
  ],
);

export const audits = compactor.table(
  "audits",
  {
    id: uuid().primaryKey().defaultRandom(),
    run_id: uuid()
      .notNull()
      .unique()
      .references(() => runs.id),
    exact_deduped: integer().notNull(),
    stale_gc: integer().notNull(),
    semantic_merged: integer().notNull(),
    duration: bigint({ mode: "number" }).notNull(),
    delivery: text().$type<Delivery>().notNull(),
  },
  (table) => [index("audits_undelivered").on(table.delivery).where(sql`delivery in ('pending', 'failed')`)],
);

export interface SweepEnding {
  status: FinalStatus;
  error?: Notice;
}

export const sweeps = compactor.table(
  "sweeps",
  {
    id: uuid().primaryKey(),
    number: bigint({ mode: "number" }).generatedAlwaysAsIdentity().unique(),
    kind: text().$type<SweepKind>().notNull(),
    parent_id: uuid(),
    schedule: text(),
    status: text().$type<RunStatus>().notNull().default("queued"),
    definition: jsonb().$type<SweepDefinition>().notNull(),
    edge_table: text().notNull(),
    requested_by: text(),
    idempotency_key: text().unique(),
    request_hash: text().notNull(),
    /** How it is going to end, once it has been stopped. */
    ending: jsonb().$type<SweepEnding>(),
    /** When one of its runs last sent a request to Claude. */
    asked_at: instant(),
    /** The part of its `reserved_usd` that no reply will free. */
    unanswered_usd: numeric().notNull().default("0"),
    /** While it is under way, only what its runs have spent. This and the next three get its totals when it ends. */
    details: jsonb().$type<Partial<RunDetails>>().notNull().default({}),
    warnings: jsonb().$type<Record<string, string>>().notNull().default({}),
    outcomes: jsonb().$type<Outcomes>(),
    result: jsonb().$type<StageCounts>(),
    error: jsonb().$type<Notice>(),
    created_at: instant().notNull().default(sql`now()`),
    finished_at: instant(),
    undoable_until: instant(),
    /** Past `RUN_RETENTION_DAYS`, so its members are gone. */
    pruned: boolean().notNull().default(false),
  },
  (table) => [
    uniqueIndex("sweeps_one_unfinished_per_schedule").on(table.schedule).where(sql`finished_at is null`),
    index("sweeps_by_schedule").on(table.schedule, table.number),
  ],
);

export const sweepMembers = compactor.table(
  "sweep_members",
  {
    sweep_id: uuid().notNull(),
    project: key().notNull(),
    /** Members get their turn in this order. */
    place: integer().notNull(),
    /** A large project's runs have workflows of their own. */
    is_large: boolean().notNull(),
    /** In an apply or undo: the runs to apply or undo, in order. */
    parent_runs: uuid().array(),
    outcome: text().$type<Outcome>().notNull().default("waiting"),
    lane: text(),
    claims: integer().notNull().default(0),
    /** What the list of a sweep's projects is sorted by. */
    removed: integer().notNull().default(0),
    refusal: jsonb().$type<Notice>(),
  },
  (table) => [
    primaryKey({ columns: [table.sweep_id, table.project] }),
    index("sweep_members_waiting").on(table.sweep_id, table.is_large, table.place).where(sql`outcome = 'waiting'`),
    index("sweep_members_running").on(table.sweep_id, table.is_large, table.lane).where(sql`outcome = 'running'`),
  ],
);

/** An edge, and the one that it would merge into, as a run found them. */
const pair = () => ({
  run: runNumber(),
  seq: integer().notNull(),
  stage: text().$type<ChangeStage>().notNull(),
  edge_id: key().notNull(),
  hash: text().notNull(),
  /** Source, relation, target and fact. Null, like the times and the explanation, after the undo window. */
  content: text().array(),
  t_valid: instant(),
  t_invalid: instant(),
  created_at: instant(),
  survivor_id: key(),
  survivor_hash: text(),
  /** Null also when it equals `content`. */
  survivor_content: text().array(),
  survivor_t_valid: instant(),
  survivor_t_invalid: instant(),
  survivor_created_at: instant(),
  similarity: real(),
  explanation: text(),
});

/** The text of a row's columns, by name. */
export type Image = Record<string, string | null>;

/** What a change did beyond the values of its two edges, so that undo can take it back. */
export interface Companions {
  /** Rows of other tables that left with the edge. */
  rows?: { table: string; image: Image }[];
  /** Values that were cleared, or moved to the survivor. `key` is the row's afterwards. */
  cells?: { table: string; key: Image; was: Image; is: Image }[];
  /** Items, as JSON, that left a list. The survivor's id took the place of one that is `replaced`. */
  items?: { table: string; key: Image; slot: string; place: number; item: string; replaced: boolean }[];
  /** The JSON that the edges held where the change wrote. */
  spellings?: { id: string; was: Image }[];
  /** The dropped edge's lease, and the survivor's before and after the merge. Null is for ever. */
  lease?: Record<"offered" | "was" | "is", Instant | null>;
  /** Something else was deleted with the edge, of which no copy was kept. */
  lossy?: true;
}

/** The ledger. An apply or undo run copies its parent's rows under the same `seq`, and reports back to them. */
export const changes = compactor.table(
  "changes",
  {
    ...pair(),
    state: text().$type<ChangeState>().notNull(),
    skip_reason: text().$type<SkipReason>(),
    /** Null where the stage tells: Claude in `semantic`, else a rule. */
    decided_by: text().$type<Decider>(),
    /** Whether another value began between the two edges, so that no start passes from one to the other. */
    interrupted: boolean(),
    excluded: boolean().notNull().default(false),
    /** When a person last excluded it or put it back. The latest such choice on an edge passes to a new plan. */
    chosen_at: instant(),
    /** How likely it is to be wrong, as a rank. Null for a change that rests on no judgement, such as an exact copy. */
    risk: real(),
    /** All but `chain`, which follows the exclusions. */
    flags: text().array().$type<ChangeFlag[]>(),
    differences: jsonb().$type<FieldDifference[]>(),
    /** The change of the same plan that drops the survivor. */
    survivor_seq: integer(),
    /** This and the rest are set only in the run that carried the change out. */
    applied_at: instant(),
    was_merged_into: text(),
    offered: jsonb().$type<OfferedFields>(),
    inherited: jsonb().$type<InheritedFields>(),
    survivor_retired: boolean(),
    ending: jsonb().$type<Ending>(),
    move: jsonb().$type<Move>(),
    /** In an undo that skipped the change: the run to undo first. */
    blocked_by: uuid(),
    /** A row that left the table: the text of every column, by name. */
    image: jsonb().$type<Image>(),
    companions: jsonb().$type<Companions>(),
  },
  (table) => [
    primaryKey({ columns: [table.run, table.seq] }),
    // For undo, and for finding a merged edge whose row has left. A plain soft delete pays for neither.
    index("changes_by_survivor").on(table.survivor_id, table.run).where(sql`offered is not null`),
    index("changes_by_removed_edge").on(table.edge_id).where(sql`image is not null and survivor_id is not null`),
    // For a reviewer. A plain exact copy is in neither.
    index("changes_by_risk").on(table.run, sql`(-risk)`, table.seq).where(sql`risk is not null`),
    index("changes_chosen").on(table.run).where(sql`chosen_at is not null`),
    index("changes_by_moved_reference").on(table.survivor_id).where(sql`companions ? 'items' or companions ? 'cells'`),
  ],
);

/**
 * Where in a long run's changes each id occurs, by a hash of the id. It is filled when an edge's history is first
 * asked for, since an index on `changes` would slow every plan. Any of it may be deleted, a whole run at a time.
 */
export const changePlaces = compactor.table(
  "change_places",
  { run: runNumber(), bucket: integer().notNull(), seqs: integer().array().notNull() },
  (table) => [primaryKey({ columns: [table.run, table.bucket] })],
);

export const keptPairs = compactor.table(
  "kept_pairs",
  { ...pair(), reason: text().$type<KeptReason>().notNull() },
  (table) => [primaryKey({ columns: [table.run, table.seq] })],
);

const versionPair = () => ({
  project: key().notNull(),
  /** A hash of the two ids that is the same either way round. */
  pair: key().notNull(),
  keep_id: key().notNull(),
  keep_hash: text().notNull(),
  drop_id: key().notNull(),
  drop_hash: text().notNull(),
});

/** Pairs that a run left for a person. `run` and `seq` name the kept pair that tells why. */
export const reviews = compactor.table(
  "reviews",
  { ...versionPair(), run: runNumber(), seq: integer().notNull() },
  (table) => [primaryKey({ columns: [table.project, table.pair] })],
);

export const decisions = compactor.table(
  "decisions",
  {
    ...versionPair(),
    id: uuid().notNull().defaultRandom(),
    verdict: text().$type<DecisionInput["verdict"]>().notNull(),
    decided_by: text(),
    decided_at: instant().notNull().default(sql`now()`),
  },
  (table) => [primaryKey({ columns: [table.project, table.pair] })],
);

/** For each content hash that a decision names or has ended, the hash of its folded words. It outlives the edge. */
export const foldings = compactor.table(
  "foldings",
  { project: key().notNull(), hash: key().notNull(), folded: text().notNull() },
  (table) => [primaryKey({ columns: [table.project, table.hash] })],
);

export const verdicts = compactor.table(
  "verdicts",
  {
    /** A hash of the project, the pair's content, the model and the prompt. */
    key: key().primaryKey(),
    verdict: text().$type<Verdict | "reverse" | "replaces" | "same" | "different">().notNull(),
    /** Goes when the undo window of the run that asked closes. */
    reason: text(),
    run: runNumber(),
    used_at: instant().notNull().default(sql`now()`),
  },
  (table) => [index("verdicts_to_forget").on(table.run).where(sql`reason is not null`)],
);

export const embeddings = compactor.table(
  "embeddings",
  {
    /** A hash of the project, the model and the text. */
    key: key().primaryKey(),
    vector: real().array().notNull(),
    /** Tells the vector from an earlier one under the same key. */
    cached_at: instant().notNull().default(sql`now()`),
    used_at: instant().notNull().default(sql`now()`),
    /** The run that asked, which tells whose project the vector is. */
    run: runNumber(),
  },
  (table) => [index("embeddings_by_run").on(table.run)],
);

/** The edges of which `end_replaced` has had every pair answered. */
export const examinedEdges = compactor.table(
  "examined_edges",
  {
    project: key().notNull(),
    /** A hash of the edge's id and words, the model and the prompts. */
    key: key().notNull(),
    /** The hashes of the older facts that Claude did not clear. */
    leads: text().array().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.key] })],
);

/** What each piece of a large scan found, until its run ends. */
export const scanPieces = compactor.table(
  "scan_pieces",
  {
    run: runNumber(),
    piece: integer().notNull(),
    without_embedding: integer().notNull(),
    pair_count: integer().notNull(),
    ids: text().array().notNull(),
    /** Two positions in `ids` and a float32 for each pair. */
    pairs: bytes().notNull(),
    vectors_compared: integer().notNull().default(0),
    /** Which vectors it compared, as JSON, for the scan cache. */
    seen: bytes(),
  },
  (table) => [primaryKey({ columns: [table.run, table.piece] })],
);

/** The copies that a tier 2 run kept as possible events, and the newest copy beside them, until the run ends. */
export const keptEvents = compactor.table(
  "kept_events",
  { run: runNumber(), edge_id: key().notNull(), newest_id: key().notNull(), began: instant() },
  (table) => [primaryKey({ columns: [table.run, table.edge_id] })],
);

/** What a project's last scan left for the next. Any of it may be lost. */
export const scanCache = compactor.table(
  "scan_cache",
  {
    project: key().notNull(),
    key: key().notNull(),
    data: bytes().notNull(),
    written_at: instant().notNull().default(sql`now()`),
  },
  (table) => [primaryKey({ columns: [table.project, table.key] })],
);

/** A batch that a store in another database may or may not have committed. Its run cannot end before it is settled. */
export const unsettledBatches = compactor.table("unsettled_batches", {
  project: key().primaryKey(),
  run_id: uuid().notNull(),
  /** Where in the store it was sent, and under which of the store's own fences. */
  place: text().notNull(),
  fence: text().notNull(),
  /** What to record if it has committed, in the store's own format. */
  intent: text().notNull(),
});
