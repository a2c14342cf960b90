import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { forgettingOf } from "@compactor/ledger";
import { builtInTable } from "@compactor/store-postgres";
import { afterAll, expect, test } from "vitest";
import { serveProjects } from "../decisions/projects.ts";
import { startOn } from "../own-table/tables.ts";
import { startTestApi } from "../support/api.ts";
import { apiError, message } from "../support/claude-stand-in.ts";
import { daysFromNow } from "../support/edges.ts";
import { startEmbeddingsStandIn } from "../support/embeddings-stand-in.ts";
import { postgresBinDir } from "../support/stack.ts";

/** Every word of the project to forget holds the first, and every vector the second. */
const [WORD, NUMBER] = ["zyzzyva", 0.765625];
const vectorOf = (text) => [1, text.includes(WORD) ? NUMBER : 0.5];

const embeddings = await startEmbeddingsStandIn({ embed: vectorOf });
afterAll(() => embeddings.close());
const { service, client, call, given, apply, undo, exclude } = await serveProjects({
  env: { EMBEDDINGS_URL: embeddings.url, EMBEDDINGS_MODEL: "small" },
});
const { sql, claude } = service;
const forget = (project) => call(`DELETE /projects/${project}?confirm=${project}`);

/** Each table's rows, as `pg_dump` has them. */
async function dump(url = service.env.DATABASE_URL) {
  const { stdout } = await promisify(execFile)(join(postgresBinDir(), "pg_dump"), ["--schema=compactor", url]);
  const tables = [...stdout.matchAll(/^COPY compactor\.(\w+) .*\n([\s\S]*?)^\\\.$/gm)];
  return Object.fromEntries(tables.map(([, name, rows]) => [name, rows.split("\n").filter(Boolean).sort()]));
}

function memory(word) {
  const edge = (id, fact, more = {}) => ({
    id: `${word}-${id}`,
    source: `${word} Ada`,
    relation: `${word}_likes`,
    target: `${word} tea`,
    fact: `${word} ${fact}`,
    provenance: [`${word} episode ${id}`],
    attributes: { [`${word}_weight`]: id },
    ...more,
  });
  return [
    ...["a1", "a2", "a3"].map((id) => edge(id, "is a copy", { embedding: vectorOf(word) })),
    edge("owned", "is a copy", { attributes: { [word]: { user: word } } }),
    edge("stale", "ended long ago", { t_invalid: daysFromNow(-90) }),
    edge("b1", "says the same"),
    edge("b2", "says the same again"),
    edge("c1", "is in doubt"),
    edge("n1", "plays", { source: `${word} Bo`, target: `${word} guitar`, embedding: [-1, 0] }),
    edge("n2", "tunes", { source: `${word} Bo Diddley`, target: `${word} guitar`, embedding: [0, -1] }),
    edge("old", "was so", { t_valid: daysFromNow(-9) }),
    edge("new", "is so now", { t_valid: daysFromNow(-2) }),
  ];
}

/** Every kind of run, review and import, and a run that fails with the project's words in its error. */
async function liveThrough(word) {
  const { project, plan, run, decide, edit } = await given([]);
  const id = (short) => `${word}-${short}`;
  const file = memory(word).map((edge) => JSON.stringify(edge));
  await client.importEdges(project, file.join("\n"));
  claude.judgeNodes = (keep, drop) => (keep.name.includes(" Bo") && drop.name.includes(" Bo") ? "same" : "unsure");
  await client.decide(project, {
    subject: "nodes",
    keep_id: `${word} tea`,
    drop_id: `${word} Ada`,
    verdict: "different",
  });
  expect((await client.mergeNodes({ project })).details.nodes_merged).toBe(1);
  await decide(id("new"), "supersedes", id("old"));
  await decide(id("b1"), "distinct", id("old"));
  await decide(id("b2"), "duplicate", id("b1"));
  claude.judge = (keep, drop) => ((keep.fact + drop.fact).includes("doubt") ? "unsure" : "duplicate");
  claude.next((verdicts) => message({ verdicts: verdicts.map((entry) => ({ ...entry, reason: `Of ${word}.` })) }));
  const input = { tier: 2, ignore_fields: [`${word}_weight`] };
  const planned = await plan(input);
  await exclude(planned, { add: [id("a1")] });
  const applied = await apply(planned, { exclude_edge_ids: [id("b1")] });
  await undo(applied, { edge_ids: [id("a2")] });
  await client.importEdges(project, file.join("\n"));
  const real = await run({ ...input, end_replaced: true, match_also: [`${word}_mood`], purge_after_days: 1 });
  // Its first wording is now in the caches alone.
  await edit(id("c1"), { fact: `${word} is reworded` });
  claude.next(() => apiError(401, "authentication_error", `Cannot take ${word}.`));
  expect(await client.compact({ project, ...input })).toMatchObject({ status: "failed" });
  await sql`update compactor.runs set error = error || jsonb_build_object('message', ${word}::text),
    warnings = jsonb_build_object('any', ${word}::text) where project = ${project} and status = 'failed'`;
  return { project, planned, real };
}

