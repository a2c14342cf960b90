import { type EdgeVerdict, type Question, questionKey } from "@compactor/judge";
import type { Run } from "@compactor/ledger";
import { type Account, type Inquiry, Verdicts, type VerifyPorts } from "../verdicts.ts";
import type { Screened } from "./screen.ts";

export const onEdges: Inquiry<Question, EdgeVerdict> = {
  keyOf: questionKey,
  ask: (verifier, ...request) => verifier.verify(...request),
};

export interface Verified extends Account {
  /** Claude's reasons, by pair. */
  explanations: Map<number, string | null>;
}

/** Answers the order's questions until it has none. */
export async function verify(ports: VerifyPorts, run: Run, { candidates, order }: Screened): Promise<Verified> {
  const verdicts = new Verdicts(ports, run, onEdges);
  const explanations = new Map<number, string | null>();
  for (;;) {
    ports.signal.throwIfAborted();
    const pairs = order.nextQuestions(verdicts.appetite);
    ports.report({ done: order.done, total: candidates.edges.length, phase: "verify" });
    if (pairs.length === 0) return { explanations, ...verdicts.account };
    const answers = await verdicts.answer(pairs.map((pair) => candidates.pair(pair)));
    pairs.forEach((pair, place) => {
      if (!answers[place]) return;
      const { outcome, explanation } = answers[place];
      // Only the stage that looks for replaced facts may end one. Here the pair is left for a person.
      order.answer(pair, outcome === "replaces" ? "conflict" : outcome);
      explanations.set(pair, explanation);
    });
  }
}
