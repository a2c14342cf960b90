// What a run says about the copies that it keeps, and what would merge them.
import type { KeptReason, Notice } from "@compactor/contract";
import type { KeptEvent, Run } from "@compactor/ledger";
import { beginningOf, type Copy, type CopyPlacer, type FieldCounts } from "@compactor/rules";
import type { PlaceCopy } from "@compactor/store";
import { listingQuota } from "./listing-quota.ts";

export interface ListedCopy {
  newest: string;
  copy: string;
  reason: KeptReason;
}

/** Places copies, and takes note of those that stay. */
export class KeptCopies {
  readonly listed: ListedCopy[] = [];
  /** For tier 2, which has Claude judge them, and lists them with its verdicts. */
  readonly events: KeptEvent[] = [];
  eventCount = 0;
  private readonly newestEvents = new Set<string>();
  private readonly mayList = listingQuota();

  constructor(
    private readonly placer: CopyPlacer,
    private readonly run: Run,
  ) {}

  readonly place: PlaceCopy = (newest, copy, timeline) => {
    const placement = this.placer.place(newest, copy, timeline);
    if ("into" in placement) return placement;
    const { beside, keptBecause: reason } = placement;
    if (!beside || !reason) return undefined;
    if (reason === "may_be_two_events") this.eventCount++;
    if (reason === "may_be_two_events" && this.run.input.tier === 2) this.addEvent(beside, copy);
    else if (this.mayList(reason)) this.listed.push({ newest: beside.id, copy: copy.id, reason });
    return undefined;
  };

  get warnings(): Notice[] {
    const byField = keptByField("kept_by_field", "Copies that stay, as a field differs", "merge", this.placer.counts);
    if (this.eventCount === 0 || this.run.input.tier === 2) return byField;
    const advice = this.placer.eventsCouldMerge
      ? " Claude judges them with tier: 2. To keep only one date of each, set keep_events: false."
      : "";
    const message = `Copies that stay, as their dates show that they may be other events: ${this.eventCount}.${advice}`;
    return [...byField, { code: "kept_as_events", message }];
  }

  private addEvent(newest: Copy, copy: Copy): void {
    const unseen = this.newestEvents.has(newest.id) ? [copy] : [newest, copy];
    this.newestEvents.add(newest.id);
    for (const edge of unseen) this.events.push({ edge_id: edge.id, newest_id: newest.id, began: beginningOf(edge) });
  }
}

const FIELDS_NAMED = 8;

/** Names `ignore_fields` only for the fields where it would change the result. */
export function keptByField(code: string, what: string, verb: "merge" | "compare", counts: FieldCounts): Notice[] {
  if (counts.kept.size === 0) return [];
  const named = [...counts.kept].sort(([, a], [, b]) => b - a).slice(0, FIELDS_NAMED);
  const others = counts.kept.size > FIELDS_NAMED ? `, and ${counts.kept.size - FIELDS_NAMED} more fields` : "";
  const fields = named.map(([name, edges]) => `${quoted(name)} (${edges})`).join(", ");
  const ignorable = named.flatMap(([name]) => (counts.worthIgnoring.has(name) ? quoted(name) : []));
  const advice =
    ignorable.length === 0
      ? ""
      : ` To ${verb} them, name ${ignorable.join(", ")} in ignore_fields. A dropped edge's value then leaves the store, ` +
        "so whatever filters or deletes by that field will act on the survivor's value alone.";
  return [{ code, message: `${what}: ${fields}${others}.${advice}` }];
}

const quoted = (name: string): string => JSON.stringify(name.length > 60 ? `${name.slice(0, 60)}…` : name);
