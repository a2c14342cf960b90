import { randomUUID } from "node:crypto";
import { parseSweepInput } from "@compactor/contract";
import { insertSweepIfNew } from "@compactor/ledger";
import { endSweep } from "@compactor/runs";
import { createLogger, readSettings } from "@compactor/runtime";
import { afterAll, expect, test } from "vitest";
import { insertEdges } from "../../../test/support/edges.ts";
import { newProject, startService } from "../../../test/support/service.ts";
import { storeFor } from "../../cli/src/store.ts";
import { createServices } from "../src/services.ts";
import { listMembers } from "../src/sweep/members.ts";

const service = await startService();
const { sql, store } = service;
const settings = readSettings(service.env);
const services = createServices(settings, storeFor(settings), createLogger("silent"));
const { signal } = new AbortController();
afterAll(() => Promise.all([services.database.close(), service.stop()]));

async function storeSweep(project, more = {}) {
  const definition = parseSweepInput({ projects: [project] });
  const sweep = { id: randomUUID(), kind: "compact", definition, edge_table: store.fingerprint, request_hash: "" };
  await services.database.transaction((tx) => insertSweepIfNew(tx, { ...sweep, ...more }));
  return sweep.id;
}

/** A sweep whose one project has a plan to apply. */
async function storeDrySweep(project) {
  const id = await storeSweep(project);
  await listMembers(services, id, signal);
  const plan = await service.compact({ project, dry_run: true });
  await sql`update compactor.runs set sweep_id = ${id} where id = ${plan.id}`;
  return id;
}

const outcomesIn = async (id) =>
  (await sql`select outcome from compactor.sweep_members where sweep_id = ${id}`.values()).flat();

test.for(["compact", "apply"])("a sweep (%s) that ends while its projects are listed gains none", async (kind) => {
  const project = newProject();
  await insertEdges(sql, project, [{ id: "a" }, { id: "b" }]);
  const more = kind === "apply" ? { kind, parent_id: await storeDrySweep(project) } : {};

  const undisturbed = await storeSweep(project, more);
  await listMembers(services, undisturbed, signal);
  expect(await outcomesIn(undisturbed)).toEqual(["waiting"]);

  const canceled = await storeSweep(project, more);
  const open = () => endSweep(services, canceled, { status: "canceled" }).then(() => store);
  const listed = await listMembers({ ...services, store: { open } }, canceled, signal).catch((error) => error);
  expect(await outcomesIn(canceled)).toEqual([]);
  expect(listed).toMatchObject({ code: "sweep_ended" });
});
