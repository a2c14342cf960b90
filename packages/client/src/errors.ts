import type { Problem } from "./types.ts";

/** The API answered with an error. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.name = "ApiError";
    this.status = problem.status;
    this.code = problem.code;
  }
}

/** No whole answer came. The request may or may not have taken effect. */
export class ConnectionError extends Error {
  constructor(cause: Error) {
    const reason = cause.cause instanceof Error && cause.cause.message ? cause.cause.message : cause.message;
    super(`The API cannot be reached: ${reason}`, { cause });
    this.name = "ConnectionError";
  }
}

export type Answer<Data> = { data?: Data; error?: unknown; response: Response };

/** The data of a call through `client.api`. Throws `ApiError` or `ConnectionError`. */
export async function unwrap<Data>(call: Promise<Answer<Data>>): Promise<Data> {
  const { data, error, response } = await call.catch((cause: unknown) => {
    // Fetch reports every fault of the network as a TypeError.
    if (cause instanceof TypeError) throw new ConnectionError(cause);
    throw cause instanceof SyntaxError
      ? new ConnectionError(new Error("what answers there does not speak JSON"))
      : cause;
  });
  if (response.ok) return data as Data;
  throw new ApiError(isProblem(error) ? error : foreignProblem(response));
}

function isProblem(body: unknown): body is Problem {
  return typeof body === "object" && body !== null && "code" in body && "detail" in body && "status" in body;
}

function foreignProblem({ status, statusText }: Response): Problem {
  const detail = `Something other than the API answered ${status}. Check the URL, and any proxy on the way.`;
  return { title: statusText, status, code: "unexpected_response", detail };
}
