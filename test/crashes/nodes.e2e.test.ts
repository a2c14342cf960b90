import { test } from "vitest";
import { edge } from "../nodes/memory.ts";
import { dumpEdges, insertEdges } from "../support/edges.ts";
import { newProject } from "../support/service.ts";
import { createWorld } from "./world.ts";

/** Enough for several batches, of which the gate holds a middle one. */
const FIRMS = 300;
const edges = Array.from({ length: FIRMS }, (_, firm) => [
  edge(`a${firm}: Firm ${firm} Ltd | employs | ${firm}`),
  edge(`b${firm}: Firm ${firm} | supplies | Firm ${(firm + 1) % FIRMS}`),
]).flat();
const inFull = (name: string) => name.replace(/^Firm \d+$/, "$& Ltd");

test("a run of nodes and its undo end as if undisturbed, when their worker is killed mid-way", async (t) => {
  const { expect } = t;
  const world = await createWorld(t);
  const { sql } = world;
  world.claude.judgeNodes = (keep, drop) => (keep.name === inFull(drop.name) ? "same" : "different");
  const victim = await world.startWorker();
  const cases = (["planNodes", "nodeBatch", "undo"] as const).flatMap((point) =>
    (["rollBack", "commit"] as const).map((fate) => ({ point, fate, project: newProject() })),
  );
  for (const { project } of cases) await insertEdges(sql, project, edges);
  const before = await dumpEdges(sql, cases[0].project);
  const parked = await Promise.all(
    cases.map(async ({ point, fate, project }) => {
      if (point !== "undo") return { fate, ...(await world.park(point, project, world.startNodes)) };
      const parent = await world.ended(await world.startNodes(project));
      return { fate, ...(await world.park("nodeBatch", project, () => world.startUndo(parent))) };
    }),
  );

  await victim.kill();
  await Promise.all(parked.map(({ gate, fate }) => gate[fate]()));
  await world.startWorkerHere();

  const whole = { status: "succeeded", details: { nodes_merged: FIRMS, skipped: 0 } };
  const merged = Object.values<{ source; target }>(before).map((row) => ({
    ...row,
    source: inFull(row.source),
    target: inFull(row.target),
  }));
  await Promise.all(
    parked.map(async ({ run }) => {
      const ended = await world.ended(run);
      expect(ended).toMatchObject(whole);
      if (run.kind === "nodes") {
        expect(Object.values(await dumpEdges(sql, run.project))).toEqual(merged);
        expect(await world.ended(await world.startUndo(ended))).toMatchObject(whole);
      }
      expect(await dumpEdges(sql, run.project)).toEqual(before);
    }),
  );
});
