import type { Range } from "@compactor/ledger";
import type { BatchToApply, ClearedChange, Ending, Locks } from "@compactor/rules";
import type { Recheck } from "@compactor/store";
import type { Dialect } from "../drivers/driver.ts";
import { graphError } from "../drivers/faults.ts";
import { lockedEdgeOf, uuidsIn } from "../edge.ts";
import { type Group, readOwn } from "../group.ts";
import { packImage, readPlan, storeImages } from "../ledger.ts";
import { loadVectors, type Relationship, readEpisodes } from "../read.ts";
import { pack, type Value } from "../values.ts";
import { Draft } from "./draft.ts";
import { commitBatch, type RunContext } from "./intent.ts";

/** Reads edges into `read`. Nothing is locked: the transaction expects each as it was read. */
export async function readForBatch(group: Group, ids: Set<string>, read: Map<string, Relationship>): Promise<Locks> {
  const { edges, repeated } = await readOwn(group, ids);
  if (repeated.size > 0) throw graphError("refusal", "Two edges share a uuid");
  for (const edge of edges) read.set(edge.uuid, edge);
  return { edges: new Map(edges.map((edge) => [edge.uuid, lockedEdgeOf(edge)])), busy: new Set() };
}

/**
 * Returns the episodes that list each edge of the plan. All episodes are scanned, because an episode also lists the edges
 * that it ended, which do not list it in turn.
 */
export async function readEpisodesByEdge({
  group: { graph, groups },
  run,
  ledger,
}: RunContext): Promise<Map<Value, string[]>> {
  const plan = await ledger.readLong((tx) => readPlan(tx, run.number));
  const mentions = new Map<Value, string[]>(plan.map(({ id }) => [id, []]));
  for await (const page of graph.scanNodes<[string, Value]>("Episodic", {
    groups,
    columns: "n.uuid, n.entity_edges",
  })) {
    for (const [episode, edges] of page) {
      for (const edge of Array.isArray(edges) ? edges : []) mentions.get(edge)?.push(episode);
    }
  }
  return mentions;
}

export function applyBatch(
  context: RunContext,
  { recheck, mentions }: { recheck: Recheck; mentions: Map<Value, string[]> },
  range: Range,
  lastTry: boolean,
): Promise<BatchToApply> {
  const { group, run } = context;
  return commitBatch(context, async (tx) => {
    const read = new Map<string, Relationship>();
    const result = await recheck(tx, range, lastTry, (ids) => readForBatch(group, ids, read));
    const batch = { cleared: result.cleared.map(withOffer), skips: result.skips };
    const intent = { kind: "apply" as const, range, ancestors: run.ancestors, batch, endings: [] };
    if (batch.cleared.length === 0) return { intent, result };
    if (batch.cleared[0]?.change.stage === "end") {
      const draft = new Draft(read.values());
      // An end also rests on the edges that its decision names.
      for (const uuid of read.keys()) draft.edge(uuid);
      const endings = batch.cleared.map((cleared) => end(draft, cleared, group.graph.dialect));
      return { intent: { ...intent, endings }, transaction: draft.transaction(), result };
    }

    const leaving = batch.cleared.flatMap(({ change, inherited }) => [
      change.edge_id,
      inherited?.embedding && change.survivor_id,
    ]);
    const episodes = [...read.values()].flatMap(({ uuid, properties }) => [
      ...(mentions.get(uuid) ?? []),
      ...(uuidsIn(properties.episodes) ?? []),
    ]);
    const [known] = await Promise.all([
      readEpisodes(group.graph, episodes),
      loadVectors(
        group.graph,
        leaving.flatMap((uuid) => read.get(uuid ?? "") ?? []),
      ),
    ]);
    const draft = new Draft(read.values(), known);
    const images = batch.cleared.map(({ change, inherited }) => {
      const edge = draft.edge(change.edge_id);
      const survivor = change.survivor_id ?? undefined;
      const naming = [...(mentions.get(edge.uuid) ?? []), ...(uuidsIn(edge.properties.episodes) ?? [])];
      const image = draft.remove(edge, survivor, inherited, naming);
      // These episodes now list the survivor, which a later change may remove in its turn.
      for (const { episode } of image.mentions) mentions.get(survivor ?? null)?.push(episode);
      return packImage(change, image);
    });
    await storeImages(tx, images);
    return { intent, transaction: draft.transaction(), result };
  });
}

/** Undo finds only the merges that record `offered`. In a graph it needs them all, since each may have changed an episode. */
function withOffer(cleared: ClearedChange): ClearedChange {
  const { change, edge, offered } = cleared;
  if (offered || change.survivor_id === null || change.stage === "end") return cleared;
  return { ...cleared, offered: { t_valid: null, t_invalid: edge.t_invalid, provenance: [], embedding: false } };
}

/** Ends a fact as Graphiti does, with both `invalid_at` and `expired_at`. */
function end(draft: Draft, { change: { edge_id, ends_at } }: ClearedChange, { time }: Dialect): [string, Ending] {
  const { properties } = draft.edge(edge_id);
  const { invalid_at = null, expired_at = null } = properties;
  properties.invalid_at = time(String(ends_at));
  properties.expired_at ??= time(new Date().toISOString());
  return [edge_id, { was: pack({ invalid_at, expired_at }), is: String(ends_at) }];
}
