import type { Notice, Replacements } from "@compactor/contract";
import { discardPlan, noteOnRun, planPairs, type Run, recordKeptPairs } from "@compactor/ledger";
import { requireFit } from "@compactor/store";
import { noteModel } from "../budget.ts";
import { readDecided } from "../decided.ts";
import type { AllPorts } from "../ports.ts";
import { warningsOn } from "../semantic/report.ts";
import { findCandidates } from "./candidates.ts";
import { Examined } from "./examined.ts";
import { type Opinion, Opinions } from "./opinions.ts";
import { EndPlan } from "./plan.ts";
import { type CandidatePair, type Round, readWords, roundsOf } from "./questions.ts";
import { type Copy, oldestFirst, readSubjects, type Wording } from "./wordings.ts";

type Outcomes = Map<CandidatePair, Opinion["outcome"] | "decided">;

/**
 * Plans the ends of facts that newer ones have replaced. It comes before any merge, so that it sees every copy: of Paris,
 * Rome, Paris, Rome ends the first Paris, and the second ends Rome.
 */
export async function planReplacements(ports: AllPorts, run: Run): Promise<void> {
  const { store, ledger, signal, report } = ports;
  requireFit(store, run.input);
  await noteModel(ports, run);
  const decisions = await ledger.writeLong(async (tx) => {
    await discardPlan(tx, run.number, ["end"]);
    return readDecided(tx, store, run);
  });
  const subjects = await readSubjects(ports, run);
  const examined = await Examined.read(ports, run, subjects);
  const { older, withoutVector } = await findCandidates(ports, run, subjects, examined.unexamined);
  const candidates = new Map([...examined.leads, ...older]);

  const opinions = new Opinions(ports, run);
  const plan = new EndPlan(ports, run, decisions);
  const counts = { candidate_pairs: 0, unverified: 0 };
  let done = 0;
  for (const round of roundsOf(candidates, [...candidates.keys()].sort(oldestFirst).reverse())) {
    signal.throwIfAborted();
    report({ done, total: candidates.size, phase: "verify" });
    const read = await readWords(ports, decisions, round.pairs);
    const asked = read.filter((one) => !plan.isDecided(one));
    const answers = await opinions.on(asked);
    await plan.add(asked.map((one, place) => [one, answers[place] as Opinion]));

    const outcomes: Outcomes = new Map(read.map(({ pair }) => [pair, "decided"]));
    for (const [place, { pair }] of asked.entries()) outcomes.set(pair, (answers[place] as Opinion).outcome);
    // An edge without a vector may have one another time, and more candidates with it.
    await examined.record(fullyAnswered(round, outcomes).filter(([edge]) => !withoutVector.has(edge)));
    counts.candidate_pairs += round.pairs.length;
    counts.unverified += answers.filter(({ outcome }) => outcome === "unverified").length;
    done += round.byEdge.size;
  }

  const { account, estimate } = opinions;
  const replacements: Replacements = { ...counts, cached_verdicts: account.fromCache, estimate };
  await ledger.writeLong(async (tx) => {
    await planPairs(tx, run.number, "end", plan.ends);
    await recordKeptPairs(tx, run, "end", plan.kept);
    const warnings = warningsOn({ without_embedding: 0, unverified: counts.unverified }, account);
    await noteOnRun(tx, run.id, { replacements }, [...warnings, ...warningOnVectors(withoutVector.size)]);
  });
}

/** The edges whose pairs all have an answer, each with the wordings that Claude did not clear. */
function fullyAnswered({ byEdge }: Round, outcomes: Outcomes): [Copy, Wording[]][] {
  return [...byEdge]
    .filter(([, pairs]) => pairs.every((pair) => (outcomes.get(pair) ?? "unverified") !== "unverified"))
    .map(([edge, pairs]) => [
      edge,
      pairs.filter((pair) => outcomes.get(pair) !== "both_hold").map(({ drop }) => drop.wording),
    ]);
}

function warningOnVectors(edges: number): Notice[] {
  const message =
    `Edges without a usable vector, which end_replaced compares only with those of a like relation: ${edges}. ` +
    "Store embeddings with them, or set EMBEDDINGS_URL.";
  return edges > 0 ? [{ code: "replaced_without_embedding", message }] : [];
}
