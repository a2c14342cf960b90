import type { KeptReason } from "@compactor/contract";
import type { Run } from "@compactor/ledger";
import {
  allFieldsOf,
  beginningOf,
  byId,
  compareInstants,
  type DateDoubt,
  type Decisions,
  doubtOnDates,
  isCurrent,
  type Pair,
  type Version,
} from "@compactor/rules";
import { listingQuota } from "../listing-quota.ts";
import type { Ports } from "../ports.ts";
import type { Opinion } from "./opinions.ts";
import type { Asked } from "./questions.ts";
import { countOlder, EDGES_AT_ONCE } from "./wordings.ts";

const DOUBTS: Record<DateDoubt, string> = {
  not_begun: "But the newer fact has not begun.",
  not_later: "But the dates do not show that the newer fact came later.",
  updated_later: "But the older fact was updated after the newer one began.",
};

/** An estimate leaves every pair unverified, and facts may be 64 KiB each, so only the first are listed. */
const MOST_UNVERIFIED_CHARACTERS = 8_000_000;

type Kept = Pair & { reason: KeptReason };

/** A copy of a fact that, by both opinions, `keep` has replaced. */
type ReplacedCopy = Version & Pick<Pair, "keep" | "explanation">;

const earliestFirst = (a: Pair, b: Pair): number =>
  compareInstants(String(beginningOf(a.keep)), String(beginningOf(b.keep)));

/** Gathers the ends, and the pairs that are left for a person or for another run. */
export class EndPlan {
  private readonly endOf = new Map<string, Pair>();
  private readonly open: Kept[] = [];
  private readonly mayList = listingQuota();
  private unverifiedCharacters = 0;

  constructor(
    private readonly ports: Ports<"store" | "ledger">,
    private readonly run: Run,
    private readonly decisions: Decisions,
  ) {}

  /** The earliest first, so that an edge ends another before it is ended itself. */
  get ends(): Pair[] {
    return [...this.endOf.values()].sort(earliestFirst);
  }

  /** Nobody need look at a pair of which one edge ends anyway. */
  get kept(): Kept[] {
    return this.open.filter(({ keep, drop }) => !this.endOf.has(keep.id) && !this.endOf.has(drop.id));
  }

  /** A person's word on a pair, or on the same two wordings, outranks Claude's. */
  isDecided({ keep, drop }: Pair): boolean {
    return this.decisions.keepApart(keep, drop) || this.decisions.on(keep, drop) !== undefined;
  }

  async add(opinions: [Asked, Opinion][]): Promise<void> {
    const replaced: ReplacedCopy[] = [];
    for (const [{ pair, keep, drop }, { outcome, explanation }] of opinions) {
      if (outcome === "replaced") {
        const { wording } = pair.drop;
        const olderCopies = wording.copies.slice(0, countOlder(wording, pair.keep));
        for (const { id } of olderCopies) replaced.push({ id, hash: wording.hash, keep, explanation });
      } else if (outcome !== "both_hold") this.leave({ keep, drop, explanation, reason: outcome });
    }
    for (let start = 0; start < replaced.length; start += EDGES_AT_ONCE) {
      await this.endIfDatesAgree(replaced.slice(start, start + EDGES_AT_ONCE));
    }
  }

  private async endIfDatesAgree(copies: ReplacedCopy[]): Promise<void> {
    const { store, ledger } = this.ports;
    const { policy } = this.run;
    const ids = copies.map(({ id }) => id);
    const edges = byId(await ledger.readLong((tx) => store.readEdges(tx, ids)));
    const bookkeeping = await ledger.readLong(async (tx) => store.readBookkeeping?.(tx, ids));
    for (const { id, hash, keep, explanation } of copies) {
      const drop = edges.get(id);
      if (!drop?.live || drop.hash !== hash || !isCurrent(drop, policy) || this.isDecided({ keep, drop })) continue;
      const doubt = doubtOnDates(keep, drop, allFieldsOf(drop.traits, bookkeeping?.get(id)), policy);
      const explained = doubt ? `${explanation ?? ""} ${DOUBTS[doubt]}`.trim() : explanation;
      if (doubt) this.leave({ keep, drop, explanation: explained, reason: "conflict" });
      else this.end({ keep, drop, explanation: explained, decided_by: "claude" });
    }
  }

  private end(pair: Pair): void {
    const other = this.endOf.get(pair.drop.id);
    if (!other || earliestFirst(pair, other) < 0) this.endOf.set(pair.drop.id, pair);
  }

  private leave(pair: Kept): void {
    if (pair.reason === "unverified") {
      this.unverifiedCharacters += pair.keep.fact.length + pair.drop.fact.length;
      if (this.unverifiedCharacters > MOST_UNVERIFIED_CHARACTERS) return;
    }
    if (this.mayList(pair.reason)) this.open.push(pair);
  }
}
