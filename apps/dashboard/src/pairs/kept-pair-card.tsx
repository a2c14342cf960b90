import type { KeptPair } from "@compactor/client";
import type { JSX } from "preact";
import { EdgeSide } from "./edge-side.tsx";
import { KEPT_REASONS, similarityOf } from "./wording.ts";

export function KeptPairCard({ pair }: { pair: KeptPair }): JSX.Element {
  const { reason, similarity, explanation, drop_id, drop, keep_id, keep } = pair;
  return (
    <article class="pair">
      <header>
        <h3>{KEPT_REASONS[reason]}</h3>
        {similarity !== null && <span class="muted">{similarityOf(similarity)}</span>}
      </header>
      <div class="sides">
        <EdgeSide label="Older" fate="open" id={drop_id} edge={drop} other={keep} />
        <EdgeSide label="Newer" fate="open" id={keep_id} edge={keep} other={drop} />
      </div>
      {explanation && (
        <footer>
          <strong>Claude:</strong> <bdi>{explanation}</bdi>
        </footer>
      )}
    </article>
  );
}
