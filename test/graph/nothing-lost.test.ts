// Default runs on what the real Graphiti wrote, started in each way that a user has.
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { knowing } from "../nodes/memory.ts";
import { startTestApi, type TestApi } from "../support/api.ts";
import { runCommand } from "../support/command.ts";
import { newProject, startService } from "../support/service.ts";
import { startGraphiti } from "./graphiti.ts";
import { PRODUCTS } from "./servers.ts";

const ACME = "Acme Corporation";
const PARIS = "Paris, France";

const stating = (to, name, fact, year, more = {}) => ({
  from: "Ada Lovelace",
  to,
  name,
  fact,
  at: `${year}-01-01T00:00:00Z`,
  ...more,
});
const intern = stating(ACME, "INTERNS_AT", "Ada is an intern of Acme.", 2019);
const works = stating(ACME, "WORKS_AT", "Ada works at Acme.", 2021, { ends: intern.fact });
const visit = (year) => stating(ACME, "VISITED", "Ada visited Acme.", year);
const earning = (attributes) => stating(ACME, "EARNS", "Ada is paid by Acme.", 2022, { attributes });
const living = (city, year) => stating(city, "LIVES_IN", `Ada lives in ${city}.`, year);

describe.each(PRODUCTS)("%s", (product) => {
  let graphiti: ReturnType<typeof startGraphiti>;
  let service: Awaited<ReturnType<typeof startService>>;
  let api: TestApi;
  beforeAll(async () => {
    const url = inject("graphUrls")[product];
    graphiti = startGraphiti(url, "0.31");
    service = await startService({ env: { GRAPH_URL: url } });
    api = await startTestApi(service.env);
  });
  afterAll(() => Promise.all([graphiti.stop(), api.stop(), service.stop()]));

  /** The statements of one step each read the graph before any is saved, which is how Graphiti comes to hold copies. */
  async function given(...steps) {
    const project = newProject().replaceAll("-", "");
    for (const statements of steps) {
      for (const stated of statements) await graphiti.call("begin", project, stated);
      await graphiti.call("finish");
    }
    return project;
  }

  /** A line for each edge that an episode lists. */
  async function factsOf(project) {
    const edges = Object.values<object[]>(await graphiti.call("episodes", project)).flat();
    const lineOf = ({ fact, valid_at, invalid_at, attributes }) =>
      [fact, valid_at.slice(0, 4), invalid_at?.slice(0, 4), attributes.salary].filter(Boolean).join(" ");
    return [...new Map(edges.map((edge) => [edge.uuid, lineOf(edge)])).values()].sort();
  }

  const command = async (...words) => expect(await runCommand([...words, "--url", api.url])).toMatchObject({ code: 0 });

  const ways = {
    "a bare POST": async (project) => {
      await api.client.wait((await api.call("POST /compactions", { json: { project } })).body);
    },
    "the command line": (project) => command("compact", "-p", project),
    "a schedule": async (project) => {
      await command("schedule", project, "--cron", "@every 2s", "-p", project);
      onTestFinished(() => api.call(`DELETE /schedules/${project}`).then(() => {}));
      const statuses = async () => (await api.client.runs({ project }).all()).map(({ status }) => status);
      await expect.poll(statuses).toContain("succeeded");
    },
  };

  test.for(Object.keys(ways))("%s merges the copies, and loses no history, event, property or return", async (way) => {
    const project = await given(
      [intern],
      [works, works],
      [visit(2022), visit(2023)],
      [earning({ salary: 50 }), earning({ salary: 60 }), earning({ salary: 60 }), earning({})],
      [stating(PARIS, "LIKES", "Ada likes Paris.", 2017)],
      [living(PARIS, 2018), living("Rome, Italy", 2020), living(PARIS, 2022)],
    );
    const before = await factsOf(project);
    expect(before).toHaveLength(13);

    await ways[way](project);
    const after = await factsOf(project);
    expect(after).toEqual([...new Set(before)]);
    expect(after).toEqual([
      "Ada is an intern of Acme. 2019 2021",
      "Ada is paid by Acme. 2022",
      "Ada is paid by Acme. 2022 50",
      "Ada is paid by Acme. 2022 60",
      "Ada likes Paris. 2017",
      "Ada lives in Paris, France. 2018",
      "Ada lives in Paris, France. 2022",
      "Ada lives in Rome, Italy. 2020",
      "Ada visited Acme. 2022",
      "Ada visited Acme. 2023",
      "Ada works at Acme. 2021",
    ]);
  });

  test("a run counts the copies on two entities of one name, and its advice removes them", async () => {
    const project = await given([intern], [living(PARIS, 2018), living(PARIS, 2018)]);
    const stuck = await api.client.compact({ project });
    expect(stuck.result).toMatchObject({ exact_deduped: 0 });
    expect(stuck.warnings).toEqual([
      { code: "copies_on_namesakes", message: expect.stringMatching(/one name: 1\. Try merge-nodes/) },
    ]);

    service.claude.judgeNodes = knowing([PARIS]);
    await api.client.mergeNodes({ project });
    expect(await api.client.compact({ project })).toMatchObject({ result: { exact_deduped: 1 }, warnings: [] });
  });
});
