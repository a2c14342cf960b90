import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CompactorClient } from "@compactor/client";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { FULL, firm, firmNames, knowing } from "../nodes/memory.ts";
import { ndjson, runCommand, startCommand } from "../support/command.ts";
import { createSurroundings } from "../support/service.ts";
import { createEmptyDatabase } from "../support/stack.ts";

// These start whole services, which takes minutes on an overloaded machine.
vi.setConfig({ testTimeout: 300_000, hookTimeout: 300_000 });

let surroundings: Awaited<ReturnType<typeof createSurroundings>>;
let client: CompactorClient;
let cwd: string;
let env = {};
let servers = [];

const compactor = (line, options = {}) => runCommand(line.split(" "), { env, cwd, ...options });
const json = async (line, options = {}) => JSON.parse((await compactor(`${line} --json`, options)).stdout);
const edge = (id, fact, fields = {}) => ({ id, source: "ada", target: "acme", fact, ...fields });
const liveIds = async (project) => (await client.edges(project).all()).map(({ id }) => id);

// As an operator would: migrate, make a key, and start the two processes.
beforeAll(async () => {
  cwd = await mkdtemp(join(tmpdir(), "compactor-test-"));
  surroundings = await createSurroundings({ DATABASE_URL: await createEmptyDatabase(), API_KEYS_FILE: "keys.json" });
  const options = { env: surroundings.env, cwd };
  const [migrated, { key }] = await Promise.all([compactor("migrate", options), json("key ops --file keys.json")]);
  expect(migrated).toMatchObject({ code: 0, stdout: expect.stringContaining("Applied") });
  servers = [startCommand(["api"], options), startCommand(["worker"], options)];
  const [[, url]] = await Promise.all([servers[0].printed(/The API is at (\S+)\n/), servers[1].printed(/ready/)]);
  env = { COMPACTOR_URL: url, COMPACTOR_API_KEY: key };
  client = new CompactorClient({ url, apiKey: key });
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.signal("SIGKILL")));
  await surroundings?.close();
  await rm(cwd, { recursive: true, force: true });
});

test("a file is imported by group, planned, applied in part, and undone", async () => {
  const copies = ["a", "b", "c"].map((id) => edge(id, "Ada works at Acme.", { project: "x" }));
  const imported = await json("import -", { stdin: ndjson(...copies, { ...copies[0], project: "y" }) });
  expect(imported.projects).toMatchObject([
    { project: "x", inserted: 3 },
    { project: "y", inserted: 1 },
  ]);

  const { stdout } = await compactor("compact -p x --dry-run");
  expect(stdout).toContain("2 of 3 edges would go");
  expect(stdout).toContain("Ada works at Acme. [a], a copy of [c]");
  const [, plan] = /compactor apply (\S+)/.exec(stdout);

  const applied = await json(`apply ${plan} --exclude b`);
  expect(await liveIds("x")).toEqual(["b", "c"]);
  await compactor(`export --changes ${applied.id} -o changes.csv`);
  expect(await readFile(join(cwd, "changes.csv"), "utf8")).toContain("exact,applied,a,c");

  expect((await compactor(`undo ${applied.id}`)).stdout).toContain("1 edge brought back");
  expect((await compactor("export -p x")).stdout.trim().split("\n")).toHaveLength(3);
  expect((await compactor("status")).stdout).toMatch(/^x +3 +0 .* undo +succeeded +1 +x$/ms);
});

