import { beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { installGates } from "../crashes/gates.ts";
import { newProject } from "../support/service.ts";
import { createDeployment, interrupted, succeeded } from "../upgrade/deployment.ts";
import { expectAllToGoOn } from "../upgrade/in-place.ts";
import { buildRelease, lastRelease, today } from "../upgrade/release.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

// The first release did not know graphs.
beforeAll(() => buildRelease(lastRelease));

async function deployOn(product) {
  const owner = await openOwner(product, inject("graphUrls")[product]);
  const deployment = await createDeployment(lastRelease, { GRAPH_URL: owner.url });
  onTestFinished(() => Promise.all([deployment.close(), owner.stop()]));
  return { owner, deployment };
}

test.for(PRODUCTS)("on %s, all that the last release left goes on, and its schedule keeps history", async (product) => {
  const { owner, deployment } = await deployOn(product);
  const { leftByFiring } = await expectAllToGoOn(deployment, {
    idOf: (project, name) => `${project}/${name}`,
    async insert(project, edges) {
      const episodes = Object.fromEntries(edges.map(({ id }) => [`${id}/episode`, [id]]));
      await owner.insert(
        project,
        edges.map((edge) => ({ ...edge, provenance: [`${edge.id}/episode`] })),
      );
      await owner.insertEpisodes(project, episodes);
    },
    dump: owner.dump,
    liveIds: async (project) => Object.keys(await owner.liveFacts(project)),
  });
  expect(leftByFiring).toEqual(["newer copy", "rewording", "stale"]);
});

test.for(PRODUCTS.slice(0, 1))("on %s, the last release's merges of nodes are applied and undone", async (product) => {
  const { owner, deployment } = await deployOn(product);
  const projects = [newProject(), newProject()];
  const dumpAll = () => Promise.all(projects.map(owner.dump));
  await deployment.migrate(lastRelease);
  const [old, oldWorker] = await Promise.all([deployment.startApi(lastRelease), deployment.startWorker(lastRelease)]);
  for (const project of projects) {
    await owner.insert(project, [
      { id: `${project}/1`, source: "Ada Lovelace" },
      { id: `${project}/2`, source: "The countess", fact: "She wrote notes." },
    ]);
    const pair = { keep_id: `${project}/Ada Lovelace`, drop_id: `${project}/The countess` };
    await old.client.decide(project, { subject: "nodes", ...pair, verdict: "same" });
  }
  const before = await dumpAll();
  const plan = await old.client.mergeNodes({ project: projects[0], dry_run: true });
  const applied = await old.client.mergeNodes({ project: projects[1] });
  await Promise.all([old.terminate(), oldWorker.terminate()]);

  await deployment.migrate(today);
  const [{ client }] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
  const late = await client.wait(await client.startApply(plan.id));
  expect((await dumpAll()).flat().join()).not.toContain("The countess");
  const mergedOne = { status: "succeeded", details: { nodes_merged: 1 } };
  for (const run of [applied, late]) {
    expect([run, await client.wait(await client.startUndo(run.id))]).toMatchObject([mergedOne, mergedOne]);
  }
  expect(await dumpAll()).toEqual(before);
});

test.for(PRODUCTS.slice(0, 1))(
  "on %s, a batch that the last release left unsettled is recorded and undone",
  async (product) => {
    const { owner, deployment } = await deployOn(product);
    const { sql } = deployment;
    const project = newProject();
    // The survivor inherits a start, an episode and a vector, which the batch's record must hold for undo.
    const edges = [
      { id: `${project}/copy`, t_valid: "2021-01-01T00:00:00Z", provenance: [`${project}/1`], embedding: [0.1, 0.2] },
      { id: `${project}/kept`, t_valid: "2023-01-01T00:00:00Z", provenance: [`${project}/2`] },
    ];
    await owner.insert(project, edges);
    await owner.insertEpisodes(project, Object.fromEntries(edges.map(({ id, provenance }) => [provenance[0], [id]])));
    const before = await owner.dump(project);

    await deployment.migrate(lastRelease);
    const [old, oldWorker] = await Promise.all([deployment.startApi(lastRelease), deployment.startWorker(lastRelease)]);
    const gate = await (await installGates(sql))(project, "graphOutcome");
    const { id } = await old.client.start({ project });
    await gate.reached();
    await Promise.all([oldWorker.kill(), old.kill()]);
    await gate.rollBack();
    await sql`drop function wait_at_gate cascade`;
    expect(await sql`select from compactor.unsettled_batches where intent like '%"gift":%'`).toHaveLength(1);

    await deployment.migrate(today);
    const [{ client }] = await Promise.all([deployment.startApi(today), deployment.startWorker(today)]);
    expect(await client.wait(id)).toMatchObject({ ...interrupted, result: { exact_deduped: 1 } });
    expect(await client.wait(await client.startUndo(id))).toMatchObject(succeeded(1, 0, 0));
    expect(await owner.dump(project)).toEqual(before);
  },
);
