import { setTimeout as sleep } from "node:timers/promises";
import type { RunInput } from "@compactor/contract";
import type { Meter } from "@compactor/judge";
import {
  type Limit,
  noteOnRun,
  payRequest,
  type Run,
  refundRequest,
  reserveRequest,
  writeOffRequest,
} from "@compactor/ledger";
import { costOf, dollars, requirePrice, type Tokens } from "@compactor/runtime";
import pLimit from "p-limit";
import type { Ports } from "./ports.ts";

/** The limit that is 0, if any. Such a run gives an estimate. */
export const zeroLimitOf = (input: RunInput): Limit | undefined =>
  (["max_llm_calls", "max_cost_usd"] as const).find((limit) => input[limit] === 0);

/** The first step of a stage that asks Claude, so that a limit which cannot be kept wastes no scan. */
export async function noteModel({ ledger, judge }: Ports<"ledger" | "judge">, run: Run): Promise<void> {
  requirePrice(judge, { max_cost_usd: run.input.max_cost_usd });
  await ledger.write((tx) => noteOnRun(tx, run.id, { model: judge.model, ...(!judge.price && { cost_usd: null }) }));
}

const OTHER_RUNS_MS = 200;

function shortfallOf(limit: Limit, input: RunInput, usd: number): string {
  const another = `Another request could cost up to ${dollars(usd)}, and so pass`;
  return {
    max_llm_calls: `All ${input.max_llm_calls} of max_llm_calls are spent`,
    max_cost_usd: `${another} max_cost_usd of ${dollars(input.max_cost_usd ?? 0)}`,
    max_total_llm_calls: "The sweep's max_total_llm_calls are spent",
    max_total_cost_usd: `${another} the sweep's max_total_cost_usd`,
  }[limit];
}

/** Keeps a run's requests within its limits and its sweep's, and its bill in the ledger. */
export class Budget implements Meter {
  /** Why no more may be asked, as the start of a sentence. */
  shortfall?: string;
  private readonly inTurn = pLimit(1);
  private inFlight = 0;
  private wake = (): void => {};

  constructor(
    private readonly ports: Ports<"ledger" | "judge" | "metrics" | "signal">,
    private readonly run: Run,
  ) {
    const zero = zeroLimitOf(run.input);
    if (zero) this.shortfall = `${zero} is 0`;
  }

  /** A reply frees most of what its request reserved, so a want of dollars is final only when none is awaited. */
  spend(most: Tokens): Promise<boolean> {
    const { ledger, metrics, signal } = this.ports;
    const usd = this.reserveFor(most);
    return this.inTurn(async () => {
      for (;;) {
        const nextReply = this.inFlight > 0 && new Promise<void>((resolve) => Object.assign(this, { wake: resolve }));
        const obstacle = await ledger.write((tx) => reserveRequest(tx, this.run, usd));
        if (!obstacle) break;
        if (obstacle === "other_runs") await sleep(OTHER_RUNS_MS, undefined, { signal });
        else if (obstacle === "max_cost_usd" && nextReply) await nextReply;
        else {
          this.shortfall = shortfallOf(obstacle, this.run.input, usd);
          return false;
        }
      }
      this.inFlight++;
      metrics.claudeRequests.inc();
      return true;
    });
  }

  async settle(most: Tokens, used: Tokens | "turned_away" | "unknown"): Promise<void> {
    const { ledger, judge, metrics } = this.ports;
    const { run } = this;
    const reserved = this.reserveFor(most);
    try {
      if (used === "unknown") {
        const { sweep_id } = run;
        if (sweep_id !== null) await ledger.write((tx) => writeOffRequest(tx, sweep_id, reserved));
        return;
      }
      if (used === "turned_away") return await ledger.write((tx) => refundRequest(tx, run, reserved));
      const cost = costOf(used, judge.price);
      metrics.claudeTokens.inc({ direction: "input" }, used.input_tokens);
      metrics.claudeTokens.inc({ direction: "output" }, used.output_tokens);
      metrics.claudeDollars.inc(cost ?? 0);
      await ledger.write((tx) => payRequest(tx, run, reserved, used, cost));
    } finally {
      this.inFlight--;
      this.wake();
    }
  }

  private reserveFor(most: Tokens): number {
    return costOf(most, this.ports.judge.price) ?? 0;
  }
}
