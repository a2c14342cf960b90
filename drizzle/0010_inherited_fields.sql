ALTER TABLE "compactor"."changes" RENAME COLUMN "bequest" TO "offered";--> statement-breakpoint
ALTER TABLE "compactor"."changes" RENAME COLUMN "gift" TO "inherited";--> statement-breakpoint
ALTER INDEX "compactor"."changes_by_heir" RENAME TO "changes_by_survivor";--> statement-breakpoint
-- A graph's batch that a crash left unsettled holds the same names, as JSON keys. Inside a JSON string a quote is escaped.
UPDATE "compactor"."unsettled_batches"
SET "intent" = replace(replace("intent", ',"bequest":', ',"offered":'), ',"gift":', ',"inherited":');
