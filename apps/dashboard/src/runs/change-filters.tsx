import type { Change, ChangeFilter } from "@compactor/client";
import type { JSX } from "preact";
import { FLAGS, STAGES, STATES } from "../pairs/wording.ts";
import type { Query } from "../routes.ts";
import { chosen, Filter } from "../ui/filter.tsx";
import { Search } from "../ui/search.tsx";

const FATES = { ...STATES, unticked: "Unticked" };
const SIMILARITIES = Object.fromEntries(
  ["0.99", "0.97", "0.95", "0.93", "0.91", "0.85", "0.8", "0.7"].map((cosine) => [cosine, `At most ${cosine}`]),
);

/** The filter that the address holds. */
export function filterIn(query: Query): ChangeFilter & { state?: Change["state"] } {
  const fate = chosen(FATES, query.state);
  const similarity = chosen(SIMILARITIES, query.similarity);
  return {
    q: query.q,
    stage: chosen(STAGES, query.stage),
    flag: chosen(FLAGS, query.flag),
    max_similarity: similarity === undefined ? undefined : Number(similarity),
    ...(fate === "unticked" ? { excluded: true } : { state: fate }),
  };
}

export const orderIn = (query: Query): "plan" | "risk" => (query.order === "plan" ? "plan" : "risk");

export function ChangeFilters({ query, hasSimilarity }: { query: Query; hasSimilarity: boolean }): JSX.Element {
  return (
    <>
      <Search label="Words, or a “phrase”" query={query} />
      <div class="filters">
        <Filter label="Flag" name="flag" labels={FLAGS} query={query} />
        {hasSimilarity && <Filter label="Similarity" name="similarity" labels={SIMILARITIES} query={query} />}
        <Filter label="Stage" name="stage" labels={STAGES} query={query} />
        <Filter label="State" name="state" labels={FATES} query={query} />
        <Filter label="Order" name="order" unset="Riskiest first" labels={{ plan: "As planned" }} query={query} />
      </div>
    </>
  );
}