test("a fact is superseded after its warning, left out of a plan and put back, and the decision withdrawn", async () => {
  const file = ndjson(
    edge("graz", "Ada lives in Graz.", { t_valid: "2019-01-01" }),
    edge("porto", "Ada lives in Porto.", { t_valid: "2023-05-01" }),
    ...["a", "b", "c"].map((id) => edge(id, "Likes tea.", { run_id: id === "a" ? "ada" : "bo", weight: id })),
  );
  await client.importEdges("moved", file);
  const held = await compactor("decide porto supersedes graz -p moved");
  expect(held).toMatchObject({ code: 1, stdout: expect.stringMatching(/will erase it.*Nothing was stored/s) });
  expect(await client.decisions("moved").all()).toEqual([]);
  const { id } = await json("decide porto supersedes graz -p moved --yes");

  const { stdout } = await compactor("compact -p moved --dry-run");
  expect(stdout).toContain("1 of 5 edges would go, 1 would end");
  expect(stdout).toMatch(/~ Ada lives in Graz. \[graz\], true until 2023-05-01\n.*\n +A person decided so/);
  expect(stdout).toMatch(/"weight" \(1\). --match-also.*\n.*"run_id" \(1\).*in --ignore-fields/);
  const [, plan] = /compactor apply (\S+)/.exec(stdout);
  expect(await json(`exclude ${plan} graz b`)).toEqual({ excluded: 2 });
  expect(await json(`exclude ${plan} graz --remove`)).toEqual({ excluded: 1 });
  expect((await compactor(`apply ${plan}`)).stdout).toContain("0 edges removed, 1 ended");

  expect((await compactor("decisions -p moved")).stdout).toMatch(new RegExp(`${id} +supersedes, .*, by ops`));
  await compactor(`decisions -p moved --withdraw ${id}`);
  expect(await client.decisions("moved").all()).toEqual([]);
});

test("--project takes the read options, and refuses a file whose groups would mix", async () => {
  const stdin = "From;To;Who;fact\na;b;x;One.\na;b;y;Two.\n";
  const line = "import - -p chosen --columns source=From,target=To,group=Who";
  const refused = await compactor(line, { stdin });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("--group") });
  expect((await json(`${line} --group y`, { stdin })).projects).toMatchObject([{ project: "chosen", inserted: 1 }]);
});

test.each(["", "-p tried"])("import --dry-run %s shows the reading, and stores nothing", async (flag) => {
  const stdin = "project,from,to,relation,Satz\ntried,ada,bob,KENNT,Ada kennt Bob.\n";
  const { stdout } = await compactor(`import - --dry-run ${flag}`.trim(), { stdin });
  expect(stdout).toContain('Project "tried": 1 edge new, 0 updated, 0 unchanged.\n  ada -[KENNT]-> bob\n');
  expect(stdout).toMatch(/"from" as source.*"Satz" as attributes.*--columns.*Group: "tried".*nothing was stored/s);
  expect(await liveIds("tried")).toEqual([]);
});

test("a group named .. refuses the file before any group is stored", async () => {
  const stdin = "project,source,target\nfirst,a,b\n..,a,b\n";
  expect(await compactor("import -", { stdin })).toMatchObject({ code: 2, stderr: expect.stringContaining('".."') });
  expect(await liveIds("first")).toEqual([]);
});

