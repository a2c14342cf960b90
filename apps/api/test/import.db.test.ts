import { once } from "node:events";
import { get, request } from "node:http";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { COUNTED_IN_LISTS } from "@compactor/contract";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { anyFile, fuzzRuns, KINDS } from "../../../packages/formats/test/any-file.ts";
import { dumpEdges } from "../../../test/support/edges.ts";
import { newProject } from "../../../test/support/service.ts";
import { ndjson, startApiAlone, textOf } from "./alone.ts";

const api = await startApiAlone();
const [client, sql] = [api.client, api.sql];
afterAll(() => api.stop());

const edge = (more = {}) => ({ source: "ada", target: "acme", fact: "Ada works at Acme.", ...more });
const many = (count, more = {}) =>
  ndjson(Array.from({ length: count }, (_, n) => edge({ fact: `fact ${n}`, ...more })));
const factsOf = async (project) => (await client.edges(project).all()).map(({ fact }) => fact);

describe("an import", () => {
  test("updates a stored id, keeping absent fields and clearing null ones", async () => {
    const project = "a/b c%é";
    const full = edge({ id: "a/1?", relation: "R", t_invalid: "2030-01-01T00:00:00.000001Z", attributes: { n: 1 } });
    await client.importEdges(project, JSON.stringify([{ ...full, embedding: [0.1] }, edge({ id: "b" })]));
    const update = [{ id: full.id, source: "ada", target: "bell", embedding: null }, edge({ id: "b" }), edge()];
    const result = await client.importEdges(project, ndjson(update));
    const columns = Object.fromEntries(["id", "source", "target", "fact", "embedding"].map((name) => [name, [name]]));
    const reading = { format: "ndjson", columns, other_columns: [], warnings: [] };
    expect(result).toEqual({ inserted: 1, updated: 1, unchanged: 1, skipped: 0, ...reading });
    expect(await client.edge(project, full.id)).toMatchObject({ ...full, target: "bell", embedding: null });
  });

  test("takes the last row of a repeated id if told to, also on one line", async () => {
    const project = newProject();
    const result = await client.importEdges(
      project,
      JSON.stringify([..."xyz"].map((fact) => edge({ id: "a", fact }))),
      { on_repeated_id: "last" },
    );
    expect(result).toMatchObject({ inserted: 1, unchanged: 0, warnings: [{ code: "repeated_id" }] });
    expect(await factsOf(project)).toEqual(["z"]);
  });

  test.each(["a a b", "a b b", "a b a", "b a b", "a - a"])("finds the repeat among the ids %s", async (ids) => {
    const rows = ids.split(" ").map((id) => edge(id === "-" ? {} : { id }));
    const result = await client.importEdges(newProject(), ndjson(rows));
    expect(result).toMatchObject({ inserted: 2, warnings: [{ code: "repeated_id" }] });
  });

  test("generates ids in the order of the rows, past any that another installation generated", async () => {
    const project = newProject();
    await client.importEdges(project, ndjson([edge({ id: "e000000900000000", fact: "1" }), edge({ fact: "2" })]));
    await client.importEdges(project, ndjson([edge({ fact: "3" }), edge({ fact: "4" })]));
    await api.sql`insert into compactor.edges (project, fact) values (${project}, '5')`;
    await client.importEdges(project, ndjson([edge({ fact: "6" })]));
    expect(await factsOf(project)).toEqual([..."123456"]);
  });

  test("moves no other project's generated ids, whatever ids it brings", async () => {
    const other = newProject();
    await client.importEdges(other, many(1));
    for (const id of ["e000000900000000", "e899999999999999", "e999999999999999"]) {
      const project = newProject();
      await client.importEdges(project, ndjson([edge({ id, fact: "1" }), edge({ fact: "2" })]));
      await client.importEdges(project, ndjson([edge({ fact: "3" })]));
      expect(await factsOf(project)).toEqual([..."123"]);
    }
    await client.importEdges(other, many(1));
    const [first, second] = (await client.edges(other).all()).map(({ id }) => Number(id.slice(1)));
    expect(second - first).toBeLessThan(20);
  });

  test("stores nothing of a file with bad rows, unless told to skip them", async () => {
    const project = newProject();
    const file = `${many(3000)}{"source": "a"\n${ndjson([edge({ fact: "\0" }), edge()])}`;
    await expect(client.importEdges(project, file)).rejects.toMatchObject({
      problem: { status: 422, code: "invalid_rows", lines: [{ line: 3001 }, { line: 3002 }] },
    });
    expect(await factsOf(project)).toEqual([]);
    const result = await client.importEdges(project, file, { on_error: "skip" });
    expect(result).toMatchObject({ inserted: 3001, skipped: 2, warnings: [{ code: "rows_skipped" }] });
  });

  test("is refused with an answer while much of the file is still being sent", async () => {
    async function* file() {
      yield many(200, { t_valid: "never" });
      const filler = many(10_000);
      for (let part = 0; part < 20; part++) yield filler;
    }
    const { problem } = await client.importEdges(newProject(), file()).catch((error) => error);
    expect(problem.lines).toHaveLength(100);
  });

  test("never mixes the groups of a file", async () => {
    const project = newProject();
    const file = ndjson([edge({ project: "x", fact: "x" }), edge({ project: "y", fact: "y" }), edge({ fact: "none" })]);
    const refusal = (code) => ({ problem: { status: 422, code, projects: ["x", "y"] } });
    await expect(client.importEdges(project, file)).rejects.toMatchObject(refusal("mixed_projects"));
    await expect(client.importEdges(project, file, { group: "z" })).rejects.toMatchObject(refusal("unknown_group"));
    expect((await client.importEdges(project, file, { group: "y" })).warnings).toMatchObject([
      { code: "ungrouped_rows" },
    ]);
    await client.importEdges(project, file, { group: "" });
    expect(await factsOf(project)).toEqual(["y", "none"]);
  });

  test("warns only of the group that it takes, and names it", async () => {
    const rows = ["x", "x", "y"].map((project) => edge({ project, id: "a", source: project === "x" ? "" : "ada" }));
    const warningsOf = async (group) => (await client.importEdges(newProject(), ndjson(rows), { group })).warnings;
    const message = expect.stringContaining('Group: "x".');
    expect(await warningsOf("x")).toEqual([
      { code: "empty_node", message },
      { code: "repeated_id", message, rows: 1 },
    ]);
    expect(await warningsOf("y")).toEqual([]);
  });

  test.each([".", "..", "%2E%2e"])("cannot make the project %s, which no URL reaches", async (name) => {
    const upload = request(api.url, { method: "POST", path: `/projects/${name}/edges` }).end(many(1));
    const [response] = await once(upload, "response");
    expect(await json(response)).toMatchObject({ code: "invalid_input", field: "project" });
  });

  test("of Parquet says so if the temporary folder is missing", async () => {
    vi.stubEnv("TMPDIR", "/no/such/folder");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { status, body } = await api.call(`POST /projects/${newProject()}/edges`, { body: Buffer.from("PAR1") });
    expect({ status, ...body }).toMatchObject({ status: 503, code: "temporary_folder_unusable" });
  });

  test("reads a packed file under any Content-Type, with the options of its query", async () => {
    const project = newProject();
    const body = gzipSync("From;To;Since\r\nada;acme;03/04/2025\r\n");
    const line = `POST /projects/${project}/edges?columns=source=From,target=To,t_valid=Since`;
    expect((await api.call(line, { body })).body).toMatchObject({ code: "ambiguous_date", lines: [{ line: 2 }] });
    await api.call(`${line}&date_order=dmy`, { body, headers: { "content-type": "application/json" } });
    expect(await client.edges(project).all()).toMatchObject([{ source: "ada", t_valid: "2025-04-03T00:00:00Z" }]);
  });
});

