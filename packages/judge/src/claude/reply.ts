import type { Message } from "@anthropic-ai/sdk/resources/messages";
import Type from "typebox";
import Value from "typebox/value";
import type { EdgeVerdict } from "./edge-prompt.ts";

export interface Answer<V = EdgeVerdict> {
  verdict: V | "unsure";
  /** Bounded, and safe to store as PostgreSQL text. */
  reason: string;
}

export type Problem = "malformed" | "cut_off" | "refused" | "too_large" | "budget_spent";

export interface Verification<V = EdgeVerdict> {
  /** One for each question, in order; undefined where there is no verdict to trust. */
  answers: (Answer<V> | undefined)[];
  /** Includes the tokens that were written to the prompt cache, and read from it. */
  input_tokens: number;
  output_tokens: number;
  /** Why the answers are missing. */
  problem?: Problem;
  /** The cause that Claude named for a refusal. */
  category?: string;
}

const REASON_LENGTH = 500;

const Reply = Type.Object({
  verdicts: Type.Array(Type.Object({ pair: Type.String(), verdict: Type.String(), reason: Type.String() })),
});
type Entry = Type.Static<typeof Reply>["verdicts"][number];

export function unanswered(asked: number, problem: Problem): Verification<never> {
  return { answers: Array(asked).fill(undefined), input_tokens: 0, output_tokens: 0, problem };
}

/** Asking again would meet the same refusal, so a person decides. */
export function refusedAlone(category?: string): Answer<never> {
  return { verdict: "unsure", reason: `Claude refused to judge this pair${category ? ` (${category})` : ""}.` };
}

export function readReply<V>(message: Message, labels: string[], verdicts: readonly V[]): Verification<V> {
  const { usage, stop_reason } = message;
  const tokens = {
    input_tokens: total(usage?.input_tokens, usage?.cache_creation_input_tokens, usage?.cache_read_input_tokens),
    output_tokens: total(usage?.output_tokens),
  };
  const category = /^\w{1,64}$/.exec(message.stop_details?.category ?? "")?.[0];
  if (stop_reason !== "end_turn") return { ...unanswered(labels.length, problemOf(stop_reason)), ...tokens, category };

  const answers = answersTo(labels, entriesOf(message), verdicts);
  return answers ? { answers, ...tokens } : { ...unanswered(labels.length, "malformed"), ...tokens };
}

/** A reply counts only if it answers each pair once, and nothing else. After one slip, any verdict may be another pair's. */
function answersTo<V>(labels: string[], entries: Entry[], verdicts: readonly V[]): Answer<V>[] | undefined {
  const byLabel = new Map(entries.map((entry) => [entry.pair, answerOf(entry, verdicts)]));
  const answers = labels.flatMap((label) => byLabel.get(label) ?? []);
  return entries.length === labels.length && answers.length === labels.length ? answers : undefined;
}

function total(...counts: unknown[]): number {
  return counts.reduce<number>((sum, count) => sum + (Number.isSafeInteger(count) ? Number(count) : 0), 0);
}

function problemOf(stopReason: Message["stop_reason"]): Problem {
  if (stopReason === "refusal") return "refused";
  return stopReason === "max_tokens" || stopReason === "model_context_window_exceeded" ? "cut_off" : "malformed";
}

function entriesOf({ content }: Message): Entry[] {
  try {
    const reply: unknown = JSON.parse(content.map((block) => (block.type === "text" ? block.text : "")).join(""));
    return Value.Check(Reply, reply) ? reply.verdicts : [];
  } catch {
    return [];
  }
}

function answerOf<V>(entry: Entry, verdicts: readonly V[]): Answer<V> | undefined {
  const said = entry.verdict.trim().toLowerCase();
  const verdict = verdicts.find((known) => known === said);
  if (!verdict) return undefined;
  // Cut first: the cut itself can leave half a surrogate pair.
  const reason = entry.reason.slice(0, REASON_LENGTH).replace(/[\p{Cc}\p{Cs}]+/gu, " ");
  return { verdict, reason: reason.trim() };
}
