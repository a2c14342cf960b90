import { generateKey } from "@compactor/api";
import { expect, onTestFinished, test } from "vitest";
import { callerOf } from "../../../test/support/api.ts";
import { startApiAlone } from "./alone.ts";

test("two keys of one name do not share their Idempotency-Keys", async () => {
  const keys = ["acme", "maya"].map((project) => ({
    name: "nightly",
    access: "write",
    projects: [project],
    ...generateKey(),
  }));
  const api = await startApiAlone({ apiKeys: keys.map(({ key, ...entry }) => entry) });
  onTestFinished(api.stop);
  const start = ({ key, projects: [project] }) =>
    callerOf(api.url, key).client.start({ project }, { idempotencyKey: "2026-01-01" });

  const first = await start(keys[0]);
  expect(await start(keys[1])).toMatchObject({ input: { project: "maya" } });
  expect((await start(keys[0])).id).toBe(first.id);
});
