import { defineConfig, type TestProjectInlineConfiguration, type TestUserConfig } from "vitest/config";

const { TEST_REPORTS } = process.env;

/** The options of every suite, those in test/graph and test/upgrade too. */
export const common = {
  globalSetup: "test/support/global-setup.ts",
  // Tests often wait on servers, so a third file keeps two cores busy; many more would exhaust connections.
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
} satisfies TestUserConfig;

const endingIn = (suffix: string) => [`{apps,packages}/*/test/**/*${suffix}`, `test/**/*${suffix}`];

const project = (name: string, include: string[], exclude: string[] = []): TestProjectInlineConfiguration => ({
  test: { ...common, name, include, exclude: [...exclude, "test/graph/**", "test/upgrade/**"] },
});

/** The few end-to-end files that `npm test` runs. */
const shortPath = ["test/smoke.e2e.test.ts", "apps/worker/test/workflow.e2e.test.ts"];

// A file's name gives its kind. Only the kinds of the files that are run have their servers started.
export default defineConfig({
  test: {
    ...common,
    globalSetup: [],
    projects: [
      project("pure", endingIn(".test.ts"), ["**/*.{db,e2e}.test.ts"]),
      project("db", endingIn(".db.test.ts")),
      project("smoke", shortPath),
      project("e2e", endingIn(".e2e.test.ts"), shortPath),
    ],
  },
});
