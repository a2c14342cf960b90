// What an agent told the real mem0 is all still there after a run with default settings, however the run is started.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startTestApi } from "../support/api.ts";
import { runCommand } from "../support/command.ts";
import { daysFromNow } from "../support/edges.ts";
import { startService } from "../support/service.ts";
import { createMigratedDatabase } from "../support/stack.ts";
import { home, skipped, startLibrary } from "./library.ts";

const edgeTable = { preset: "mem0" };

/** Each is a memory of its own: its words, how many days ago it was added, and its metadata. */
const distinct = [
  ...[9, 5, 1].map((daysAgo) => ["I had a migraine today.", daysAgo, {}]),
  ...[20, 6].map((daysAgo) => ["Went to the dentist yesterday.", daysAgo, {}]),
  ...["2025-03-01", "2025-04-12"].map((event_time) => ["Visited the clinic.", 3, { event_time }]),
  ...[900, 950].map((amount) => ["Paid the rent.", 3, { amount }]),
  ...["p1", "p2"].map((patient_id) => ["Is allergic to penicillin.", 3, { patient_id }]),
  ...[1, 2].map((dose) => ["Takes ibuprofen.", 3, { prescription: { dose } }]),
  ["Likes green tea.", 2, {}],
];
/** These say nothing more, so a run that keeps them has not done its work. */
const copies = [
  ["Likes green tea.", 30, {}],
  ["Paid the rent.", 4, { amount: 900 }],
];

describe.for([
  { language: "Python", table: "mem0", time: "created_at" },
  { language: "JavaScript", table: "memories", time: "createdAt" },
])("the real mem0 for $language", ({ language, table, time }) => {
  let [service, library, api] = [];

  beforeAll(async () => {
    if (!home) return;
    const DATABASE_URL = await createMigratedDatabase();
    library = await startLibrary("mem0", language, DATABASE_URL);
    // mem0 makes its table when it is first used.
    await library.call("list", "nobody");
    service = await startService({ env: { DATABASE_URL }, edgeTable });
    api = await startTestApi(service.env, { edgeTable });
  });
  afterAll(() => Promise.all([library?.stop(), api?.stop(), service?.stop()]));

  /** mem0 stamps a memory with the present, so its row is aged afterwards. */
  async function add(user, [words, daysAgo, metadata]) {
    const id = await library.call("add", user, words, { metadata });
    const { sql } = service;
    await sql`update ${sql(table)} set payload = payload || ${sql.json({ [time]: daysFromNow(-daysAgo) })} where id = ${id}`;
    return id;
  }

  const starts = {
    "the API": (project) => api.client.compact({ project }),
    "the command line": (project) => runCommand(["compact", "-p", project, "--url", api.url]),
    "a schedule": async (project) => {
      await api.call("PUT /schedules/nightly", { json: { cron: "@yearly", projects: [project] } });
      await api.call("POST /schedules/nightly/fire");
    },
  };

  test.for(Object.keys(starts))("loses no event and no metadata to a run from %s", async (origin, { skip }) => {
    skip(!home, skipped);
    const user = origin.replaceAll(" ", "-");
    const kept = [];
    for (const memory of copies) await add(user, memory);
    for (const memory of distinct) kept.push(await add(user, memory));
    await starts[origin](user);
    const lastRun = async () => (await api.client.project(user)).last_run;
    await expect.poll(lastRun).toMatchObject({ status: "succeeded" });
    expect(Object.keys(await library.call("list", user)).sort()).toEqual(kept.sort());
    expect((await lastRun()).details.kept_as_events).toBe(3);
  });
});
