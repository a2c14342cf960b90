import { afterAll, expect } from "vitest";
import { startTestApi } from "../support/api.ts";
import { dumpEdges, insertEdges, liveIds } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

/** A worker and an API for one file's tests. `given` makes a project, with what a person can do to it. */
export async function serveProjects(options = {}) {
  const service = await startService(options);
  const { client, call, stop } = await startTestApi(service.env);
  const { sql } = service;
  afterAll(async () => {
    await stop();
    await service.stop();
  });
  service.claude.judge = () => "duplicate";

  async function succeeded(started) {
    const run = await client.wait(await started);
    expect(run).toMatchObject({ status: "succeeded", error: null });
    return run;
  }
  const changes = (run) => client.changes(run.id).all();

  async function given(edges) {
    const project = newProject();
    const path = `/projects/${project}`;
    const dump = () => dumpEdges(sql, project);
    const add = (more) => insertEdges(sql, project, more);
    await add(edges);
    return {
      project,
      add,
      dump,
      live: async () => liveIds(await dump()),
      /** As another program would. */
      edit: (id, fields) => sql`update compactor.edges set ${sql(fields)} where project = ${project} and id = ${id}`,
      run: (input = {}) => succeeded(client.start({ project, ...input })),
      plan: (input = {}) => succeeded(client.start({ project, ...input, dry_run: true })),
      decide: async (keep_id, verdict, drop_id, query = "") =>
        (await call(`POST ${path}/reviews${query}`, { json: { keep_id, drop_id, verdict } })).body,
      decisions: async () => (await call(`GET ${path}/decisions`)).body.items,
      reviews: () => client.reviews(project).all(),
      withdraw: ({ id }) => call(`DELETE ${path}/decisions/${id}`),
    };
  }

  return {
    service,
    client,
    call,
    given,
    changes,
    apply: (plan, options = {}) => succeeded(client.startApply(plan.id, options)),
    undo: (run, options = {}) => succeeded(client.startUndo(run.id, options)),
    exclude: (plan, json) => call(`PATCH /compactions/${plan.id}/exclusions`, { json }),
    /** By edge: each change's stage and state, or why it was skipped. */
    fates: async (run) =>
      Object.fromEntries(
        (await changes(run)).map(({ edge_id, stage, state, reason }) => [
          edge_id,
          state === "skipped" ? reason : `${stage} ${state}`,
        ]),
      ),
  };
}
