import { PAIRS_PER_REQUEST, type Problem, type Verification, type Verifier, type VerifyHooks } from "@compactor/judge";
import { type CachedVerdict, cacheVerdicts, type Run, readCachedVerdicts, verdictKey } from "@compactor/ledger";
import { Failure } from "@compactor/runtime";
import { Budget } from "./budget.ts";
import type { Ports } from "./ports.ts";

export type VerifyPorts = Ports<"ledger" | "judge" | "metrics" | "signal" | "report">;

type Keyed<Question> = Question & { key: string };

/** One kind of question. Its keys tell it from the others in the cache. */
export interface Inquiry<Question, Verdict> {
  keyOf(model: string, question: Question): string;
  ask(verifier: Verifier, questions: Keyed<Question>[], hooks: VerifyHooks<Keyed<Question>, Verdict>): Promise<void>;
}

export interface Finding<Verdict> {
  outcome: Verdict | "unsure" | "unverified";
  /** Claude's reason. */
  explanation: string | null;
}

/** How the asking went. */
export interface Account extends Pick<Budget, "shortfall"> {
  problems: Set<Problem>;
  fromCache: number;
}

const UNVERIFIED: Finding<never> = { outcome: "unverified", explanation: null };
const LOOKUPS_AT_ONCE = 2000;

/** A run's verdicts: from the cache where it has them, else from Claude while the budget lasts. */
export class Verdicts<Question extends object, Verdict extends CachedVerdict["verdict"]> {
  private readonly problems = new Set<Problem>();
  private fromCache = 0;
  private readonly budget: Budget;
  private readonly known = new Map<string, Finding<Verdict>>();

  constructor(
    private readonly ports: VerifyPorts,
    private readonly run: Run,
    private readonly inquiry: Inquiry<Question, Verdict>,
  ) {
    this.budget = new Budget(ports, run);
  }

  get account(): Account {
    return { problems: this.problems, fromCache: this.fromCache, shortfall: this.budget.shortfall };
  }

  /** How many questions are worth putting at once. */
  get appetite(): number {
    return this.mayAsk ? this.ports.judge.concurrency * PAIRS_PER_REQUEST : LOOKUPS_AT_ONCE;
  }

  private get mayAsk(): boolean {
    return !this.budget.shortfall;
  }

  /**
   * Answers at least one of the questions. All but the first may rest on a guess, so Claude is asked only when the
   * cache has none of them: a repeated run then pays for no guess.
   */
  async answer(questions: Question[]): Promise<(Finding<Verdict> | undefined)[]> {
    const keyed = await this.lookUp(questions);
    if (this.mayAsk && keyed.every(this.isOpen)) await this.ask(keyed);
    return keyed.map(({ key }) => this.known.get(key) ?? (this.mayAsk ? undefined : UNVERIFIED));
  }

  /** For questions that are all needed. */
  async answerAll(questions: Question[]): Promise<Finding<Verdict>[]> {
    const keyed = await this.lookUp(questions);
    if (this.mayAsk && keyed.some(this.isOpen)) await this.ask(keyed.filter(this.isOpen));
    return keyed.map(({ key }) => this.known.get(key) ?? UNVERIFIED);
  }

  private readonly isOpen = ({ key }: Keyed<Question>): boolean => !this.known.has(key);

  private async lookUp(questions: Question[]): Promise<Keyed<Question>[]> {
    const { model } = this.ports.judge;
    const keyOf = (question: Question): string => verdictKey(this.run.project, this.inquiry.keyOf(model, question));
    const keyed = questions.map((question) => ({ ...question, key: keyOf(question) }));
    const keys = keyed.filter(this.isOpen).map(({ key }) => key);
    for (const cached of await this.ports.ledger.read((tx) => readCachedVerdicts(tx, keys))) {
      this.known.set(cached.key, { outcome: cached.verdict as Verdict, explanation: cached.reason });
      if (cached.run !== this.run.number) this.fromCache++;
    }
    return keyed;
  }

  private async ask(questions: Keyed<Question>[]): Promise<void> {
    const { judge, report, signal } = this.ports;
    if (!judge.verifier) throw missingKey();
    await this.inquiry.ask(judge.verifier, [...new Map(questions.map((q) => [q.key, q])).values()], {
      signal,
      spend: (most) => this.budget.spend(most),
      settle: (most, used) => this.budget.settle(most, used),
      onWait: (waiting) => report({ waiting }),
      onReply: (settled, reply) => this.record(settled, reply),
    });
  }

  private async record(questions: Keyed<Question>[], { answers, problem }: Verification<Verdict>): Promise<void> {
    if (problem) this.problems.add(problem);

    const verdicts = questions.flatMap(({ key }, place) => {
      const answer = answers[place];
      this.known.set(key, answer ? { outcome: answer.verdict, explanation: answer.reason } : UNVERIFIED);
      return answer ? [{ key, run: this.run.number, ...answer }] : [];
    });
    if (verdicts.length > 0) await this.ports.ledger.write((tx) => cacheVerdicts(tx, verdicts));
  }
}

function missingKey(): Failure {
  return new Failure(
    "claude_misconfigured",
    "The run has pairs to verify, and the worker has no ANTHROPIC_API_KEY. Set it, or pass max_llm_calls: 0 for an estimate.",
  );
}
