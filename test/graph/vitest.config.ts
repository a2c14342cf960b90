import { defineConfig } from "vitest/config";
import { common } from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...common,
    include: ["test/graph/*.test.ts"],
    globalSetup: ["test/support/global-setup.ts", "test/graph/global-setup.ts"],
  },
});
