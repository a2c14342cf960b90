import { expect, test } from "vitest";
import { checkSettings } from "../src/doctor/settings.ts";

const errorsOf = ({ findings }) => findings.filter(({ level }) => level === "error").map(({ what }) => what);

test("with only GRAPH_URL, doctor checks the graph and none of the servers that dev provides", async () => {
  const checked = await checkSettings({ GRAPH_URL: "falkor://localhost:6379" });
  expect(errorsOf(checked)).toEqual([]);
  expect(checked).toMatchObject({ graph: { product: "FalkorDB" }, databaseUrl: undefined, temporal: undefined });
});

test("without a graph, a missing DATABASE_URL is an error", async () => {
  expect(errorsOf(await checkSettings({}))).toEqual([expect.stringContaining("DATABASE_URL")]);
});
