CREATE TABLE "compactor"."kept_events" (
	"run" bigint NOT NULL,
	"edge_id" text COLLATE "C" NOT NULL,
	"newest_id" text COLLATE "C" NOT NULL,
	"began" timestamp with time zone,
	CONSTRAINT "kept_events_run_edge_id_pk" PRIMARY KEY("run","edge_id")
);
--> statement-breakpoint
ALTER TABLE "compactor"."changes" ADD COLUMN "interrupted" boolean;