import { createHash } from "node:crypto";
import type { Instant, RunInput } from "@compactor/contract";
import { PROMPT_HASHES } from "@compactor/judge";
import { isBefore, isStale, type Policy, policyOf } from "@compactor/rules";
import type { Mark } from "@compactor/store";
import manifest from "../../../../../package.json" with { type: "json" };
import type { Ports } from "../ports.ts";

export type DigestPorts = Ports<"wholeStore" | "judge" | "signal">;

/** What a run is to be made with. */
export interface RunConditions {
  input: RunInput;
  asOf: Instant;
  decisionsVersion: string;
}

export interface Digests {
  /** Equal for two sets of conditions only if runs under them would find the same. */
  whole: string;
  /** The same, less the edges in `apart`. */
  others: string;
  apart: Map<string, Mark>;
}

/** Reads every edge of the project, and trusts no time to say which have changed. */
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

  // A run's share of a schedule's limits varies, and bears on nothing once every pair has its verdict.
  const { max_llm_calls, max_cost_usd, ...options } = input;
  const basis = [
    Object.entries(options)
      .filter(([, value]) => value !== undefined)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
    [manifest.version, PROMPT_HASHES, judge.model, judge.embedder?.model],
    [store.fingerprint, store.fieldChoice, store.cannotEnd],
    decisionsVersion,
  ];
  const seal = (sum: number[]): string => sha256([basis, sum]).toString("base64url");
  return { whole: seal(outside.with(inside)), others: seal(outside.with(new Sum())), apart };
}

/** Every way in which the rules hold an edge against the clock. */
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
