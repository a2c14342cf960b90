import type { Estimate } from "@compactor/contract";
import {
  type EdgeVerdict,
  estimateSecondOpinions,
  estimateUsage,
  type Question,
  type SecondOpinion,
  secondOpinionKey,
} from "@compactor/judge";
import type { Run } from "@compactor/ledger";
import { zeroLimitOf } from "../budget.ts";
import { addEstimates, estimateOf } from "../estimate.ts";
import { onEdges } from "../semantic/verify.ts";
import { type Account, type Finding, type Inquiry, Verdicts, type VerifyPorts } from "../verdicts.ts";

/** What Claude makes of a pair. `replaced` takes `replaces` from both requests, and a doubt is left for a person. */
export interface Opinion {
  outcome: "replaced" | "both_hold" | "conflict" | "unsure" | "unverified";
  explanation: string | null;
}

/** Nobody knows beforehand which pairs will need a second opinion, so an estimate allows for one in so many. */
const PAIRS_PER_SECOND_OPINION = 20;

const forSecondOpinion: Inquiry<Question, SecondOpinion> = {
  keyOf: secondOpinionKey,
  ask: (verifier, ...request) => verifier.askSecondOpinion(...request),
};

/** Puts pairs to Claude with the usual prompt, and those that it calls replaced again with the second. */
export class Opinions {
  /** In a run with a limit of 0, what the pairs that the cache lacks would cost. */
  estimate?: Estimate;
  private readonly first: Verdicts<Question, EdgeVerdict>;
  private readonly second: Verdicts<Question, SecondOpinion>;

  constructor(
    private readonly ports: VerifyPorts,
    private readonly run: Run,
  ) {
    this.first = new Verdicts(ports, run, onEdges);
    this.second = new Verdicts(ports, run, forSecondOpinion);
  }

  get account(): Account {
    const first = this.first.account;
    const second = this.second.account;
    return {
      problems: new Set([...first.problems, ...second.problems]),
      fromCache: first.fromCache + second.fromCache,
      shortfall: first.shortfall ?? second.shortfall,
    };
  }

  async on(questions: Question[]): Promise<Opinion[]> {
    const firsts = await this.first.answerAll(questions);
    const answered = (verdict: string): Question[] =>
      questions.filter((_, place) => firsts[place]?.outcome === verdict);
    const toConfirm = answered("replaces");
    const seconds = await this.second.answerAll(toConfirm);
    if (zeroLimitOf(this.run.input)) {
      const unconfirmed = toConfirm.filter((_, place) => seconds[place]?.outcome === "unverified");
      await this.addToEstimate(answered("unverified"), unconfirmed);
    }
    const secondOf = new Map(toConfirm.map((question, place) => [question, seconds[place]]));
    return firsts.map((first, place) => opinionOf(first, secondOf.get(questions[place] as Question)));
  }

  private async addToEstimate(unasked: Question[], unconfirmed: Question[]): Promise<void> {
    const { price } = this.ports.judge;
    const allowance = unasked.filter((_, place) => place % PAIRS_PER_SECOND_OPINION === 0);
    const firsts = await estimateOf(unasked, price, estimateUsage);
    const seconds = await estimateOf([...unconfirmed, ...allowance], price, estimateSecondOpinions);
    this.estimate = addEstimates(addEstimates(firsts, seconds, price), this.estimate, price);
  }
}

function opinionOf(first: Finding<EdgeVerdict>, second: Finding<SecondOpinion> | undefined): Opinion {
  if (!second) {
    const { outcome, explanation } = first;
    const isOpen = outcome === "conflict" || outcome === "unsure" || outcome === "unverified";
    return { outcome: isOpen ? outcome : "both_hold", explanation };
  }
  if (second.outcome === "unverified") return { outcome: "unverified", explanation: first.explanation };
  // A cached verdict outlasts its reason.
  const reasons = [first.explanation, second.explanation && `Second opinion: ${second.explanation}`];
  return {
    outcome: second.outcome === "replaces" ? "replaced" : "conflict",
    explanation: reasons.filter(Boolean).join(" ") || null,
  };
}
