import type { Notice } from "@compactor/contract";
import { estimateNodeUsage } from "@compactor/judge";
import {
  discardPlan,
  noteOnRun,
  planNodeChanges,
  type Run,
  readMergedNodes,
  readNodeDecisions,
  recordKeptNodes,
} from "@compactor/ledger";
import { noteModel, zeroLimitOf } from "../budget.ts";
import { estimateOf } from "../estimate.ts";
import { listingQuota } from "../listing-quota.ts";
import type { AllPorts } from "../ports.ts";
import { warningsOn } from "../semantic/report.ts";
import { holdBack } from "./hold-back.ts";
import { survey } from "./survey.ts";
import { verifyNodes } from "./verify.ts";

/** Plans the merges of nodes that are one thing under several names. */
export async function planNodes(ports: AllPorts, run: Run): Promise<void> {
  const { ledger, judge } = ports;
  const store = ports.nodes();
  await noteModel(ports, run);
  const decisions = await ledger.readLong((tx) => readNodeDecisions(tx, run));
  const surveyed = await survey(ports, run, decisions);
  const { census, decided, facts } = surveyed;
  const verified = await verifyNodes(ports, run, surveyed, decisions);
  const { merges, kept, warnings } = await holdBack(store, census, decided, verified);
  const emptied = (await store.findEmptied?.(await ledger.readLong((tx) => readMergedNodes(tx, run)))) ?? [];

  const unverified = verified.findings.filter(({ outcome }) => outcome === "unverified");
  const details = {
    edges_scanned: census.edges,
    live_edges: census.edges,
    nodes_scanned: census.size,
    candidate_pairs: verified.findings.length + verified.setAside.length,
    set_aside: verified.setAside.length,
    unverified: unverified.length,
    without_embedding: 0,
    cached_verdicts: verified.fromCache,
    estimate: zeroLimitOf(run.input)
      ? await estimateOf(unverified, judge.price, (some) => estimateNodeUsage(some.map(facts.show)))
      : undefined,
  };
  warnings.push(...warningsOn(details, verified));
  if (census.shared > 0) warnings.push(sharedNodes(census.shared));
  const isListed = listingQuota();
  const listed = [...kept, ...verified.setAside].filter(({ reason }) => isListed(reason));
  await ledger.writeLong(async (tx) => {
    await discardPlan(tx, run.number, ["node", "purge"]);
    await planNodeChanges(tx, run, "node", merges.map(facts.show));
    await planNodeChanges(tx, run, "purge", emptied.map(facts.show));
    await recordKeptNodes(tx, run, listed.map(facts.show));
    await noteOnRun(tx, run.id, details, warnings);
  });
}

const sharedNodes = (count: number): Notice => ({
  code: "nodes_of_several_owners",
  message: `Nodes left out, as their edges have several owners: ${count}. A field in ignore_fields is no owner.`,
});