test("a fact cannot send control codes to the terminal, or forge a line", async () => {
  const fact = "\u001b[2J\u009b\u202e\nerror: forged";
  await client.importEdges("odd", ndjson(edge("a\u0007", fact), edge("b", fact)));
  const { stdout } = await compactor("compact -p odd");
  expect(stdout).toContain(String.raw`\u001b[2J\u009b\u202e\u000aerror: forged [a\u0007]`);
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("a failed run exits with 1, and says how its plan can still be applied", async () => {
  await client.importEdges("capped", ndjson(edge("a", "Same."), edge("b", "Same.")));
  const { code, stdout } = await compactor("compact -p capped --max-changes 0");
  expect(code).toBe(1);
  expect(stdout).toMatch(/--max-changes is 0.*compactor apply/s);
});

test("a busy project exits with 4, and Ctrl-C cancels the run that the command started", async () => {
  await client.importEdges(
    "slow",
    ndjson(edge("a", "One.", { embedding: [1] }), edge("b", "Two.", { embedding: [1] })),
  );
  surroundings.claude.next("silence");
  const command = startCommand(["compact", "-p", "slow", "--tier", "2", "--json"], { env });
  await expect.poll(() => surroundings.claude.requests.length, { timeout: 240_000 }).toBe(1);
  expect((await compactor("compact -p slow")).code).toBe(4);
  const { code, stdout } = await command.signal("SIGINT");
  expect([code, JSON.parse(stdout).status]).toEqual([130, "canceled"]);
});

test("a mistyped project is not exported as an empty file", async () => {
  expect((await compactor("export -p mistyped -o empty")).code).toBe(2);
  await expect(readFile(join(cwd, "empty"))).rejects.toThrow("ENOENT");
});

test("a wrong key exits with 5", async () => {
  const refused = await compactor("status", { env: { ...env, COMPACTOR_API_KEY: "wrong" } });
  expect(refused).toMatchObject({ code: 5, stdout: "", stderr: expect.stringContaining("COMPACTOR_API_KEY") });
});

test("eval puts the shipped pairs to the verifier when no file is named", async () => {
  const evaluation = await json("eval --limit 25", { env: surroundings.env });
  expect(evaluation).toMatchObject({ pairs: 25, requests: 3, unanswered: 0, cost_usd: 0.000045 });
});

test("find tells what became of a fact, a schedule is made and deleted, and forget needs the name", async () => {
  await client.importEdges("kept", ndjson(edge("a1", "Ada sings."), edge("a2", "Ada sings."), edge("b", "Ada hums.")));
  const { id } = await client.compact({ project: "kept" });
  const { stdout } = await compactor("find SINGS ada -p kept");
  expect(stdout).toMatch(
    new RegExp(`- Ada sings. \\[a1], merged into \\[a2]\\n.*${id}\\n +exact, applied +- Ada sings`, "s"),
  );
  expect(stdout).not.toContain("hums");
  expect(await compactor("find sings -p misspelt")).toMatchObject({ code: 2 });

  const make = "schedule nightly --cron @daily -p kept -p misspelt --keep-history";
  expect((await compactor(make)).stdout).toMatch(/--keep-history.*"misspelt" has no edges/s);
  expect(await compactor(make)).toMatchObject({ code: 0 });
  expect(await compactor(`${make} --tier 2`)).toMatchObject({ code: 2, stderr: expect.stringContaining("--replace") });
  expect(await json("schedule nightly --delete")).toEqual({ deleted: "nightly" });

  for (const line of ["forget kept", "forget kept --confirm Kept"]) expect((await compactor(line)).code).toBe(2);
  expect(await json("forget kept --confirm kept")).toMatchObject({ edges: 3, runs: 1 });
  expect(await liveIds("kept")).toEqual([]);
});

test("nodes are planned with their facts, decided, merged and undone", async () => {
  surroundings.claude.judgeNodes = knowing(firmNames);
  await client.importEdges("firm", ndjson(...firm));
  const { stdout } = await compactor("merge-nodes -p firm --dry-run");
  expect(stdout).toContain('Project "firm": 2 of 7 nodes would merge (dry run).');
  expect(stdout).toContain(`  - "I.B.M.": It makes mainframes.\n  + "${FULL}": `);
  expect(stdout).toMatch(/UTC: compactor apply /);

  await compactor("decide IBM different I.B.M. -p firm");
  const run = await json("merge-nodes -p firm");
  expect(run.details).toMatchObject({ set_aside: 1 });
  expect((await compactor(`undo ${run.id}`)).stdout).toContain("1 node brought back.");
});

test("SIGTERM stops the API and the worker cleanly, after which a command exits with 3", async () => {
  const endings = await Promise.all(servers.map((server) => server.signal("SIGTERM")));
  expect(endings.map(({ code }) => code)).toEqual([0, 0]);
  expect(await compactor("status")).toMatchObject({ code: 3, stderr: expect.stringContaining("COMPACTOR_URL") });
});
