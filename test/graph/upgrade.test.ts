import { expect, inject, onTestFinished, test } from "vitest";
import { installGates } from "../crashes/gates.ts";
import { newProject } from "../support/service.ts";
import { createDeployment, interrupted, succeeded } from "../upgrade/deployment.ts";
import { buildRelease, lastRelease, today } from "../upgrade/release.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

test.for(PRODUCTS.slice(0, 1))(
  "on %s, a batch that the last release left unsettled is recorded and undone",
  async (product) => {
    await buildRelease(lastRelease);
    const owner = await openOwner(product, inject("graphUrls")[product]);
    const { sql, ...deployment } = await createDeployment(lastRelease, { GRAPH_URL: owner.url });
    onTestFinished(() => Promise.all([deployment.close(), owner.stop()]));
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
