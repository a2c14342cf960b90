CREATE TABLE "compactor"."change_places" (
	"run" bigint NOT NULL,
	"bucket" integer NOT NULL,
	"seqs" integer[] NOT NULL,
	CONSTRAINT "change_places_run_bucket_pk" PRIMARY KEY("run","bucket")
);
--> statement-breakpoint
ALTER TABLE "compactor"."changes" ADD COLUMN "chosen_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "compactor"."changes" ADD COLUMN "risk" real;--> statement-breakpoint
ALTER TABLE "compactor"."changes" ADD COLUMN "flags" text[];--> statement-breakpoint
ALTER TABLE "compactor"."changes" ADD COLUMN "differences" jsonb;--> statement-breakpoint
ALTER TABLE "compactor"."changes" ADD COLUMN "survivor_seq" integer;--> statement-breakpoint
CREATE INDEX "changes_by_risk" ON "compactor"."changes" USING btree ("run",(-risk),"seq") WHERE risk is not null;--> statement-breakpoint
CREATE INDEX "changes_chosen" ON "compactor"."changes" USING btree ("run") WHERE chosen_at is not null;--> statement-breakpoint
-- Stored plans keep their exclusions and chains, and are ranked by similarity alone.
UPDATE "compactor"."changes" SET "chosen_at" = now() WHERE "excluded" AND "content" IS NOT NULL;--> statement-breakpoint
UPDATE "compactor"."changes" SET "risk" = 1 - coalesce(nullif("similarity", 'NaN'), 1) WHERE "stage" = 'semantic' AND "content" IS NOT NULL;--> statement-breakpoint
UPDATE "compactor"."changes" c SET "survivor_seq" = n."seq" FROM "compactor"."changes" n
WHERE n."run" = c."run" AND n."edge_id" = c."survivor_id" AND c."stage" IN ('exact', 'semantic')
  AND (n."stage" = 'semantic' OR n."stage" = 'exact' AND n."decided_by" = 'person');
