import createFetchClient, { type Client } from "openapi-fetch";
import { type Answer, unwrap } from "./errors.ts";
import { type Listing, listing } from "./pages.ts";
import { throughOutage } from "./retry.ts";
import type * as Api from "./types.ts";
import { toBody, type Upload } from "./upload.ts";

export interface ClientOptions {
  /** Such as `http://127.0.0.1:8080`. */
  url: string;
  apiKey?: string;
  fetch?: (request: Request) => Promise<Response>;
}

export interface Abortable {
  /** Ends the call. A run goes on; `cancel` stops it. */
  signal?: AbortSignal;
}

export interface StartOptions extends Abortable {
  /** Default: a new random one, so that the client's own retries start one run. */
  idempotencyKey?: string;
}

export interface WaitOptions extends Abortable {
  /** Called about once a second, and with the run as it ended. */
  onProgress?: (run: Api.Run) => void;
  /** How long an outage of the API may last. Default: a minute. */
  patienceMs?: number;
}

export type ExportFormat = "ndjson" | "csv";

type Filter<Operation extends keyof Api.operations> = Omit<Api.Query<Operation>, "cursor">;

const mediaTypes: Record<ExportFormat, string> = { ndjson: "application/x-ndjson", csv: "text/csv" };
const START_PATIENCE_MS = 2000;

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
    return startOnce(options, (header, signal) =>
      unwrap(this.api.POST("/compactions", { params: { header }, body, signal })),
    );
  }

  /** Starts merging the nodes that are one thing under several names, and waits for that to end. */
  async mergeNodes(input: Api.NodeRunInput, options: StartOptions & WaitOptions = {}): Promise<Api.Run> {
    return this.wait(await this.startNodes(input, options), options);
  }

  startNodes(body: Api.NodeRunInput, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) =>
      unwrap(this.api.POST("/compactions/nodes", { params: { header }, body, signal })),
    );
  }

  startApply(id: string, body: Api.ApplyInput = {}, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) =>
      unwrap(this.api.POST("/compactions/{id}/apply", { params: { path: { id }, header }, body, signal })),
    );
  }

  startUndo(id: string, body: Api.UndoInput = {}, options: StartOptions = {}): Promise<Api.Run> {
    return startOnce(options, (header, signal) =>
      unwrap(this.api.POST("/compactions/{id}/undo", { params: { path: { id }, header }, body, signal })),
    );
  }

  /** Waits for a run of any kind to end. */
  async wait(
    runOrId: Api.Run | string,
    { onProgress, signal, patienceMs = 60_000 }: WaitOptions = {},
  ): Promise<Api.Run> {
    const id = typeof runOrId === "string" ? runOrId : runOrId.id;
    if (typeof runOrId !== "string") onProgress?.(runOrId);
    const params = { path: { id }, query: { wait: onProgress ? 1 : 25 } };
    const poll = (): Promise<Api.Run> => unwrap(this.api.GET("/compactions/{id}", { params, signal }));
    for (;;) {
      const run = await throughOutage(poll, patienceMs, signal);
      onProgress?.(run);
      if (run.finished_at !== null) return run;
      // An API that is stopping answers at once.
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }

  cancel(id: string): Promise<Api.Run> {
    return unwrap(this.api.POST("/compactions/{id}/cancel", { params: { path: { id } } }));
  }

  run(id: string): Promise<Api.Run> {
    return unwrap(this.api.GET("/compactions/{id}", { params: { path: { id } } }));
  }

  runs(filter: Filter<"listRuns"> = {}): Listing<Api.Run> {
    return listing((cursor) => unwrap(this.api.GET("/compactions", { params: { query: { ...filter, cursor } } })));
  }

  changes(id: string, filter: Filter<"listChanges"> = {}): Listing<Api.Change, Api.ChangePage> {
    return listing((cursor) =>
      unwrapPage(this.api.GET("/compactions/{id}/changes", { params: { path: { id }, query: { ...filter, cursor } } })),
    );
  }

  exportChanges(
    id: string,
    format: ExportFormat,
    { signal, ...query }: Omit<Filter<"listChanges">, "limit"> & Abortable = {},
  ): Promise<ReadableStream<Uint8Array>> {
    const request = { params: { path: { id }, query }, headers: { accept: mediaTypes[format] }, signal };
    return streamOf(unwrap(this.api.GET("/compactions/{id}/changes", { ...request, parseAs: "stream" })));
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
    return listing((cursor) =>
      unwrap(this.api.GET("/compactions/{id}/kept-pairs", { params: { path: { id }, query: { ...filter, cursor } } })),
    );
  }

  audit(audit_id: string): Promise<Api.Audit> {
    return unwrap(this.api.GET("/audits/{audit_id}", { params: { path: { audit_id } } }));
  }

  projects(filter: Filter<"listProjects"> = {}): Listing<Api.ListedProject> {
    return listing((cursor) => unwrap(this.api.GET("/projects", { params: { query: { ...filter, cursor } } })));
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
    return listing((cursor) =>
      unwrap(
        this.api.GET("/projects/{project}/changes", {
          params: { path: { project }, query: { ...filter, cursor } },
          signal,
        }),
      ),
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
    return listing((cursor) =>
      unwrapPage(
        this.api.GET("/projects/{project}/edges", {
          params: { path: { project }, query: { ...filter, cursor } },
          signal,
        }),
      ),
    );
  }

  exportEdges(
    project: string,
    format: ExportFormat,
    { signal, ...query }: Omit<Filter<"listEdges">, "limit"> & Abortable = {},
  ): Promise<ReadableStream<Uint8Array>> {
    const request = { params: { path: { project }, query }, headers: { accept: mediaTypes[format] }, signal };
    return streamOf(unwrap(this.api.GET("/projects/{project}/edges", { ...request, parseAs: "stream" })));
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
    return listing((cursor) =>
      unwrap(
        this.api.GET("/projects/{project}/edges/{id}/history", { params: { path, query: { ...filter, cursor } } }),
      ),
    );
  }

  reviews(project: string, filter: Filter<"listReviews"> = {}): Listing<Api.Review> {
    return listing((cursor) =>
      unwrap(
        this.api.GET("/projects/{project}/reviews", { params: { path: { project }, query: { ...filter, cursor } } }),
      ),
    );
  }

  decide(project: string, body: Api.DecisionInput, query: { dry_run?: boolean } = {}): Promise<Api.Decision> {
    return unwrap(this.api.POST("/projects/{project}/reviews", { params: { path: { project }, query }, body }));
  }

  decisions(project: string, filter: Filter<"listDecisions"> = {}): Listing<Api.ListedDecision> {
    return listing((cursor) =>
      unwrap(
        this.api.GET("/projects/{project}/decisions", { params: { path: { project }, query: { ...filter, cursor } } }),
      ),
    );
  }

  async withdrawDecision(project: string, id: string): Promise<void> {
    await unwrap(this.api.DELETE("/projects/{project}/decisions/{id}", { params: { path: { project, id } } }));
  }

  caller(): Promise<Api.Caller> {
    return unwrap(this.api.GET("/caller"));
  }

  schedules(filter: Filter<"listSchedules"> = {}): Listing<Api.Schedule> {
    return listing((cursor) => unwrap(this.api.GET("/schedules", { params: { query: { ...filter, cursor } } })));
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

  async deleteSchedule(name: string): Promise<void> {
    await unwrap(this.api.DELETE("/schedules/{name}", { params: { path: { name } } }));
  }
}

function startOnce(
  { idempotencyKey, signal }: StartOptions,
  post: (header: { "idempotency-key": string }, signal?: AbortSignal) => Promise<Api.Run>,
): Promise<Api.Run> {
  // `randomUUID` is missing from pages that are served over plain HTTP.
  const header = { "idempotency-key": idempotencyKey ?? crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return throughOutage(() => post(header, signal), START_PATIENCE_MS, signal);
}

/** A list that can also be exported is text only when `Accept` asks for that. */
async function unwrapPage<Page extends object>(call: Promise<Answer<Page | string>>): Promise<Page> {
  return (await unwrap(call)) as Page;
}

async function streamOf(body: Promise<ReadableStream<Uint8Array> | null>): Promise<ReadableStream<Uint8Array>> {
  return (await body) ?? new Blob().stream();
}
