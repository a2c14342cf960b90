import type { Notice, Page, Review } from "@compactor/client";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { type Action, useAction } from "../api/use-action.ts";

/** Which edge of a pair stays. */
export type Choice = "older" | "both" | "newer";

export interface Decided {
  choice: Choice;
  warnings: Notice[];
}

export interface Queue extends Omit<Action, "perform"> {
  pairs: Review[];
  hasMore: boolean;
  /** One past the last pair at the end of the queue. */
  place: number;
  /** By place. Decided pairs stay in the queue, so that a slip of the finger can be put right. */
  decided: Map<number, Decided>;
  move(step: 1 | -1): void;
  decide(choice: Choice): void;
}

export const loadPairs = (project: string, cursor?: string): Promise<Page<Review>> =>
  api().reviews(project, { limit: 100 }).page(cursor);

export function useQueue(project: string, first: Page<Review>): Queue {
  const [{ items: pairs, next_cursor }, setLoaded] = useState(first);
  const [place, setPlace] = useState(0);
  const [decided, setDecided] = useState(new Map<number, Decided>());
  const { perform, ...action } = useAction();

  async function moveTo(next: number): Promise<void> {
    if (next === pairs.length && next_cursor) {
      const page = await loadPairs(project, next_cursor);
      setLoaded({ ...page, items: [...pairs, ...page.items] });
    }
    if (next >= 0 && next <= pairs.length) setPlace(next);
  }

  async function decide(choice: Choice): Promise<void> {
    const pair = pairs[place];
    if (!pair) return;
    const [keep_id, drop_id] = choice === "older" ? [pair.drop_id, pair.keep_id] : [pair.keep_id, pair.drop_id];
    const verdict = choice === "both" ? "distinct" : "duplicate";
    const { warnings } = await api().decide(project, { keep_id, drop_id, verdict });
    setDecided(new Map(decided).set(place, { choice, warnings }));
    if (warnings.length === 0) await moveTo(place + 1);
  }

  return {
    ...action,
    pairs,
    hasMore: next_cursor !== null,
    place,
    decided,
    move: (step) => void perform(() => moveTo(place + step)),
    decide: (choice) => void perform(() => decide(choice)),
  };
}
