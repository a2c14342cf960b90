import { expect, onTestFinished, test } from "vitest";
import { createDeployment, messy, succeeded } from "./deployment.ts";
import { releases, today } from "./release.ts";

/** Calls every method of the released client, and returns the answers. */
async function useEverything(release, installation) {
  const deployment = await createDeployment(release);
  onTestFinished(deployment.close);
  await deployment.migrate(installation);
  const [{ client, load }, worker] = await Promise.all([
    deployment.startApi(installation),
    deployment.startWorker(installation),
  ]);
  const project = "a/b c";
  const firstLine = async (stream) => (await new Response(await stream).text()).split(/\r?\n/)[0];
  const ending = [
    { id: "open", fact: "Ada sings." },
    { id: "ending", fact: "Ada sings.", t_invalid: 9 },
  ];

  const imported = await load(project, [...messy, ...ending]);
  const plan = await client.compact({ project, tier: 2, dry_run: true });
  const applied = await client.wait(await client.startApply(plan.id, { exclude_edge_ids: ["stale"] }));
  expect(applied).toMatchObject(succeeded(1, 0, 1));
  await expect.poll(async () => (await client.audit(applied.result.audit_id)).delivery).toBe("delivered");
  const answers = {
    imported,
    plan,
    applied,
    audit: await client.audit(applied.result.audit_id),
    changes: await client.changes(applied.id, { limit: 1 }).all(),
    keptPairs: await client.keptPairs(plan.id).all(),
    edge: await client.edge(project, "copy"),
    edges: await client.edges(project, { limit: 2 }).all(),
    exportedEdge: JSON.parse(await firstLine(client.exportEdges(project, "ndjson"))),
    changeColumns: { ...(await firstLine(client.exportChanges(applied.id, "csv"))).split(",") },
    reviews: await client.reviews(project).all(),
    decision: await client.decide(project, { keep_id: "open", drop_id: "ending", verdict: "duplicate" }),
    undone: await client.wait(await client.startUndo(applied.id, { edge_ids: ["copy"] })),
    runs: await client.runs({ project }).all(),
    project: await client.project(project),
    projects: await client.projects().all(),
    putSchedule: await client.putSchedule("yearly", { cron: "0 0 1 1 *", projects: "all" }),
    schedule: await client.schedule("yearly"),
    schedules: await client.schedules().all(),
    deletedSchedule: await client.deleteSchedule("yearly"),
    refusal: await client.start({ project, dryRun: true }).catch(({ problem }) => problem),
    missing: await client.edge(project, "none").catch(({ problem }) => problem),
  };
  await worker.terminate();
  return { ...answers, canceled: await client.cancel((await client.start({ project })).id) };
}

const forPeople = ["message", "detail", "explanation"];
const measured = ["duration", "revision"];

/** Leaves only the type of what differs from one run to the next, or is prose. */
const steady = (answers) =>
  JSON.parse(JSON.stringify(answers), (key, value) => {
    const isIdOrTime = typeof value === "string" && /^\d{4}-\d\d-\d\dT|[0-9a-f]{8}-[0-9a-f]{4}-/.test(value);
    return isIdOrTime || [...forPeople, ...measured].includes(key) ? typeof value : value;
  });

test.for(releases)("the client of $name gets from today's API all that it got from its own", async ({ release }) => {
  const [then, now] = await Promise.all([useEverything(release, release), useEverything(release, today)]);
  expect(steady(now)).toMatchObject(steady(then));
});
