import type { Waiting } from "@compactor/contract";
import { type RetryPolicy, type Tokens, Transient, withRetries } from "@compactor/runtime";
import pLimit from "p-limit";
import { halves } from "../batches.ts";
import { type ClientSettings, createClient } from "./client.ts";
import { EDGES, type EdgeVerdict } from "./edge-prompt.ts";
import { outage, refusesInstructions } from "./errors.ts";
import { NODES, type NodeQuestion, type NodeVerdict } from "./node-prompt.ts";
import type { Prompt, Sides } from "./prompt.ts";
import { questionsOf } from "./question.ts";
import { refusedAlone, unanswered, type Verification } from "./reply.ts";
import { SECOND_OPINION, type SecondOpinion } from "./second-opinion-prompt.ts";
import type { Question } from "./shown-edge.ts";

export interface VerifierSettings extends ClientSettings {
  retry?: Partial<RetryPolicy>;
}

/** Its two methods are awaited around every attempt, retries included, and told the most that it could use. */
export interface Meter {
  /** False leaves the attempt's questions unanswered, as `budget_spent`. */
  spend(most: Tokens): Promise<boolean> | boolean;
  /** Claude turns a request away with 429 or 529, which costs nothing. Without a reply, nothing says what it used. */
  settle(most: Tokens, used: Tokens | "turned_away" | "unknown"): unknown;
}

export interface VerifyHooks<Q, V = EdgeVerdict> extends Meter {
  signal?: AbortSignal;
  /** Awaited for each reply, with the questions that it settles. Each question is settled once. */
  onReply(settled: Q[], reply: Verification<V>): unknown;
  /** Told the longest wait for a busy Claude, or undefined when there is none any more. */
  onWait?(waiting: Waiting | undefined): void;
}

/** Each method throws `Failure` if Claude cannot be used at all. */
export interface Verifier {
  verify<Q extends Question>(questions: Q[], hooks: VerifyHooks<NoInfer<Q>>): Promise<void>;
  askSecondOpinion<Q extends Question>(questions: Q[], hooks: VerifyHooks<NoInfer<Q>, SecondOpinion>): Promise<void>;
  verifyNodes<Q extends NodeQuestion>(questions: Q[], hooks: VerifyHooks<NoInfer<Q>, NodeVerdict>): Promise<void>;
}

export function createVerifier(settings: VerifierSettings): Verifier {
  const send = createClient(settings);
  // A slot is held for an attempt and not through a wait, so that one run's wait hides no other's, nor its cancellation.
  const inSlot = pLimit(settings.concurrency);

  async function verify<Side, V extends string, Q extends Sides<Side>>(
    prompt: Prompt<Side, V>,
    questions: Q[],
    hooks: VerifyHooks<Q, V>,
  ): Promise<void> {
    const failure = new AbortController();
    const signal = AbortSignal.any(hooks.signal ? [hooks.signal, failure.signal] : [failure.signal]);
    const waits = new Map<Sides<Side>[], Waiting>();
    const showWait = (): void => hooks.onWait?.(waits.values().next().value);

    async function attempt(request: Sides<Side>[]): Promise<Verification<V>> {
      signal.throwIfAborted();
      const most = questionsOf(prompt).mostTokens(request);
      if (!(await hooks.spend(most))) return unanswered(request.length, "budget_spent");
      const reply = await send(prompt, request, signal).catch(async (error) => {
        // At once, before the next request takes the slot.
        if (!(error instanceof Transient)) failure.abort(error);
        await hooks.settle(most, error instanceof Transient && error.busy ? "turned_away" : "unknown");
        throw error;
      });
      await hooks.settle(most, reply.input_tokens + reply.output_tokens > 0 ? reply : "unknown");
      return reply;
    }

    async function ask(request: Sides<Side>[]): Promise<Verification<V>> {
      const onBusy = (waiting: Waiting): void => {
        waits.set(request, waiting);
        showWait();
      };
      const reply = await withRetries({ policy: settings.retry, signal, onBusy, giveUp: outage }, () =>
        inSlot(attempt, request),
      );
      if (waits.delete(request)) showWait();
      return reply;
    }

    /** Splits a refused request until the refused pair stands alone. */
    async function settle(request: Q[], isHalf = false): Promise<void> {
      const reply = await ask(request);
      if (reply.problem !== "refused") return void (await hooks.onReply(request, reply));
      await hooks.onReply([], reply);
      if (reply.category === "reasoning_extraction" && !isHalf) await requireInstructionsPass();
      if (request.length > 1) for (const half of halves(request)) await settle(half, true);
      else await hooks.onReply(request, { ...unanswered(1, "refused"), answers: [refusedAlone(reply.category)] });
    }

    /** If Claude refuses the instructions themselves, every pair would be split off, paid for and sent to review. */
    async function requireInstructionsPass(): Promise<void> {
      const reply = await ask([{ keep: prompt.harmless, drop: prompt.harmless }]);
      await hooks.onReply([], reply);
      if (reply.problem === "refused") throw refusesInstructions(settings.model);
    }

    // No more are begun than could be in flight, so that a busy Claude is not met with all of them.
    const inTurn = pLimit(settings.concurrency);
    const requests = questionsOf(prompt).packRequests(questions);
    await Promise.all(requests.map((request) => inTurn(() => settle(request).catch((error) => failure.abort(error)))));
    signal.throwIfAborted();
  }

  return {
    verify: (questions, hooks) => verify(EDGES, questions, hooks),
    askSecondOpinion: (questions, hooks) => verify(SECOND_OPINION, questions, hooks),
    verifyNodes: (questions, hooks) => verify(NODES, questions, hooks),
  };
}
