import { discardPlan, noteFieldCounts, noteOnRun, planPairs, type Run, recordKeptPairs } from "@compactor/ledger";
import { noteModel } from "../budget.ts";
import { keptByField } from "../kept-copies.ts";
import type { AllPorts } from "../ports.ts";
import { adviceOn } from "./advice.ts";
import { readCandidates } from "./candidates.ts";
import { addEventPairs } from "./events.ts";
import { Findings } from "./findings.ts";
import type { Piece } from "./pieces.ts";
import { chooseMerges, countFields } from "./plan.ts";
import { detailsOf, warningsOn } from "./report.ts";
import { findCandidates } from "./scan.ts";
import { screen } from "./screen.ts";
import { forSpellings, noticeOfSpellings } from "./spelling.ts";
import { verify } from "./verify.ts";

/** Plans the merges of edges that say the same in other words, and returns how many; or the pieces to scan first. */
export async function planSemantic(
  ports: AllPorts,
  given: Run,
  scanned: boolean,
): Promise<number | { pieces: Piece[] }> {
  await noteModel(ports, given);
  const findings = await findCandidates(ports, given, scanned);
  if (!(findings instanceof Findings)) return { pieces: findings };
  const run = findings.bySpelling ? forSpellings(given) : given;
  const events = await addEventPairs(ports, run, findings);
  const screened = await screen(await readCandidates(ports, run, findings), ports.store, run);
  const verified = await verify(ports, run, screened);
  const { merges, kept, unverified } = chooseMerges(screened, verified.explanations, run);
  const fieldCounts = await countFields(ports.store, merges, run.policy);
  const dropped = new Set(merges.map(({ drop }) => drop.id));
  const kept_as_events = events.filter((id) => !dropped.has(id)).length;

  const details = await detailsOf(run, ports.judge.price, findings, screened, verified, unverified);
  await ports.ledger.writeLong(async (tx) => {
    await discardPlan(tx, run.number, ["semantic"]);
    await planPairs(tx, run.number, "semantic", merges);
    await recordKeptPairs(tx, run, "semantic", kept);
    await noteFieldCounts(tx, run.id, "semantic", fieldCounts);
    await noteOnRun(tx, run.id, { ...details, kept_as_events }, [
      ...keptByField(
        "not_compared",
        "Edges that tier 2 did not compare with most others, as a field differs",
        "compare",
        fieldCounts,
      ),
      ...noticeOfSpellings(run, findings),
      ...warningsOn(details, verified, run.input.scope),
      ...adviceOn(run, findings, screened, details),
    ]);
  });
  return merges.length;
}
