ALTER TABLE "compactor"."edges" ALTER COLUMN "id" SET DEFAULT 'f' || floor(extract(epoch from now()))::bigint || '-' || lpad(nextval('compactor.edge_numbers')::text, 15, '0');--> statement-breakpoint
ALTER TABLE "compactor"."edges" ALTER COLUMN "source" SET DEFAULT '';--> statement-breakpoint
ALTER TABLE "compactor"."edges" ALTER COLUMN "target" SET DEFAULT '';