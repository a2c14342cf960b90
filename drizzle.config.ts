import { defineConfig } from "drizzle-kit";

export default defineConfig({
  dialect: "postgresql",
  schema: "packages/database/src/schema.ts",
  out: "drizzle",
  migrations: { schema: "compactor" },
});
