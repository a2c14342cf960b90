import { expect, inject, onTestFinished, test } from "vitest";
import { newProject, startService } from "../support/service.ts";
import { startGraphiti } from "./graphiti.ts";
import { PRODUCTS } from "./servers.ts";

const stating = (from, name, to, year) => ({
  from,
  name,
  to,
  fact: `${from} ${name} ${to}.`,
  at: `${year}-01-01T00:00:00Z`,
});

test.for(PRODUCTS)(
  "in %s, a fact that Graphiti left open ends where one about another entity began",
  async (product) => {
    const url = inject("graphUrls")[product];
    const graphiti = startGraphiti(url, "0.31");
    const service = await startService({ env: { GRAPH_URL: url } });
    onTestFinished(() => Promise.all([graphiti.stop(), service.stop()]).then(() => {}));
    const project = newProject().replaceAll("-", "");
    for (const stated of [
      stating("Ada Lovelace", "LIVES_IN", "Berlin, Germany", 2020),
      stating("Charles Babbage", "LIVES_IN", "Berlin, Germany", 2021),
      stating("Ada Lovelace", "MOVED_TO", "Lisbon, Portugal", 2023),
    ]) {
      await graphiti.call("begin", project, stated);
      await graphiti.call("finish");
    }
    const ended = async () =>
      Object.values<object[]>(await graphiti.call("episodes", project))
        .flat()
        .flatMap(({ fact, invalid_at }) => (invalid_at ? `${fact} ${invalid_at.slice(0, 10)}` : []));

    service.claude.judge = (keep) => (keep.relation === "MOVED_TO" ? "replaces" : "distinct");
    const run = await service.compact({ project, tier: 2, end_replaced: true });
    expect(run).toMatchObject({ status: "succeeded", details: { ended: 1, replacements: { candidate_pairs: 1 } } });
    expect(await ended()).toEqual(["Ada Lovelace LIVES_IN Berlin, Germany. 2023-01-01"]);
    await service.undo(run);
    expect(await ended()).toEqual([]);
  },
);

test.for(PRODUCTS)("in %s, a fact that was stated again after the newer one began is not ended", async (product) => {
  const url = inject("graphUrls")[product];
  const graphiti = startGraphiti(url, "0.31");
  const service = await startService({ env: { GRAPH_URL: url } });
  onTestFinished(() => Promise.all([graphiti.stop(), service.stop()]).then(() => {}));
  const project = newProject().replaceAll("-", "");
  async function state(name, to, year) {
    await graphiti.call("begin", project, stating("Ada Lovelace", name, to, year));
    await graphiti.call("finish");
  }
  await state("LIVES_IN", "Berlin, Germany", 2020);
  await state("MOVED_TO", "Lisbon, Portugal", 2023);
  service.claude.judge = (keep) => (keep.relation === "MOVED_TO" ? "replaces" : "distinct");
  const input = { project, tier: 2, end_replaced: true };
  const plan = await service.compact({ ...input, dry_run: true });
  expect(plan.details.ended).toBe(1);

  await state("LIVES_IN", "Berlin, Germany", 2025);
  expect(await service.changes(await service.apply(plan))).toMatchObject([{ skip_reason: "edge_changed" }]);
  expect((await service.compact(input)).details.ended).toBe(0);
});