describe("a dry run", () => {
  test("answers as the import then does, shows the first edges, and stores nothing", async () => {
    const project = newProject();
    await client.importEdges(project, "id,source,target,fact\na,ada,acme,Old.\nb,bob,acme,Same.\n");
    const before = await dumpEdges(sql, project);
    const rows = "a,ada,acme,New.,2\nb,bob,acme,Same.,\nbad\ne000800000000000,a,b,c,\n";
    const file = `id,Who,target,fact,weight\n${rows}${",a,b,c,\n".repeat(20)}`;
    const options = { columns: "source=Who", on_error: "skip" };
    const { first_edges, ...preview } = await client.importEdges(project, file, { ...options, dry_run: true });
    expect(await dumpEdges(sql, project)).toEqual(before);
    expect(await sql`select from compactor.edge_numbers where last_value >= 8e11`).toHaveLength(0);
    expect(first_edges).toHaveLength(10);
    expect(first_edges[0]).toEqual({
      id: "a",
      source: "ada",
      target: "acme",
      fact: "New.",
      attributes: { weight: "2" },
    });
    expect(preview).toMatchObject({ inserted: 21, updated: 1, unchanged: 1, skipped: 1, format: "csv" });
    expect(preview).toMatchObject({ columns: { source: ["Who"] }, other_columns: ["weight"] });
    expect(await client.importEdges(project, file, options)).toEqual(preview);
  });

  test.each(["Who,Whom\na,b\n", '[{"Who":"a","Whom":"b"}]'])("lists the names to choose from in %j", async (file) => {
    await expect(client.importEdges(newProject(), file, { dry_run: true })).rejects.toMatchObject({
      problem: { code: "unknown_format", columns: ["Who", "Whom"] },
    });
  });
});

