import { createHash } from "node:crypto";
import type { Instant, RunInput } from "@compactor/contract";
import { PROMPT_HASHES } from "@compactor/judge";
import { isBefore, isStale, type Policy, policyOf } from "@compactor/rules";
import type { Mark } from "@compactor/store";
import manifest from "../../../../../package.json" with { type: "json" };
import type { Ports } from "../ports.ts";

export type DigestPorts = Ports<"wholeStore" | "judge" | "signal">;

/** Everything but the edges that decides what a run finds. */
export interface RunConditions {
  input: RunInput;
  asOf: Instant;
  decisionsVersion: string;
}

export interface Digests {
  /** Equal for two sets of conditions only if runs under them would find the same. */
  whole: string;
  /** The same digest without the edges in `apart`, which are those that the caller named. */
  others: string;
  apart: Map<string, Mark>;
}

/** Digests a project by reading every edge. No timestamp is trusted to say which have changed. */
export async function digestOf(
  { wholeStore: store, judge, signal }: DigestPorts,
  { input, asOf, decisionsVersion }: RunConditions,
  ids = new Set<string>(),
): Promise<Digests> {
  const policy = policyOf(input, asOf);
  const inside = new Sum();
  const outside = new Sum();
  const apart = new Map<string, Mark>();
  const nodes = input.subject === "nodes";
  const wanted = { vectors: input.tier === 2 && !nodes, exactFor: [...ids], nodes, signal };
  await store.readMarks(input.project, wanted, (mark) => {
    const isApart = ids.has(mark.id) && !apart.has(mark.id);
    if (isApart) apart.set(mark.id, mark);
    const { id, t_valid, t_invalid, deleted_at, rest, vectorVersion } = mark;
    (isApart ? inside : outside).add([
      id,
      t_valid,
      t_invalid,
      deleted_at,
      rest,
      vectorVersion,
      dueDatesOf(mark, policy),
    ]);
  });

  // The limits are left out: a run's share of them varies, and changes nothing once every pair has its verdict.
  const { max_llm_calls, max_cost_usd, ...options } = input;
  const basis = [
    Object.entries(options)
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
    [manifest.version, PROMPT_HASHES, judge.model, judge.embedder?.model],
    [store.fingerprint, store.fieldChoice, store.cannotEnd],
    decisionsVersion,
  ];
  const digestWith = (sum: number[]): string => sha256([basis, sum]).toString("base64url");
  return { whole: digestWith(outside.with(inside)), others: digestWith(outside.with(new Sum())), apart };
}

/** The answer to each question that the rules ask about an edge's times and the present. */
function dueDatesOf(mark: Mark, policy: Policy): boolean[] {
  const { asOf, purgeBefore } = policy;
  return [
    isStale(mark, policy),
    mark.t_valid !== null && isBefore(asOf, mark.t_valid),
    mark.deleted_at !== null && purgeBefore !== null && isBefore(mark.deleted_at, purgeBefore),
  ];
}

const sha256 = (value: unknown): Buffer => createHash("sha256").update(JSON.stringify(value)).digest();

/** A digest of many values, in whatever order they come. */
class Sum {
  private readonly words = new Uint32Array(8);

  add(value: unknown): void {
    const hash = sha256(value);
    for (let place = 0; place < 8; place++)
      this.words[place] = Number(this.words[place]) + hash.readUInt32BE(4 * place);
  }

  with(other: Sum): number[] {
    return [...this.words.map((word, place) => word + Number(other.words[place]))];
  }
}
