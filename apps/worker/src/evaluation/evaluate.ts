import pLimit from "p-limit";
import { type Answer, packRequests, type Verifier } from "../claude/index.ts";
import type { LabelledPair } from "./pairs.ts";
import { type Proportion, proportion } from "./proportion.ts";

export interface EvaluationOptions {
  /** Requests at once. */
  concurrency: number;
  /** Take only the first so many pairs. */
  limit?: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

export interface Evaluation {
  pairs: number;
  /** Of the `duplicate` verdicts, those on pairs labelled the same. Null if there was no such verdict. */
  precision: Proportion | null;
  /** Of the pairs labelled the same, those found `duplicate`. An unanswered one is a miss, as it is in a run. */
  recall: Proportion | null;
  unanswered: number;
  /** Retries included. */
  requests: number;
  input_tokens: number;
  output_tokens: number;
  wrong_merges: (LabelledPair & Pick<Answer, "reason">)[];
}

/** Measures the verifier alone: no cache, and none of the rules that set pairs aside before it in a run. */
export async function evaluate(
  verifier: Verifier,
  labelled: LabelledPair[],
  { concurrency, limit, signal, onProgress }: EvaluationOptions,
): Promise<Evaluation> {
  const pairs = labelled.slice(0, limit);
  const usage = { requests: 0, input_tokens: 0, output_tokens: 0 };
  const failed = new AbortController();
  const hooks = {
    signal: AbortSignal.any(signal ? [signal, failed.signal] : [failed.signal]),
    mayRequest: async (): Promise<boolean> => {
      usage.requests++;
      return true;
    },
  };

  let done = 0;
  const ask = async (request: LabelledPair[]): Promise<(Answer | undefined)[]> => {
    const { answers, input_tokens, output_tokens } = await verifier.verify(request, hooks).catch((error) => {
      failed.abort(error);
      throw error;
    });
    usage.input_tokens += input_tokens;
    usage.output_tokens += output_tokens;
    done += request.length;
    onProgress?.(done, pairs.length);
    return answers;
  };

  const inTurn = pLimit(concurrency);
  const answers = (await Promise.all(packRequests(pairs).map((request) => inTurn(ask, request)))).flat();
  const merges = pairs.flatMap((pair, index) => {
    const answer = answers[index];
    return answer?.verdict === "duplicate" ? { ...pair, reason: answer.reason } : [];
  });
  const right = merges.filter(({ same }) => same).length;
  return {
    pairs: pairs.length,
    precision: proportion(right, merges.length),
    recall: proportion(right, pairs.filter(({ same }) => same).length),
    unanswered: answers.filter((answer) => !answer).length,
    ...usage,
    wrong_merges: merges.filter(({ same }) => !same),
  };
}
