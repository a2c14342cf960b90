-- An upgrade now stops the old workers first, so nothing has to keep them from a run. Each function takes its trigger along.
DROP FUNCTION "compactor"."inherit_worker_level"() CASCADE;--> statement-breakpoint
DROP FUNCTION "compactor"."refuse_older_worker"() CASCADE;--> statement-breakpoint
ALTER TABLE "compactor"."runs" DROP COLUMN "worker_level";--> statement-breakpoint
-- A worker of 0.1.0 may have gone on planning after migration 0001, without recording that a merge is a person's.
UPDATE "compactor"."changes" c SET "decided_by" = 'person'
FROM "compactor"."runs" r JOIN "compactor"."decisions" d ON d."project" = r."project" AND d."decided_at" < coalesce(r."finished_at", now())
WHERE d."verdict" = 'duplicate' AND c."run" = r."number" AND c."edge_id" = d."drop_id" AND c."survivor_id" = d."keep_id"
  AND c."stage" = 'semantic' AND c."state" = 'planned' AND c."decided_by" IS NULL AND c."similarity" IS NULL AND c."explanation" IS NULL;
