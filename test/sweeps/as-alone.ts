import { expect } from "vitest";

/**
 * Sweeps the projects and undoes that; gives each project its own runs and undoes those; and then sweeps by a plan and
 * its apply. `dump` returns all that the store holds, less the moment of each merge.
 */
export async function expectSweepToEqualOwnRuns({ client, projects, dump, input, merge_nodes = false }) {
  const ended = async (started) => {
    const sweep = await client.waitForSweep(await started);
    expect(sweep).toMatchObject({ status: "succeeded", outcomes: { done: projects.length }, details: { skipped: 0 } });
    return sweep;
  };
  const summaryOf = async ({ id, input, result: { audit_id, duration, ...counts } }) => ({
    input,
    counts,
    // A graph reads its edges in another order once an undo has made them anew.
    changes: (await client.changes(id).all())
      .map(({ stage, edge_id, survivor_id }) => [stage, edge_id, survivor_id])
      .sort(),
  });
  const before = await dump();

  const sweep = await ended(client.startSweep({ projects, input, merge_nodes }));
  const swept = await dump();
  expect(swept).not.toEqual(before);
  expect((await ended(client.startSweepUndo(sweep.id))).result).toEqual(sweep.result);
  expect(await dump()).toEqual(before);

  const ownRuns = [];
  for (const { project, runs } of await client.sweptProjects(sweep.id).all()) {
    const own = [
      ...(merge_nodes ? [await client.mergeNodes({ project })] : []),
      await client.compact({ project, ...input }),
    ];
    expect(await Promise.all(runs.map(summaryOf))).toEqual(await Promise.all(own.map(summaryOf)));
    ownRuns.push(...own);
  }
  expect(await dump()).toEqual(swept);
  for (const { id } of ownRuns.reverse()) await client.wait(await client.startUndo(id));

  const plan = await ended(client.startSweep({ projects, input: { ...input, dry_run: true }, merge_nodes }));
  expect(await dump()).toEqual(before);
  const applied = await ended(client.startSweepApply(plan.id));
  expect([applied.result, applied.details.nodes_merged]).toEqual([plan.result, plan.details.nodes_merged]);
  if (!merge_nodes) expect(await dump()).toEqual(swept);
  await ended(client.startSweepUndo(applied.id));
  expect(await dump()).toEqual(before);
  return sweep;
}