test("each table, and each column of the rows that stay, has been considered", async () => {
  const columns = await sql`select table_name as name, array_agg(column_name::text order by column_name)
      filter (where data_type !~ 'int|bool|time|uuid|real|double') as open
    from information_schema.columns where table_schema = 'compactor' and table_name !~ 'migrations' group by 1`;
  const open = Object.fromEntries(columns.map(({ name, open }) => [name, open?.join(" ")]));
  expect(Object.keys(open).sort()).toEqual(Object.keys(forgettingOf({ project: "", edgesStay: false })).sort());
  // Before adding one here, see that it can hold no word of a project, or that `forgettingOf` clears it.
  expect(open).toMatchObject({
    audits: "delivery",
    decisions: "decided_by drop_hash drop_id keep_hash keep_id pair project verdict",
    foldings: "folded hash project",
    runs: "baseline details edge_table error field_counts idempotency_key input kind project request_hash requested_by status warnings workflow_id workflow_run_id",
  });
});

test("a dump holds none of a forgotten project's words or vectors, and all of its neighbour's", async () => {
  await liveThrough("neighbour");
  const { runs, audits, ...before } = await dump();
  const { project, planned, real } = await liveThrough(WORD);
  const full = await dump();
  const unused = Object.keys(before).filter((name) => full[name].length === before[name].length);
  // These are empty once a run has ended, or without a sweep.
  expect
    .soft(
      unused.filter((name) => !/migrations|change_places|scan_pieces|kept_events|sweep|unsettled_batches/.test(name)),
    )
    .toEqual([]);
  for (const name of ["changes", "kept_pairs", "runs", "verdicts"]) expect.soft(full[name].join()).toContain(WORD);
  expect(full.embeddings.join()).toContain(NUMBER);
  const audit = await client.audit(real.result.audit_id);

  const forgotten = await client.forgetProject(project, { confirm: project });
  expect(forgotten).toMatchObject({ runs: 6, edges_stay: false });
  const after = await dump();
  expect(JSON.stringify(after)).not.toMatch(new RegExp(`${WORD}|${NUMBER}`));
  expect(after).toMatchObject(before);
  expect(after.runs).toEqual(expect.arrayContaining(runs));
  expect(after.audits).toHaveLength(full.audits.length + 1);

  expect(await client.audit(audit.audit_id)).toEqual({ ...audit, delivery: expect.any(String) });
  expect(await client.audit(forgotten.audit_id)).toMatchObject({ kind: "forget", delivery: "pending" });
  const [last, ...earlier] = await client.runs({ project }).all();
  expect(earlier.map(({ warnings }) => warnings[0].code)).toEqual(Array(6).fill("forgotten"));
  const refusals = [`${planned.id}/apply`, `${real.id}/undo`, `${last.id}/apply`, `${last.id}/undo`];
  const codes = [];
  for (const path of refusals) codes.push((await call(`POST /compactions/${path}`)).body.code);
  expect(codes).toEqual(["undo_window_closed", "undo_window_closed", "not_applicable", "not_undoable"]);
  expect([(await call(`GET /projects/${project}`)).status, (await forget(project)).status]).toEqual([404, 404]);

  await client.importEdges(project, JSON.stringify(memory(WORD)));
  expect(await client.compact({ project, ignore_fields: [`${WORD}_weight`] })).toMatchObject({
    result: { exact_deduped: 2, stale_gc: 1 },
  });
  expect((await forget(project)).body).toMatchObject({ edges: 11, runs: 1 });
});

