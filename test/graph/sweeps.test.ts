import { expect, inject, onTestFinished, test } from "vitest";
import { firm, firmNames, knowing } from "../nodes/memory.ts";
import { startTestApi } from "../support/api.ts";
import { newProject, startService } from "../support/service.ts";
import { expectSweepToEqualOwnRuns } from "../sweeps/as-alone.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

test.for(PRODUCTS)("on %s, a sweep leaves each group as its own runs would", async (product) => {
  const owner = await openOwner(product, inject("graphUrls")[product]);
  const service = await startService({ env: { GRAPH_URL: owner.url } });
  const { client, stop } = await startTestApi(service.env);
  onTestFinished(() => Promise.all([stop(), service.stop(), owner.stop()]));
  service.claude.judgeNodes = knowing(firmNames);

  const projects = [newProject(), newProject(), newProject()];
  const edges = [...firm, { id: "copy" }, { id: "kept" }, { id: "ended", fact: "Ada is an intern.", t_invalid: -90 }];
  for (const project of projects) {
    const own = edges.map((edge) => ({
      ...edge,
      id: `${project}/${edge.id}`,
      provenance: [`${project}/on ${edge.id}`],
    }));
    await owner.insert(project, own);
    await owner.insertEpisodes(project, Object.fromEntries(own.map(({ id, provenance }) => [provenance[0], [id]])));
  }
  const dump = () => Promise.all(projects.map(owner.dump));

  const input = { stale_after_days: 30 };
  const sweep = await expectSweepToEqualOwnRuns({ client, projects, dump, input, merge_nodes: true });
  expect(sweep.result).toEqual({ exact_deduped: 6, stale_gc: 3, semantic_merged: 0 });

  const unasked = await client.waitForSweep(await client.startSweep({ projects, input: { dry_run: true } }));
  expect(unasked).toMatchObject({ input: { keep_history: true }, result: { stale_gc: 0 } });
});
