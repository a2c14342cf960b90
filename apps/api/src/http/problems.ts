import { STATUS_CODES } from "node:http";
import { InvalidInput, type Problem } from "@compactor/contract";
import { CONTENT_FAULTS, type ContentFault, FileError } from "@compactor/formats";
import { DatabaseError } from "@compactor/ledger";
import { ProjectBusy } from "@compactor/runs";
import { Failure } from "@compactor/runtime";

/** Every code that the API answers with, and its status. */
export const statusOf = {
  invalid_input: 400,
  malformed_request: 400,
  unauthorized: 401,
  forbidden: 403,
  foreign_origin: 403,
  not_found: 404,
  method_not_allowed: 405,
  upload_stalled: 408,
  compaction_in_progress: 409,
  not_applicable: 409,
  not_undoable: 409,
  plan_changed: 409,
  undo_window_closed: 409,
  table_mismatch: 409,
  cannot_end: 409,
  supersedes_ring: 409,
  price_unknown: 409,
  cannot_merge_nodes: 409,
  import_refused: 409,
  import_conflict: 409,
  name_taken: 412,
  schedule_changed: 412,
  body_too_large: 413,
  file_too_large: 413,
  unsupported_media_type: 415,
  idempotency_key_reused: 422,
  unknown_edge_ids: 422,
  end_before_start: 422,
  ...(Object.fromEntries(CONTENT_FAULTS.map((code) => [code, 422])) as Record<ContentFault, 422>),
  internal_error: 500,
  database_unavailable: 503,
  temporal_unavailable: 503,
  not_migrated: 503,
  invalid_setting: 503,
  search_timed_out: 503,
  temporary_folder_unusable: 503,
} as const;

export type ProblemCode = keyof typeof statusOf;

type Particulars = Omit<Problem, "title" | "status" | "code" | "detail">;

/** A request that the API turns down. */
export class Refusal extends Failure {
  constructor(
    code: ProblemCode,
    message: string,
    readonly particulars: Particulars = {},
  ) {
    super(code, message);
  }
}

export const notFound = (what: string): Refusal => new Refusal("not_found", `There is no ${what}.`);

const isCode = (code: string): code is ProblemCode => Object.hasOwn(statusOf, code);

function problem(code: ProblemCode, detail: string, particulars?: Particulars): Problem {
  const status = statusOf[code];
  return { title: String(STATUS_CODES[status]), status, code, detail, ...particulars };
}

export function problemOf(error: unknown): Problem {
  if (error instanceof InvalidInput) return problem("invalid_input", error.message, { field: error.field });
  if (error instanceof FileError) {
    return problem(isCode(error.code) ? error.code : "invalid_input", error.message, error.particulars);
  }
  if (error instanceof Failure && isCode(error.code)) {
    if (error instanceof ProjectBusy) return problem(error.code, error.message, { compaction_id: error.runId });
    return problem(error.code, error.message, error instanceof Refusal ? error.particulars : undefined);
  }
  if (error instanceof DatabaseError && error.isUnavailable) return problem("database_unavailable", error.message);
  return problemOfFramework(error as Error) ?? problem("internal_error", "The API failed. Its log has the cause.");
}

function problemOfFramework({ statusCode = 500, message }: Error & { statusCode?: number }): Problem | undefined {
  if (statusCode === 413) return problem("body_too_large", "The body is larger than 16 MiB.");
  if (statusCode === 415) return problem("unsupported_media_type", "The Content-Type header cannot be read.");
  return statusCode < 500 ? problem("malformed_request", message.slice(0, 200)) : undefined;
}
