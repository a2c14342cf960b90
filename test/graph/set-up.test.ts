import { readdir } from "node:fs/promises";
import { examineGraph, graphStore, parseGraphUrl } from "@compactor/store-graph";
import { describe, expect, inject, onTestFinished, test } from "vitest";
import { launchChromium, openTab, skipsBrowser } from "../browser/chromium.ts";
import { callerOf } from "../support/api.ts";
import { runCommand, scratchFolder, startCommand } from "../support/command.ts";
import { startProxy } from "../support/proxy.ts";
import { newProject } from "../support/service.ts";
import { openOwner } from "./owner.ts";
import { PRODUCTS } from "./servers.ts";

const changed = (url, parts) => Object.assign(new URL(url), parts).href;
const findingsOf = (url) => examineGraph(parseGraphUrl(url));

async function seed(product, url) {
  const [owner, project] = [await openOwner(product, url), newProject()];
  onTestFinished(owner.stop);
  const id = (short) => `${project}/${short}`;
  await owner.insert(project, [
    { id: id("ended"), fact: "Ada is an intern.", t_invalid: -90 },
    { id: id("old"), embedding: [0.1, 0.2], attributes: { salary: 60 } },
    { id: id("new"), attributes: { salary: 60 } },
  ]);
  return { owner, project, id };
}

test.for(["http://localhost", "localhost:7687", "falkor://:se#cret@localhost", "bolt://neo4j:se%cret@localhost"])(
  "%s is refused, and not quoted",
  (url) => {
    expect(() => parseGraphUrl(url)).toThrow(/^GRAPH_URL (?!.*cret)/);
  },
);

describe.each(PRODUCTS)("%s", (product) => {
  const url = inject("graphUrls")[product];

  test("a wrong password, path or port is named by a start and by doctor, and creates nothing", async () => {
    const closed = await startProxy(url);
    onTestFinished(closed.close);
    closed.refuse();
    const wrong = [
      // Neo4j would lock the other tests' user out.
      [changed(url, { username: "other", password: "not-secret" }), /refuses the user name or password/, 2],
      [changed(url, { password: "" }), /refuses the user name or password/, 2],
      [changed(url, { pathname: "nowhere" }), /has no (such database|graph "nowhere")/, 2],
      [closed.address, /cannot be reached/, 3],
    ];
    for (const [GRAPH_URL, cause, code] of wrong) {
      const folder = await scratchFolder();
      const started = await runCommand(["dev", "--port", "0", "--data-dir", folder], { env: { GRAPH_URL } });
      expect(started).toMatchObject({ code, stderr: expect.stringMatching(cause) });
      expect(started.stderr).not.toMatch(/not-secret|word#1|word%231/);
      expect(await readdir(folder)).toEqual([]);
      expect(await findingsOf(GRAPH_URL)).toMatchObject([{ level: "error", what: expect.stringMatching(cause) }]);
    }
    await expect(graphStore(wrong[2][0]).check()).rejects.toThrow(wrong[2][1]);
  });

  test("doctor tells the groups, the privileges, the indexes and the history", async () => {
    const { owner, project } = await seed(product, url);
    const many = Array.from({ length: 300 }, (_, n) => ({ id: `${project}/${n}`, t_invalid: -90 }));
    await owner.insert(project, many);
    const findings = await findingsOf(product === "FalkorDB" ? `${url}/${project}` : url);
    expect(findings.map(({ check, level }) => `${check} ${level}`)).toEqual([
      ...["graph ok", "privileges ok", "indexes ok"],
      ...["groups ok", "history ok"],
    ]);
    expect(findings[3].what).toContain(`${project} 303`);
    expect(findings[4].what).toContain(`${project} 301`);
  });

  // Neo4j's indexes are shared by all tests, so none can be dropped there.
  test.runIf(product === "FalkorDB")("doctor names the missing indexes that a merge of nodes needs", async () => {
    const { owner, project } = await seed(product, url);
    for (const type of ["MENTIONS", "HAS_MEMBER"]) {
      await owner.driver.send("GRAPH.QUERY", project, `DROP INDEX FOR ()-[n:${type}]-() ON (n.uuid)`);
    }
    const indexes = (await findingsOf(`${url}/${project}`)).find(({ check }) => check === "indexes");
    expect(indexes).toMatchObject({ level: "warning", what: expect.stringMatching(/MENTIONS.uuid.*HAS_MEMBER.uuid/) });
  });

  test.runIf(product === "FalkorDB")("doctor tells a user who may only read", async () => {
    const { owner, project } = await seed(product, url);
    await owner.driver.send("ACL", "SETUSER", project, "on", ">word", "~*", "+@all", "-graph.query");
    const findings = await findingsOf(changed(url, { username: project, password: "word", pathname: project }));
    expect(findings[1]).toMatchObject({ check: "privileges", level: "error" });
  });

  test("GRAPH_URL is all that dev needs, and the routes and the dashboard show entities by name", async () => {
    const { owner, project, id } = await seed(product, url);
    const dev = startCommand(["dev", "--port", "0", "--data-dir", await scratchFolder()], { env: { GRAPH_URL: url } });
    onTestFinished(async () => void (await dev.signal("SIGTERM")));
    const [, address] = await dev.printed(/The API is at (\S+)\n/);
    const { client, call } = callerOf(address);
    const named = { source: "ada", target: "acme" };

    const counts = { live: 3, stale: 1, without_embedding: 2 };
    expect(await client.project(project)).toMatchObject({ counts });
    expect((await client.projects({ limit: 100 }).all()).find((one) => one.project === project)).toMatchObject({
      counts,
    });
    expect(await client.edges(project, { limit: 2 }).all()).toMatchObject([
      { id: id("ended"), ...named },
      { id: id("new"), attributes: { salary: 60 } },
      { id: id("old"), embedding: [0.1, 0.2] },
    ]);
    const plan = await client.compact({ project, dry_run: true, stale_after_days: 30 });
    expect(await client.changes(plan.id).all()).toMatchObject([{ edge: named, survivor: named }, { edge: named }]);
    if (!skipsBrowser) {
      const browser = await launchChromium();
      onTestFinished(() => browser.close());
      await (await openTab(browser, `${address}/#/runs/${plan.id}`)).shows(/ada.*WORKS_AT.*acme/);
    }
    expect((await call(`POST /projects/${project}/edges`, { body: "{}" })).body.code).toBe("import_refused");

    await client.decide(project, { keep_id: id("new"), drop_id: id("old"), verdict: "distinct" });
    await client.putSchedule("often", { cron: "@every 1s", projects: [project], input: { stale_after_days: 30 } });
    await expect.poll(async () => Object.keys(await owner.liveFacts(project)).sort()).toEqual([id("new"), id("old")]);
  });
});
