import { defineConfig } from "vitest/config";
import { common } from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...common,
    include: ["test/upgrade/*.test.ts"],
    globalSetup: ["test/upgrade/release.ts", "test/support/global-setup.ts"],
  },
});
