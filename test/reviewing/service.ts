import { afterAll, beforeAll } from "vitest";
import { startTestApi } from "../support/api.ts";
import { insertEdges } from "../support/edges.ts";
import { newProject, startService } from "../support/service.ts";

/** A service whose Claude confirms every pair, for one file. */
export function useService() {
  const started = {
    service: undefined,
    api: undefined,
    async projectOf(edges) {
      const project = newProject();
      await insertEdges(started.service.sql, project, edges);
      return project;
    },
  };
  beforeAll(async () => {
    started.service = await startService();
    started.api = await startTestApi(started.service.env);
    started.service.claude.judge = () => "duplicate";
  });
  afterAll(() => Promise.all([started.api.stop(), started.service.stop()]));
  return started;
}
