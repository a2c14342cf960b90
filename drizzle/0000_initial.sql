-- The migrator creates the schema, since it keeps its journal there.
CREATE SEQUENCE "compactor"."edge_numbers" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1;--> statement-breakpoint
CREATE TABLE "compactor"."audits" (
	"id" uuid PRIMARY KEY DEFAULT gen_random_uuid() NOT NULL,
	"run_id" uuid NOT NULL,
	"exact_deduped" integer NOT NULL,
	"stale_gc" integer NOT NULL,
	"semantic_merged" integer NOT NULL,
	"duration" bigint NOT NULL,
	"delivery" text NOT NULL,
	CONSTRAINT "audits_run_id_unique" UNIQUE("run_id")
);
--> statement-breakpoint
CREATE TABLE "compactor"."changes" (
	"run" bigint NOT NULL,
	"seq" integer NOT NULL,
	"stage" text NOT NULL,
	"edge_id" text COLLATE "C" NOT NULL,
	"hash" text NOT NULL,
	"content" text[],
	"t_valid" timestamp with time zone,
	"t_invalid" timestamp with time zone,
	"created_at" timestamp with time zone,
	"survivor_id" text COLLATE "C",
	"survivor_hash" text,
	"survivor_content" text[],
	"survivor_t_valid" timestamp with time zone,
	"survivor_t_invalid" timestamp with time zone,
	"survivor_created_at" timestamp with time zone,
	"similarity" real,
	"explanation" text,
	"state" text NOT NULL,
	"skip_reason" text,
	"applied_at" timestamp with time zone,
	"was_merged_into" text,
	"bequest" jsonb,
	"gift" jsonb,
	"image" jsonb,
	CONSTRAINT "changes_run_seq_pk" PRIMARY KEY("run","seq")
);
--> statement-breakpoint
CREATE TABLE "compactor"."decisions" (
	"project" text COLLATE "C" NOT NULL,
	"pair" text COLLATE "C" NOT NULL,
	"keep_id" text COLLATE "C" NOT NULL,
	"keep_hash" text NOT NULL,
	"drop_id" text COLLATE "C" NOT NULL,
	"drop_hash" text NOT NULL,
	"verdict" text NOT NULL,
	"decided_by" text,
	"decided_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "decisions_project_pair_pk" PRIMARY KEY("project","pair")
);
--> statement-breakpoint
CREATE TABLE "compactor"."edges" (
	"project" text COLLATE "C" NOT NULL,
	"id" text COLLATE "C" DEFAULT 'e' || lpad(nextval('compactor.edge_numbers')::text, 15, '0') NOT NULL,
	"source" text NOT NULL,
	"target" text NOT NULL,
	"relation" text DEFAULT '' NOT NULL,
	"fact" text DEFAULT '' NOT NULL,
	"embedding" real[],
	"t_valid" timestamp with time zone,
	"t_invalid" timestamp with time zone,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"provenance" text[] DEFAULT '{}' NOT NULL,
	"attributes" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"deleted_at" timestamp with time zone,
	"merged_into" text COLLATE "C",
	CONSTRAINT "edges_project_id_pk" PRIMARY KEY("project","id")
);
--> statement-breakpoint
CREATE TABLE "compactor"."embeddings" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"vector" real[] NOT NULL
);
--> statement-breakpoint
CREATE TABLE "compactor"."kept_pairs" (
	"run" bigint NOT NULL,
	"seq" integer NOT NULL,
	"stage" text NOT NULL,
	"edge_id" text COLLATE "C" NOT NULL,
	"hash" text NOT NULL,
	"content" text[],
	"t_valid" timestamp with time zone,
	"t_invalid" timestamp with time zone,
	"created_at" timestamp with time zone,
	"survivor_id" text COLLATE "C",
	"survivor_hash" text,
	"survivor_content" text[],
	"survivor_t_valid" timestamp with time zone,
	"survivor_t_invalid" timestamp with time zone,
	"survivor_created_at" timestamp with time zone,
	"similarity" real,
	"explanation" text,
	"reason" text NOT NULL,
	CONSTRAINT "kept_pairs_run_seq_pk" PRIMARY KEY("run","seq")
);
--> statement-breakpoint
CREATE TABLE "compactor"."reviews" (
	"project" text COLLATE "C" NOT NULL,
	"pair" text COLLATE "C" NOT NULL,
	"keep_id" text COLLATE "C" NOT NULL,
	"keep_hash" text NOT NULL,
	"drop_id" text COLLATE "C" NOT NULL,
	"drop_hash" text NOT NULL,
	"run" bigint NOT NULL,
	"seq" integer NOT NULL,
	CONSTRAINT "reviews_project_pair_pk" PRIMARY KEY("project","pair")
);
--> statement-breakpoint
CREATE TABLE "compactor"."runs" (
	"id" uuid PRIMARY KEY NOT NULL,
	"number" bigint GENERATED ALWAYS AS IDENTITY (sequence name "compactor"."runs_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"project" text COLLATE "C" NOT NULL,
	"kind" text NOT NULL,
	"parent_id" uuid,
	"status" text NOT NULL,
	"input" jsonb NOT NULL,
	"edge_table" text NOT NULL,
	"workflow_id" text NOT NULL,
	"workflow_run_id" text,
	"fence" bigint DEFAULT 0 NOT NULL,
	"requested_by" text,
	"idempotency_key" text,
	"request_hash" text,
	"as_of" timestamp with time zone,
	"details" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"warnings" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"error" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone,
	"undoable_until" timestamp with time zone,
	"holds_content" boolean DEFAULT true NOT NULL,
	CONSTRAINT "runs_number_unique" UNIQUE("number"),
	CONSTRAINT "runs_workflow_run_id_unique" UNIQUE("workflow_run_id"),
	CONSTRAINT "runs_idempotency_key_unique" UNIQUE("idempotency_key")
);
--> statement-breakpoint
CREATE TABLE "compactor"."scan_pieces" (
	"run" bigint NOT NULL,
	"piece" integer NOT NULL,
	"without_embedding" integer NOT NULL,
	"pair_count" integer NOT NULL,
	"ids" text[] NOT NULL,
	"pairs" "bytea" NOT NULL,
	CONSTRAINT "scan_pieces_run_piece_pk" PRIMARY KEY("run","piece")
);
--> statement-breakpoint
CREATE TABLE "compactor"."verdicts" (
	"key" text COLLATE "C" PRIMARY KEY NOT NULL,
	"verdict" text NOT NULL,
	"reason" text,
	"run" bigint NOT NULL
);
--> statement-breakpoint
ALTER TABLE "compactor"."audits" ADD CONSTRAINT "audits_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "compactor"."runs"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "audits_undelivered" ON "compactor"."audits" USING btree ("delivery") WHERE delivery in ('pending', 'failed');--> statement-breakpoint
CREATE INDEX "changes_by_heir" ON "compactor"."changes" USING btree ("survivor_id","run") WHERE bequest is not null;--> statement-breakpoint
CREATE INDEX "changes_by_removed_edge" ON "compactor"."changes" USING btree ("edge_id") WHERE image is not null and survivor_id is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "runs_one_unfinished_per_project" ON "compactor"."runs" USING btree ("project") WHERE finished_at is null;--> statement-breakpoint
CREATE INDEX "runs_by_project" ON "compactor"."runs" USING btree ("project","number");--> statement-breakpoint
CREATE INDEX "runs_to_forget" ON "compactor"."runs" USING btree ("undoable_until") WHERE holds_content;--> statement-breakpoint
CREATE INDEX "verdicts_to_forget" ON "compactor"."verdicts" USING btree ("run") WHERE reason is not null;