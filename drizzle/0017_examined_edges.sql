CREATE TABLE "compactor"."examined_edges" (
	"project" text COLLATE "C" NOT NULL,
	"key" text COLLATE "C" NOT NULL,
	"leads" text[] NOT NULL,
	CONSTRAINT "examined_edges_project_key_pk" PRIMARY KEY("project","key")
);
