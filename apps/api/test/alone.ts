import { createTemporalClient, readSettings } from "@compactor/runtime";
import { startTestApi } from "../../../test/support/api.ts";
import { inProcessRunsOf } from "../../../test/support/in-process.ts";
import { createSurroundings } from "../../../test/support/service.ts";

/** An API with no worker, so that its runs stay queued. */
export async function startApiAlone(settings = {}, logger = undefined) {
  const surroundings = await createSurroundings();
  const api = await startTestApi(surroundings.env, settings, logger);
  const read = readSettings(surroundings.env);
  const temporal = inProcessRunsOf(read) ?? createTemporalClient(read.temporal);
  return {
    ...surroundings,
    ...api,
    temporal,
    async stop() {
      await api.stop();
      await Promise.all([temporal.connection.close(), surroundings.close()]);
    },
  };
}

export const ndjson = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export const textOf = async (stream) => new Response(await stream).text();
