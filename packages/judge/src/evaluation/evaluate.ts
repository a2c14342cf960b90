import type { Waiting } from "@compactor/contract";
import { costOf, type Price } from "@compactor/runtime";
import type { Answer, NodeQuestion, Question, Verifier, VerifyHooks } from "../claude/index.ts";
import { isNode, type LabelledPair } from "./pairs.ts";
import { type Proportion, proportion } from "./proportion.ts";

export interface EvaluationOptions {
  /** Take only the first so many pairs. */
  limit?: number;
  price?: Price;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number, waiting?: Waiting) => void;
}

/** How well one verdict that merges or ends an edge agrees with its label. */
export interface Score {
  /** Of the pairs given the verdict, those with the label. */
  precision: Proportion | null;
  /** Of the pairs with the label, those given the verdict. An unanswered one is a miss, as it is in a run. */
  recall: Proportion | null;
  wrong_merges: (LabelledPair & { reason: string })[];
}

/** The precision, recall and wrong merges at the top are those of `duplicate`. */
export interface Evaluation extends Score {
  pairs: number;
  /** Each is null if no pair is labelled for it. */
  reverse: Score | null;
  nodes: Score | null;
  /** `replaces` from both prompts, which is what ends a fact; and from each alone. */
  ends: Score | null;
  first_opinion: Score | null;
  second_opinion: Score | null;
  unanswered: number;
  /** Retries included, but none that Claude turned away. */
  requests: number;
  input_tokens: number;
  output_tokens: number;
  /** Null without a price. */
  cost_usd: number | null;
}

type Answers = Map<LabelledPair, Answer<string> | undefined>;

/** Measures the verifier alone: no cache, and none of the rules that set pairs aside before it in a run. */
export async function evaluate(
  verifier: Verifier,
  labelled: LabelledPair[],
  { limit, price, signal, onProgress }: EvaluationOptions,
): Promise<Evaluation> {
  const pairs = labelled.slice(0, limit);
  const usage = { requests: 0, input_tokens: 0, output_tokens: 0 };
  const edges = pairs.filter((pair): pair is LabelledPair & Question => !isNode(pair.keep));
  const nodes = pairs.filter((pair): pair is LabelledPair & NodeQuestion => isNode(pair.keep));
  const reversible = edges.filter(({ reverse }) => reverse !== undefined);
  const changes = edges.filter(({ replaces }) => replaces !== undefined);

  const first: Answers = new Map();
  const second: Answers = new Map();
  const report = (waiting?: Waiting): void =>
    onProgress?.(first.size + second.size, pairs.length + changes.length, waiting);
  const recordingIn = (answers: Answers): VerifyHooks<LabelledPair, string> => ({
    signal,
    spend: () => ++usage.requests > 0,
    settle: (_, used) => used === "turned_away" && usage.requests--,
    onWait: report,
    onReply(settled, reply) {
      usage.input_tokens += reply.input_tokens;
      usage.output_tokens += reply.output_tokens;
      settled.forEach((pair, place) => {
        answers.set(pair, reply.problem === "refused" ? undefined : reply.answers[place]);
      });
      report();
    },
  });
  await verifier.verify(edges, recordingIn(first));
  await verifier.verifyNodes(nodes, recordingIn(first));
  // A run asks again only after `replaces`. Here every labelled pair is asked, so that each prompt is measured alone too.
  await verifier.askSecondOpinion(changes, recordingIn(second));

  const scoreEnds = (...opinions: Answers[]): Score | null =>
    changes.length > 0 ? score(changes, "replaces", "replaces", opinions) : null;
  return {
    pairs: pairs.length,
    ...score(edges, "duplicate", "same", [first]),
    reverse: reversible.length > 0 ? score(reversible, "reverse", "reverse", [first]) : null,
    nodes: nodes.length > 0 ? score(nodes, "same", "same", [first]) : null,
    ends: scoreEnds(first, second),
    first_opinion: scoreEnds(first),
    second_opinion: scoreEnds(second),
    unanswered: [...first.values(), ...second.values()].filter((answer) => !answer).length,
    ...usage,
    cost_usd: costOf(usage, price),
  };
}

/** A pair counts as given the verdict only if all the opinions gave it. */
function score(
  pairs: LabelledPair[],
  verdict: string,
  label: "same" | "reverse" | "replaces",
  opinions: Answers[],
): Score {
  const given = pairs.flatMap((pair) => {
    const answers = opinions.map((opinion) => opinion.get(pair));
    const reason = answers.map((answer) => answer?.reason).join(" ");
    return answers.every((answer) => answer?.verdict === verdict) ? { ...pair, reason } : [];
  });
  const right = given.filter((pair) => pair[label]).length;
  return {
    precision: proportion(right, given.length),
    recall: proportion(right, pairs.filter((pair) => pair[label]).length),
    wrong_merges: given.filter((pair) => !pair[label]),
  };
}
