import { eitherWay } from "../keys.ts";
import type { NodePair } from "./candidates.ts";
import type { Census, NodeRef } from "./census.ts";
import { HiddenIds } from "./hidden-ids.ts";

export interface NodeDecision {
  keep_id: string;
  drop_id: string;
  verdict: "same" | "different";
}

/** What people have decided about a project's nodes. */
export class NodeDecisions {
  private readonly same: NodeDecision[];
  private readonly hidden: HiddenIds;
  /** These two hold each id as it is stored. */
  private readonly byPair: Map<string, NodeDecision>;
  private readonly apart = new Map<string, Set<string>>();

  /** `mergedInto` has the merges that stand: what differs from a node differs from the one that took it in. */
  constructor(oldestFirst: NodeDecision[], mergedInto: Map<string, string> = new Map()) {
    this.same = oldestFirst.filter(({ verdict }) => verdict === "same");
    this.hidden = new HiddenIds(oldestFirst.flatMap(({ keep_id, drop_id }) => [keep_id, drop_id]));
    this.byPair = new Map(oldestFirst.map((decision) => [this.keyOf(decision.keep_id, decision.drop_id), decision]));
    const survivors = new Map(
      [...mergedInto].map(([drop, keep]) => [this.hidden.storedAs(drop), this.hidden.storedAs(keep)]),
    );
    const withSurvivors = (id: string): Set<string> => {
      const line = new Set([this.hidden.storedAs(id)]);
      for (const node of line) line.add(survivors.get(node) ?? node);
      return line;
    };
    for (const { keep_id, drop_id, verdict } of oldestFirst) {
      if (verdict === "same") continue;
      for (const one of withSurvivors(keep_id)) {
        for (const other of withSurvivors(drop_id)) {
          if (one === other || this.byPair.get(eitherWay(one, other))?.verdict === "same") continue;
          this.apart.set(one, (this.apart.get(one) ?? new Set<string>()).add(other));
          this.apart.set(other, (this.apart.get(other) ?? new Set<string>()).add(one));
        }
      }
    }
  }

  private keyOf(one: string, other: string): string {
    return eitherWay(this.hidden.storedAs(one), this.hidden.storedAs(other));
  }

  asksFor(keepId: string, dropId: string): boolean {
    const decision = this.byPair.get(this.keyOf(keepId, dropId));
    return decision?.verdict === "same" && decision.keep_id === keepId;
  }

  keepApart(one: string, other: string): boolean {
    return this.apart.get(this.hidden.storedAs(one))?.has(this.hidden.storedAs(other)) ?? false;
  }

  /**
   * Whether `drop` would end up with a node that it must stay apart from. `survivorOf` gives the merges beside it, each
   * of which must have passed this test.
   */
  forbid(keep: string, drop: string, survivorOf: (id: string) => string | undefined): boolean {
    const others = [...(this.apart.get(this.hidden.storedAs(drop)) ?? [])];
    return this.keepApart(keep, drop) || others.some((other) => survivorOf(this.hidden.idOf(other)) === keep);
  }

  /** The pairs that stay apart only because one of them took in a node that was decided on. */
  implied(): NodeDecision[] {
    return [...this.apart].flatMap(([keep_id, others]) =>
      [...others]
        .filter((drop_id) => keep_id < drop_id && !this.byPair.has(eitherWay(keep_id, drop_id)))
        .map((drop_id) => ({ keep_id, drop_id, verdict: "different" as const })),
    );
  }

  /** The merges that people asked for and the owners allow, in the direction they gave, and never in a chain. */
  merges(census: Census): NodePair<NodeRef>[] {
    const possible = this.same.flatMap(({ keep_id, drop_id }) => {
      const keep = census.find(keep_id);
      const drop = census.find(drop_id);
      return keep && drop && keep.owner !== null && keep.owner === drop.owner ? [{ keep, drop }] : [];
    });
    // The far end of a chain goes first, so that the next run still finds both nodes of the next link.
    const keeps = new Set(possible.map(({ keep }) => keep.id));
    possible.sort((a, b) => Number(keeps.has(a.drop.id)) - Number(keeps.has(b.drop.id)));
    const survivors = new Map<string, string>();
    const kept = new Set<string>();
    return possible.filter(({ keep, drop }) => {
      if (survivors.has(keep.id) || survivors.has(drop.id) || kept.has(drop.id)) return false;
      if (this.forbid(keep.id, drop.id, (id) => survivors.get(id))) return false;
      survivors.set(drop.id, keep.id);
      return kept.add(keep.id);
    });
  }
}
