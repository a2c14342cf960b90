// Follows each guide as a reader would. blocks.ts says how a guide marks its commands and their output.
import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "@compactor/runtime";
import { expect, test } from "vitest";
import { createEmptyDatabase, hasPgvector } from "../support/stack.ts";
import { blocksFor, Transcript } from "./blocks.ts";
import { createSampleInMem0, deleteAllInMem0 } from "./mem0.ts";
import { openTerminal } from "./terminal.ts";

const guides = readdirSync(packageFile("docs", "guides")).map((name) => `docs/guides/${name}`);
/** The pages that give a reader with mem0 commands of their own. */
const pagesOnMem0 = ["README.md", "docs/guides/clean-a-store.md", "docs/guides/delete-a-user.md"];

/** About twelve hours from now, so that no schedule fires by itself during a test. */
const distantCron = () => `30 ${(new Date().getUTCHours() + 12) % 24} * * *`;

async function follow(page: string, reader: "sample" | "mem0", env: { DATABASE_URL: string; EDGE_TABLE?: string }) {
  const terminal = await openTerminal(env);
  const transcript = new Transcript({
    "postgres://user:password@localhost:5432/memory": env.DATABASE_URL,
    "30 3 * * *": distantCron(),
    // The reader's table holds the sample already.
    ...(reader === "mem0" && { "compactor import sample/users.ndjson": "" }),
  });
  const blocks = blocksFor(reader, readFileSync(packageFile(page), "utf8"));
  expect(blocks.some(({ output }) => output !== undefined)).toBe(true);

  for (const { language, code, output } of blocks) {
    if (language === "python") await deleteAllInMem0(env.DATABASE_URL, code);
    else if (/^compactor dev\b/m.test(code)) await terminal.startService(transcript.translate(code));
    else {
      const { printed, hasFailed } = await terminal.run(transcript.translate(code));
      if (output !== undefined) transcript.expectOutput(output, printed, code);
      // diff exits with 1 when it has something to show.
      const shouldFail = code.startsWith("diff ") || !!output?.startsWith("error:");
      expect(hasFailed, `${code}\n${printed}`).toBe(shouldFail);
    }
  }
}

test.for(guides)("%s can be followed on the sample", async (page) => {
  await follow(page, "sample", { DATABASE_URL: await createEmptyDatabase() });
});

test.for(pagesOnMem0)("%s can be followed on mem0's table", async (page, { skip }) => {
  skip(!hasPgvector());
  await follow(page, "mem0", { DATABASE_URL: await createSampleInMem0(), EDGE_TABLE: "sample/mem0-preset.json" });
});