test("it takes the exact name, and is refused while a run is unfinished", async () => {
  const { project, live } = await given([
    { id: "a", fact: "Waits." },
    { id: "b", fact: "Waits on." },
  ]);
  for (const query of ["", "?confirm=", `?confirm=${project.toUpperCase()}`]) {
    expect((await call(`DELETE /projects/${project}${query}`)).body).toMatchObject({ status: 400, field: "confirm" });
  }
  const release = claude.hold();
  const run = await client.start({ project, tier: 2, dry_run: true });
  expect((await forget(project)).body).toMatchObject({ code: "compaction_in_progress", compaction_id: run.id });
  release();
  await client.wait(run);
  expect(await live()).toEqual(["a", "b"]);
});

test("meanwhile a run or a decision is refused, and an import comes wholly after", async () => {
  const { project, plan, live, decide } = await given([{ id: "a" }, { id: "b" }]);
  const planned = await plan();
  const waiting = async () =>
    (await sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`).length;
  const [forgetting, importing] = await sql.begin(async (other) => {
    await other`lock compactor.scan_pieces`;
    const forgetting = forget(project);
    await expect.poll(waiting).toBe(1);
    const importing = client.importEdges(project, JSON.stringify([{ id: "a", source: "x", target: "y" }]));
    await expect.poll(waiting).toBe(2);
    const refused = [
      (await call("POST /compactions", { json: { project } })).body,
      (await call(`POST /compactions/${planned.id}/apply`)).body,
      await decide("b", "distinct", "a"),
    ];
    expect(refused.map(({ code }) => code)).toEqual(Array(3).fill("compaction_in_progress"));
    return [{ forgetting }, { importing }];
  });
  expect((await forgetting.forgetting).body).toMatchObject({ edges: 2 });
  expect(await importing.importing).toMatchObject({ inserted: 1, updated: 0 });
  expect(await live()).toEqual(["a"]);
});

test("a user's table stays as it is, and what people kept apart there stays apart", async ({ onTestFinished }) => {
  const columns = Object.fromEntries(
    ["id", "project", "source", "target", "fact", "created_at"].map((name) => [name, name]),
  );
  const edgeTable = { table: "public.facts", columns: { ...columns, deleted_at: null } };
  const own = await startOn(
    `create table facts (id text primary key, project text, source text, target text, fact text, created_at timestamptz default now());
    insert into facts select n::text, 'own', '${WORD}', '${WORD}', '${WORD}' || (n / 2) from generate_series(2, 5) n`,
    edgeTable,
  );
  const [{ sql }, url] = [own, own.env.DATABASE_URL];
  const api = await startTestApi(own.env, { edgeTable });
  onTestFinished(() => api.stop().then(own.stop));
  await api.client.decide("own", { keep_id: "3", drop_id: "2", verdict: "distinct" });
  await api.client.decide("own", { keep_id: "5", drop_id: "4", verdict: "duplicate" });
  expect(await own.compact({ project: "own" })).toMatchObject({ status: "succeeded", error: null });
  const rows = await sql`select *, xmin::text from public.facts order by id`;
  expect([rows.length, (await dump(url)).changes.join().includes(WORD)]).toEqual([3, true]);

  expect(await api.client.forgetProject("own", { confirm: "own" })).toMatchObject({
    edges: 0,
    decisions: 1,
    edges_stay: true,
  });
  expect(JSON.stringify(await dump(url))).not.toContain(WORD);
  expect(await sql`select *, xmin::text from public.facts order by id`).toEqual(rows);
  expect((await own.compact({ project: "own" })).counts).toMatchObject({ exact_deduped: 0, semantic_merged: 0 });
});

test("no edges stay in the built-in table when EDGE_TABLE describes it", async ({ onTestFinished }) => {
  const { project, decide, decisions, live } = await given([{ id: "a" }, { id: "b" }]);
  await decide("b", "distinct", "a");
  const api = await startTestApi(service.env, { edgeTable: { ...builtInTable } });
  onTestFinished(() => api.stop());

  const forgotten = await api.client.forgetProject(project, { confirm: project });
  expect(forgotten).toMatchObject({ edges: 2, decisions: 1, edges_stay: false });
  expect([await live(), await decisions()]).toEqual([[], []]);
});
