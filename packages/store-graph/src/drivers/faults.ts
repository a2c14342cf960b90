import { DatabaseError } from "@compactor/ledger";

/** The SQLSTATE that stands for each kind of fault, and by which callers tell an outage from a refused edge. */
const codes = {
  unavailable: "08006",
  timeout: "57014",
  contended: "55P03",
  refusal: "23000",
  denied: "28000",
  missing: "3D000",
  other: "XX000",
};

export type Fault = keyof typeof codes;

/** The drivers' own errors can quote facts, which must not reach a log. */
export function graphError(fault: Fault, words: string): DatabaseError {
  const error = new DatabaseError(codes[fault], words);
  return error.isUnavailable ? new DatabaseError(error.code, `${words}.`) : error;
}

export const isFault = (error: unknown, ...faults: Fault[]): error is DatabaseError =>
  error instanceof DatabaseError && faults.some((fault) => codes[fault] === error.code);

/** This deadline is far above the servers' own limits, and is for a network that has gone silent. */
const DEADLINE_MS = 60_000;

export async function withinDeadline<Result>(work: PromiseLike<Result>, ms = DEADLINE_MS): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(Object.assign(new Error("No answer."), { code: "ETIMEDOUT" })), ms);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}
