CREATE TABLE "compactor"."sweep_members" (
	"sweep_id" uuid NOT NULL,
	"project" text COLLATE "C" NOT NULL,
	"place" integer NOT NULL,
	"is_large" boolean NOT NULL,
	"parent_runs" uuid[],
	"outcome" text DEFAULT 'waiting' NOT NULL,
	"lane" text,
	"claims" integer DEFAULT 0 NOT NULL,
	"removed" integer DEFAULT 0 NOT NULL,
	"refusal" jsonb,
	CONSTRAINT "sweep_members_sweep_id_project_pk" PRIMARY KEY("sweep_id","project")
);
--> statement-breakpoint
CREATE TABLE "compactor"."sweeps" (
	"id" uuid PRIMARY KEY NOT NULL,
	"number" bigint GENERATED ALWAYS AS IDENTITY (sequence name "compactor"."sweeps_number_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"kind" text NOT NULL,
	"parent_id" uuid,
	"schedule" text,
	"status" text DEFAULT 'queued' NOT NULL,
	"definition" jsonb NOT NULL,
	"edge_table" text NOT NULL,
	"requested_by" text,
	"idempotency_key" text,
	"request_hash" text NOT NULL,
	"ending" jsonb,
	"asked_at" timestamp with time zone,
	"unanswered_usd" numeric DEFAULT '0' NOT NULL,
	"details" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"warnings" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"outcomes" jsonb,
	"result" jsonb,
	"error" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"finished_at" timestamp with time zone,
	"undoable_until" timestamp with time zone,
	"pruned" boolean DEFAULT false NOT NULL,
	CONSTRAINT "sweeps_number_unique" UNIQUE("number"),
	CONSTRAINT "sweeps_idempotency_key_unique" UNIQUE("idempotency_key")
);
--> statement-breakpoint
ALTER TABLE "compactor"."runs" ADD COLUMN "sweep_id" uuid;--> statement-breakpoint
ALTER TABLE "compactor"."runs" ADD COLUMN "audit_batch" uuid;--> statement-breakpoint
CREATE INDEX "sweep_members_waiting" ON "compactor"."sweep_members" USING btree ("sweep_id","is_large","place") WHERE outcome = 'waiting';--> statement-breakpoint
CREATE INDEX "sweep_members_running" ON "compactor"."sweep_members" USING btree ("sweep_id","is_large","lane") WHERE outcome = 'running';--> statement-breakpoint
CREATE UNIQUE INDEX "sweeps_one_unfinished_per_schedule" ON "compactor"."sweeps" USING btree ("schedule") WHERE finished_at is null;--> statement-breakpoint
CREATE INDEX "sweeps_by_schedule" ON "compactor"."sweeps" USING btree ("schedule","number");--> statement-breakpoint
CREATE INDEX "runs_by_sweep" ON "compactor"."runs" USING btree ("sweep_id","project") WHERE sweep_id is not null;--> statement-breakpoint
CREATE INDEX "runs_by_audit_batch" ON "compactor"."runs" USING btree ("audit_batch") WHERE audit_batch is not null;