describe("a caller that stalls", () => {
  const busyConnections = async () =>
    (
      await sql`select from pg_stat_activity where datname = current_database() and application_name = 'compactor'
      and state <> 'idle'`
    ).length;

  test("in an upload holds up no other import, and leaves nothing behind", async () => {
    const project = newProject();
    await client.importEdges(project, ndjson([edge({ id: "a" })]));
    const start = ndjson(Array(40).fill(edge({ id: "a", fact: "x".repeat(30_000) })));
    const uploads = Array.from({ length: 12 }, () => {
      const upload = request(`${api.url}/projects/${project}/edges`, { method: "POST" }).on("error", () => {});
      upload.write(start + many(1000));
      return upload;
    });
    await expect.poll(busyConnections).toBe(4);
    expect(await client.importEdges(project, ndjson([edge({ id: "a", fact: "new" })]))).toMatchObject({ updated: 1 });
    for (const upload of uploads) upload.destroy();
    await expect.poll(busyConnections).toBe(0);
    expect(await factsOf(project)).toEqual(["new"]);
  });

  test("and then leaves ends the work on an upload that had arrived whole", async () => {
    const project = newProject();
    const part = gzipSync(`${many(1)}${"\n".repeat(2 ** 20)}`, { level: 1 });
    const upload = request(`${api.url}/projects/${project}/edges`, { method: "POST" }).on("error", () => {});
    upload.end(Buffer.concat(Array(200).fill(part)));
    await expect.poll(busyConnections).toBe(1);
    upload.destroy();
    await expect.poll(busyConnections).toBe(0);
    expect(await factsOf(project)).toEqual([]);
  });

  test("in a download holds no connection; and a list does not count so large a project", async () => {
    await sql`insert into compactor.edges (project, source, target, fact)
      select 'large', 'a', 'b', repeat('x', 1000) from generate_series(0, ${COUNTED_IN_LISTS}::integer)`;
    const download = get(`${api.url}/projects/large/edges`, { headers: { accept: "application/x-ndjson" } });
    const [response] = await once(download, "response");
    await expect.poll(busyConnections).toBe(0);
    expect(response.complete).toBe(false);
    download.destroy();

    const listed = await client.projects({ limit: 2 }).all();
    expect(listed.filter(({ counts }) => counts === null)).toEqual([
      { project: "large", counts: null, last_run: null, last_node_run: null, states: [], waiting_reviews: 0 },
    ]);
    expect((await client.project("large")).counts.live).toBe(COUNTED_IN_LISTS + 1);

    // It is remembered as large, and so not counted again.
    await sql`update compactor.edges set project = 'moved' where project = 'large'
      and id > (select min(id) from compactor.edges where project = 'large')`;
    expect(await client.projects().all()).toContainEqual({
      project: "large",
      counts: null,
      last_run: null,
      last_node_run: null,
      states: [],
      waiting_reviews: 0,
    });
    expect((await client.project("large")).counts.live).toBe(1);
  });
});

