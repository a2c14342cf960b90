import { inject, onTestFinished } from "vitest";
import { runSql } from "../../own-table/tables.ts";
import { insertRows, mem0Tables, mem0Words, uuidOf } from "../../presets/tables.ts";
import { startTestApi } from "../../support/api.ts";
import { startService } from "../../support/service.ts";
import { createMigratedDatabase } from "../../support/stack.ts";
import { browser, test } from "../site.ts";
import { reviewApplyAndUndo, STORY } from "../story.ts";

test("on mem0's table, a reviewer estimates, unticks, applies, reads the history and undoes", async ({ skip }) => {
  skip(!inject("postgres").hasPgvector);
  const DATABASE_URL = await createMigratedDatabase();
  await runSql(DATABASE_URL, mem0Tables(2));
  const edgeTable = { preset: "mem0" };
  const service = await startService({ env: { DATABASE_URL }, edgeTable });
  const api = await startTestApi(service.env, { edgeTable });
  onTestFinished(() => Promise.all([api.stop(), service.stop()]));
  service.claude.judge = () => "duplicate";
  const rows = STORY.map(({ id, fact, embedding }, place) => ({
    id: uuidOf(id),
    vector: JSON.stringify(embedding),
    payload: { ...mem0Words(fact), user_id: "ada", created_at: `2025-01-0${place + 1}T00:00:00+00:00` },
  }));
  await insertRows(service.sql, "mem0", rows);
  await reviewApplyAndUndo(browser, api, "ada", uuidOf);
});
