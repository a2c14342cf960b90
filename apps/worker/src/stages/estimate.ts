import { setImmediate } from "node:timers/promises";
import type { Estimate } from "@compactor/contract";
import { PAIRS_PER_REQUEST } from "@compactor/judge";
import { costOf, type Price, type Tokens } from "@compactor/runtime";

/** What these questions would cost. It works in slices, between which the heartbeat has its turn. */
export async function estimateOf<Asked>(
  questions: Asked[],
  price: Price | undefined,
  usageOf: (some: Asked[]) => Tokens & { requests: number },
): Promise<Estimate> {
  const total = { pairs: questions.length, requests: 0, input_tokens: 0, output_tokens: 0 };
  const slice = 25 * PAIRS_PER_REQUEST;
  for (let start = 0; start < questions.length; start += slice) {
    await setImmediate();
    const usage = usageOf(questions.slice(start, start + slice));
    for (const name of ["requests", "input_tokens", "output_tokens"] as const) total[name] += usage[name];
  }
  return { ...total, cost_usd: costOf(total, price) };
}

export function addEstimates(one: Estimate, other: Estimate | undefined, price: Price | undefined): Estimate {
  const total = { ...one };
  for (const name of ["pairs", "requests", "input_tokens", "output_tokens"] as const) total[name] += other?.[name] ?? 0;
  return { ...total, cost_usd: costOf(total, price) };
}
