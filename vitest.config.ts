import { defineConfig } from "vitest/config";

const { TEST_REPORTS } = process.env;

export default defineConfig({
  test: {
    include: ["{apps,packages}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    exclude: ["test/graph/**", "test/upgrade/**"],
    globalSetup: "test/support/global-setup.ts",
    // Tests mostly wait on servers, so a third file keeps two cores busy; many more would exhaust connections.
    maxWorkers: 3,
    // Loading the SDKs anew for each file would take longer than most files' tests.
    isolate: false,
    setupFiles: "test/support/each-file.ts",
    // CI adds up what its suites report.
    ...(TEST_REPORTS && { reporters: ["default", ["json", { outputFile: `${TEST_REPORTS}/${process.pid}.json` }]] }),
    testTimeout: 300_000,
    hookTimeout: 300_000,
    teardownTimeout: 60_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
