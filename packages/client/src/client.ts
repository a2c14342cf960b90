import createFetchClient, { type Client } from "openapi-fetch";
import { type Answer, unwrap } from "./errors.ts";
import { type Abortable, pollUntilEnded, type StartOptions, startOnce, type WaitOptions } from "./operations.ts";
import { type Listing, listing } from "./pages.ts";
import type * as Api from "./types.ts";
import { toBody, type Upload } from "./upload.ts";

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8080`. */
  url: string;
  apiKey?: string;
  fetch?: (request: Request) => Promise<Response>;
}

export type ExportFormat = "ndjson" | "csv";

type Filter<Operation extends keyof Api.operations> = Omit<Api.Query<Operation>, "cursor">;

const mediaTypes: Record<ExportFormat, string> = { ndjson: "application/x-ndjson", csv: "text/csv" };

/** Every method throws `ApiError` or `ConnectionError`. A run that failed is no error: read its `status`. */
export class CompactorClient {
  /** Every route, typed from the OpenAPI document. `unwrap` turns its answers into data or errors. */
  readonly api: Client<Api.paths>;

  constructor({ url, apiKey, fetch }: ClientOptions) {
    const headers = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
    this.api = createFetchClient<Api.paths>({ baseUrl: url, headers, fetch });
  }

  /** Starts a compaction, and waits for it to end. */
  async compact(input: Api.CompactionInput, options: StartOptions & WaitOptions = {}): Promise<Api.Run> {
    return this.wait(await this.start(input, options), options);
  }

  start(body: Api.CompactionInput, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) => this.api.POST("/compactions", { params: { header }, body, signal }));
  }

  /** Starts merging the nodes that are one thing under several names, and waits for that to end. */
  async mergeNodes(input: Api.NodeRunInput, options: StartOptions & WaitOptions = {}): Promise<Api.Run> {
    return this.wait(await this.startNodes(input, options), options);
  }

  startNodes(body: Api.NodeRunInput, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) =>
      this.api.POST("/compactions/nodes", { params: { header }, body, signal }),
    );
  }

  startApply(id: string, body: Api.ApplyInput = {}, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) =>
      this.api.POST("/compactions/{id}/apply", { params: { path: { id }, header }, body, signal }),
    );
  }

  startUndo(id: string, body: Api.UndoInput = {}, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) =>
      this.api.POST("/compactions/{id}/undo", { params: { path: { id }, header }, body, signal }),
    );
  }

  /** Waits for a run of any kind to end. */
  wait(runOrId: Api.Run | string, options: WaitOptions = {}): Promise<Api.Run> {
    return pollUntilEnded(runOrId, options, (params, signal) => this.api.GET("/compactions/{id}", { params, signal }));
  }

  cancel(id: string): Promise<Api.Run> {
    return unwrap(this.api.POST("/compactions/{id}/cancel", { params: { path: { id } } }));
  }

  run(id: string): Promise<Api.Run> {
    return unwrap(this.api.GET("/compactions/{id}", { params: { path: { id } } }));
  }

  runs(filter: Filter<"listRuns"> = {}): Listing<Api.Run> {
    return listOf((cursor) => this.api.GET("/compactions", { params: { query: { ...filter, cursor } } }));
  }

  changes(id: string, filter: Filter<"listChanges"> = {}): Listing<Api.Change, Api.ChangePage> {
    return listOf((cursor) =>
      this.api.GET("/compactions/{id}/changes", { params: { path: { id }, query: { ...filter, cursor } } }),
    );
  }

  exportChanges(
    id: string,
    format: ExportFormat,
    { signal, ...query }: Omit<Filter<"listChanges">, "limit"> & Abortable = {},
  ): Promise<ReadableStream<Uint8Array>> {
    const request = { params: { path: { id }, query }, headers: { accept: mediaTypes[format] }, signal };
    return streamOf(this.api.GET("/compactions/{id}/changes", { ...request, parseAs: "stream" }));
  }

  /** As they now stand, after any exclusions, applies and undos. */
  async countChanges(id: string): Promise<Api.ChangeCount[]> {
    return (await unwrap(this.api.GET("/compactions/{id}/counts", { params: { path: { id } } }))).counts;
  }

  /** The later runs that an undo of this run, or of its change of one edge, would have to wait for. */
  async blockers(id: string, query: Api.Query<"listBlockers"> = {}): Promise<Api.Blocker[]> {
    return (await unwrap(this.api.GET("/compactions/{id}/blockers", { params: { path: { id }, query } }))).blockers;
  }

  changeExclusions(id: string, body: Api.ExclusionsInput): Promise<Api.Exclusions> {
    return unwrap(this.api.PATCH("/compactions/{id}/exclusions", { params: { path: { id } }, body }));
  }

  keptPairs(id: string, filter: Filter<"listKeptPairs"> = {}): Listing<Api.KeptPair> {
    return listOf((cursor) =>
      this.api.GET("/compactions/{id}/kept-pairs", { params: { path: { id }, query: { ...filter, cursor } } }),
    );
  }

  audit(audit_id: string): Promise<Api.Audit> {
    return unwrap(this.api.GET("/audits/{audit_id}", { params: { path: { audit_id } } }));
  }

  projects(filter: Filter<"listProjects"> = {}): Listing<Api.ListedProject> {
    return listOf((cursor) => this.api.GET("/projects", { params: { query: { ...filter, cursor } } }));
  }

  project(project: string): Promise<Api.Project> {
    return unwrap(this.api.GET("/projects/{project}", { params: { path: { project } } }));
  }

  /** For good: nothing undoes it. `confirm` is the project's name again. */
  forgetProject(project: string, query: { confirm: string }): Promise<Api.ForgottenProject> {
    return unwrap(this.api.DELETE("/projects/{project}", { params: { path: { project }, query } }));
  }

  /** The changes of all its runs, newest first. */
  projectChanges(
    project: string,
    { signal, ...filter }: Filter<"listProjectChanges"> & Abortable = {},
  ): Listing<Api.ProjectChange> {
    return listOf((cursor) =>
      this.api.GET("/projects/{project}/changes", {
        params: { path: { project }, query: { ...filter, cursor } },
        signal,
      }),
    );
  }

  async importEdges(
    project: string,
    upload: Upload,
    { signal, ...query }: Api.Query<"importEdges"> & Abortable = {},
  ): Promise<Api.ImportResult> {
    const sourceErrors: unknown[] = [];
    const body = toBody(upload, (error) => sourceErrors.push(error));
    const call = this.api.POST("/projects/{project}/edges", {
      params: { path: { project }, query },
      headers: { "content-type": "application/octet-stream" },
      body: "",
      bodySerializer: () => body,
      duplex: "half",
      // To be able to follow a redirect, fetch would keep a copy of the whole stream.
      redirect: "error",
      signal,
    });
    return unwrap(call).catch((error: unknown) => Promise.reject(sourceErrors[0] ?? error));
  }

  edges(project: string, { signal, ...filter }: Filter<"listEdges"> & Abortable = {}): Listing<Api.Edge> {
    return listOf((cursor) =>
      this.api.GET("/projects/{project}/edges", {
        params: { path: { project }, query: { ...filter, cursor } },
        signal,
      }),
    );
  }

  exportEdges(
    project: string,
    format: ExportFormat,
    { signal, ...query }: Omit<Filter<"listEdges">, "limit"> & Abortable = {},
  ): Promise<ReadableStream<Uint8Array>> {
    const request = { params: { path: { project }, query }, headers: { accept: mediaTypes[format] }, signal };
    return streamOf(this.api.GET("/projects/{project}/edges", { ...request, parseAs: "stream" }));
  }

  edge(project: string, id: string): Promise<Api.ResolvedEdge> {
    return unwrap(this.api.GET("/projects/{project}/edges/{id}", { params: { path: { project, id } } }));
  }

  /** What each run did to the edge, newest first. Every page also says where its fact is now. */
  edgeHistory(
    project: string,
    id: string,
    filter: Filter<"getEdgeHistory"> = {},
  ): Listing<Api.ProjectChange, Api.EdgeHistory> {
    const path = { project, id };
    return listOf((cursor) =>
      this.api.GET("/projects/{project}/edges/{id}/history", { params: { path, query: { ...filter, cursor } } }),
    );
  }

  reviews(project: string, filter: Filter<"listReviews"> = {}): Listing<Api.Review> {
    return listOf((cursor) =>
      this.api.GET("/projects/{project}/reviews", { params: { path: { project }, query: { ...filter, cursor } } }),
    );
  }

  decide(project: string, body: Api.DecisionInput, query: { dry_run?: boolean } = {}): Promise<Api.Decision> {
    return unwrap(this.api.POST("/projects/{project}/reviews", { params: { path: { project }, query }, body }));
  }

  decisions(project: string, filter: Filter<"listDecisions"> = {}): Listing<Api.ListedDecision> {
    return listOf((cursor) =>
      this.api.GET("/projects/{project}/decisions", { params: { path: { project }, query: { ...filter, cursor } } }),
    );
  }

  async withdrawDecision(project: string, id: string): Promise<void> {
    await unwrap(this.api.DELETE("/projects/{project}/decisions/{id}", { params: { path: { project, id } } }));
  }

  caller(): Promise<Api.Caller> {
    return unwrap(this.api.GET("/caller"));
  }

  /** Starts one operation over many projects. */
  startSweep(body: Api.SweepInput, options: StartOptions = {}): Promise<Api.Sweep> {
    return startOnce(options, (header, signal) => this.api.POST("/sweeps", { params: { header }, body, signal }));
  }

  startSweepApply(id: string, body: Api.SweepFollowUpInput = {}, options: StartOptions = {}): Promise<Api.Sweep> {
    return startOnce(options, (header, signal) =>
      this.api.POST("/sweeps/{id}/apply", { params: { path: { id }, header }, body, signal }),
    );
  }

  startSweepUndo(id: string, body: Api.SweepFollowUpInput = {}, options: StartOptions = {}): Promise<Api.Sweep> {
    return startOnce(options, (header, signal) =>
      this.api.POST("/sweeps/{id}/undo", { params: { path: { id }, header }, body, signal }),
    );
  }

  /** A project that failed is no error: read the sweep's `outcomes`. */
  waitForSweep(sweepOrId: Api.Sweep | string, options: WaitOptions<Api.Sweep> = {}): Promise<Api.Sweep> {
    return pollUntilEnded(sweepOrId, options, (params, signal) => this.api.GET("/sweeps/{id}", { params, signal }));
  }

  cancelSweep(id: string): Promise<Api.Sweep> {
    return unwrap(this.api.POST("/sweeps/{id}/cancel", { params: { path: { id } } }));
  }

  sweep(id: string): Promise<Api.Sweep> {
    return unwrap(this.api.GET("/sweeps/{id}", { params: { path: { id } } }));
  }

  sweeps(filter: Filter<"listSweeps"> = {}): Listing<Api.Sweep> {
    return listOf((cursor) => this.api.GET("/sweeps", { params: { query: { ...filter, cursor } } }));
  }

  sweptProjects(id: string, filter: Filter<"listSweptProjects"> = {}): Listing<Api.SweptProject> {
    return listOf((cursor) =>
      this.api.GET("/sweeps/{id}/projects", { params: { path: { id }, query: { ...filter, cursor } } }),
    );
  }

  schedules(filter: Filter<"listSchedules"> = {}): Listing<Api.Schedule> {
    return listOf((cursor) => this.api.GET("/schedules", { params: { query: { ...filter, cursor } } }));
  }

  schedule(name: string): Promise<Api.Schedule> {
    return unwrap(this.api.GET("/schedules/{name}", { params: { path: { name } } }));
  }

  /** With `replaces`, only if the stored schedule has that `revision`; with null, only if there is none. */
  putSchedule(
    name: string,
    body: Api.ScheduleInput,
    { replaces }: { replaces?: string | null } = {},
  ): Promise<Api.Schedule> {
    const header = replaces === null ? { "if-none-match": "*" } : replaces ? { "if-match": `"${replaces}"` } : {};
    return unwrap(this.api.PUT("/schedules/{name}", { params: { path: { name }, header }, body }));
  }

  /** Returns the firing that is under way, if there is one. */
  fireSchedule(name: string, options: StartOptions = {}): Promise<Api.Sweep> {
    return startOnce(options, (header, signal) =>
      this.api.POST("/schedules/{name}/fire", { params: { path: { name }, header }, signal }),
    );
  }

  pauseSchedule(name: string): Promise<Api.Schedule> {
    return unwrap(this.api.POST("/schedules/{name}/pause", { params: { path: { name } } }));
  }

  resumeSchedule(name: string): Promise<Api.Schedule> {
    return unwrap(this.api.POST("/schedules/{name}/resume", { params: { path: { name } } }));
  }

  /** Also cancels a firing that is under way. */
  async deleteSchedule(name: string): Promise<void> {
    await unwrap(this.api.DELETE("/schedules/{name}", { params: { path: { name } } }));
  }
}

/** A list that can also be exported is text only when `Accept` asks for that. */
function listOf<Whole extends Api.Page<unknown>>(
  get: (cursor?: string) => Promise<Answer<Whole | string>>,
): Listing<Whole["items"][number], Whole> {
  return listing(async (cursor) => (await unwrap(get(cursor))) as Whole);
}

async function streamOf(call: Promise<Answer<ReadableStream<Uint8Array> | null>>): Promise<ReadableStream<Uint8Array>> {
  return (await unwrap(call)) ?? new Blob().stream();
}