describe("for any edges", () => {
  const awkward = fc.constantFrom(..."\"'\\,;{}=+-@ \t\r\n", "\\N", "NULL", "\\.");
  const text = fc.oneof(fc.string({ unit: awkward, maxLength: 5 }), fc.string({ unit: "grapheme", maxLength: 5 }));
  const range = { min: new Date("0001-01-01Z"), max: new Date("9999-12-31Z"), noInvalidDate: true };
  const time = fc.date(range).map((date) => date.toISOString().replace("Z", "001Z"));
  const id = text.filter(Boolean);
  const anyEdge = fc.record({
    id,
    source: text,
    relation: text,
    target: text,
    fact: text,
    t_valid: fc.option(time),
    t_invalid: fc.option(time),
    created_at: time,
    embedding: fc.option(fc.array(fc.integer({ min: -99_999, max: 99_999 }).map((n) => n / 1000))),
    provenance: fc.array(text, { maxLength: 3 }),
    attributes: fc.dictionary(text, fc.oneof(text, fc.integer(), fc.constant(null)), { maxKeys: 3 }),
    deleted_at: fc.option(time, { freq: 2 }),
    merged_into: fc.option(id, { freq: 2 }),
  });
  const edges = fc.uniqueArray(anyEdge, { selector: (one) => one.id, minLength: 1, maxLength: 30, size: "max" });
  const format = fc.constantFrom("ndjson", "csv");

  async function exported(given, as) {
    const project = newProject();
    await client.importEdges(project, ndjson(given));
    const stream = await client.exportEdges(project, as, { include_deleted: true });
    return { project, file: Buffer.from(await new Response(stream).arrayBuffer()) };
  }

  test("export and then import is the identity", async () => {
    const property = fc.asyncProperty(edges, format, async (given, as) => {
      const [{ project, file }, copy] = [await exported(given, as), newProject()];
      await client.importEdges(copy, file);
      expect(await dumpEdges(sql, copy)).toEqual(Object.fromEntries(given.map((one) => [one.id, one])));
      expect(await client.importEdges(project, file)).toMatchObject({ unchanged: given.length });
    });
    await fc.assert(property, { seed: 6, numRuns: 12 });
  });

  test("any file is stored whole, as its dry run said, or refused with a 422", async () => {
    const statuses = new Set();
    const property = fc.asyncProperty(fc.oneof(...KINDS.map(anyFile)), fc.boolean(), async (body, skips) => {
      const project = newProject();
      const line = `POST /projects/${project}/edges?on_error=${skips ? "skip" : "fail"}`;
      const { first_edges: _, ...foreseen } = (await api.call(`${line}&dry_run=true`, { body })).body;
      const answer = await api.call(line, { body });
      statuses.add(answer.status);
      expect([200, 422]).toContain(answer.status);
      expect(answer.body).toEqual(foreseen);
      expect(await sql`select from compactor.edges where project = ${project}`).toHaveLength(answer.body.inserted ?? 0);
    });
    await fc.assert(property, fuzzRuns(40));
    expect(statuses.size).toBe(2);
  });

  test("an export of several batches holds each once", async () => {
    const project = newProject();
    await client.importEdges(project, many(1001));
    const paged = await client.edges(project, { limit: 1000 }).all();
    expect(paged).toHaveLength(1001);
    expect(await textOf(client.exportEdges(project, "ndjson"))).toBe(ndjson(paged));
  });
});
