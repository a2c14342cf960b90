// What depends on the server itself, and not on the graph that it holds.
import { expect, onTestFinished, test } from "vitest";
import { newProject, startService } from "../support/service.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS, startGraphServer } from "./servers.ts";

async function stoppedAtEnd(starting) {
  const started = await starting;
  onTestFinished(started.stop);
  return started;
}

const copiesIn = (project) => ["old", "new"].map((id) => ({ id: `${project}/${id}` }));

test.runIf(PRODUCTS.includes("FalkorDB"))(
  "a FalkorDB with only snapshots, killed after an undo, has the restored edges",
  async () => {
    const server = await stoppedAtEnd(startGraphServer("FalkorDB", ["--appendonly", "no", "--save", "3600 1"]));
    const owner = await stoppedAtEnd(openOwner("FalkorDB", server.url));
    const service = await stoppedAtEnd(startService({ env: { GRAPH_URL: server.url } }));
    const project = newProject();
    await owner.insert(project, copiesIn(project));
    const before = await owner.dump(project);
    const run = await service.compact({ project });
    expect(run.counts.exact_deduped).toBe(1);
    await owner.driver.send("SAVE");

    await service.undo(run);
    await server.kill();
    await server.restart();
    expect(await owner.dump(project)).toEqual(before);
  },
);
