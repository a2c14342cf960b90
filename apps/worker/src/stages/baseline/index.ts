// A baseline is the digest of a project as a run left it. While it still matches, a sweep passes over the project.
// In any doubt a run leaves no baseline, and the next sweep makes another run.
import {
  mayLeadToMore,
  type OwnChange,
  type Run,
  readDecisionsVersion,
  readOwnChanges,
  storeBaseline,
} from "@compactor/ledger";
import type { Mark } from "@compactor/store";
import { LISTED_PER_REASON } from "../listing-quota.ts";
import type { Ports } from "../ports.ts";
import { type DigestPorts, type Digests, digestOf } from "./digest.ts";

type BaselinePorts = DigestPorts & Ports<"ledger">;

async function digestNow(ports: BaselinePorts, run: Run, ids?: Set<string>): Promise<Digests> {
  const decisionsVersion = await ports.ledger.read((tx) => readDecisionsVersion(tx, run.project));
  return digestOf(ports, { input: run.input, asOf: run.policy.asOf, decisionsVersion }, ids);
}

/** Stores the project's digest. It must come before the run reads anything else. */
export async function noteStart(ports: BaselinePorts, run: Run): Promise<void> {
  if (!run.baseline) return;
  const { whole } = await digestNow(ports, run);
  await ports.ledger.write((tx) => storeBaseline(tx, run.id, { read: whole }));
}

/** Carries out the plan, and leaves a baseline if nothing else has changed since the start and nothing is left to do. */
export async function leavingBaseline<Result>(
  ports: BaselinePorts,
  run: Run,
  persist: () => Promise<Result>,
): Promise<Result> {
  const { ledger } = ports;
  const read = run.baseline?.read;
  if (!read || !sawAll(ports, run)) return persist();
  const plan = await ledger.readLong((tx) => readOwnChanges(tx, run.number));
  // A dry run changes nothing, so another would make the same plan.
  const isPlan = plan.length > 0 && run.input.dry_run;
  if (plan.length > 0 && !isPlan && run.kind === "nodes") return persist();

  const touched = new Set(plan.flatMap(({ edge_id, survivor_id }) => [edge_id, survivor_id ?? edge_id]));
  const before = await digestNow(ports, run, touched);
  const result = await persist();
  if (before.whole !== read) return result;
  const left = plan.length === 0 || isPlan ? read : await digestIfSettled(ports, run, before, touched);
  if (left) await ledger.write((tx) => storeBaseline(tx, run.id, { read, left, ...(isPlan && { isPlan }) }));
  return result;
}

/**
 * Whether the run left nothing open. An edge that got no vector from the embedding service may get one another time.
 */
function sawAll({ judge }: BaselinePorts, { details }: Run): boolean {
  const { unverified = 0, without_embedding = 0, model = judge.model } = details;
  return unverified === 0 && model === judge.model && (without_embedding === 0 || !judge.embedder);
}

async function digestIfSettled(
  ports: BaselinePorts,
  run: Run,
  before: Digests,
  touched: Set<string>,
): Promise<string | undefined> {
  const made = await ports.ledger.readLong((tx) => readOwnChanges(tx, run.number));
  // A merge may have taken an edge of a pair that waits for review, and the next run queues that pair anew.
  if (run.input.end_replaced) return undefined;
  if (made.some(({ state, stage }) => state !== "applied" || stage === "end")) return undefined;
  if (await ports.ledger.readLong((tx) => mayLeadToMore(tx, run, LISTED_PER_REASON))) return undefined;
  const after = await digestNow(ports, run, touched);
  return after.others === before.others && explains(made, before.apart, after.apart) ? after.whole : undefined;
}

/** Whether the edges that these changes touched differ by them alone. */
function explains(made: OwnChange[], before: Map<string, Mark>, after: Map<string, Mark>): boolean {
  const survivors = new Map<string, Mark>();
  for (const { edge_id, survivor_id, start, vector } of made) {
    const dropped = before.get(edge_id);
    const remains = after.get(edge_id);
    if (!dropped || (remains && !(survivor_id && remains.deleted_at && remains.t_invalid === dropped.t_invalid)))
      return false;
    if (survivor_id === null) continue;
    const survivor = survivors.get(survivor_id) ?? before.get(survivor_id);
    if (!survivor) return false;
    survivors.set(survivor_id, {
      ...survivor,
      ...(start && { t_valid: start }),
      ...(vector && { vector: dropped.vector }),
    });
  }
  for (const { edge_id } of made) survivors.delete(edge_id);
  const compared = ["t_valid", "t_invalid", "deleted_at", "rest", "vector"] as const;
  return [...survivors].every(([id, expected]) => compared.every((name) => after.get(id)?.[name] === expected[name]));
}
