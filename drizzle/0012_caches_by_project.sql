-- These caches were shared between projects, a misnumbered reply may have left wrong verdicts, and the vectors may be
-- those of edges that have long left the store. Runs fill them again.
TRUNCATE "compactor"."verdicts", "compactor"."embeddings", "compactor"."scan_cache";--> statement-breakpoint
ALTER TABLE "compactor"."embeddings" ALTER COLUMN "run" SET NOT NULL;--> statement-breakpoint
ALTER TABLE "compactor"."scan_cache" ADD COLUMN "written_at" timestamp with time zone DEFAULT now() NOT NULL;--> statement-breakpoint
CREATE INDEX "embeddings_by_run" ON "compactor"."embeddings" USING btree ("run");