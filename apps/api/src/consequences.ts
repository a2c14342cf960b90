import type { Decision, Notice } from "@compactor/contract";
import {
  barred,
  barredByDates,
  beginningOf,
  endsBefore,
  isStale,
  type Pair,
  type Policy,
  startsBefore,
  timingOf,
} from "@compactor/rules";
import type { EdgeStore } from "@compactor/store";
import { defaultPolicy } from "./default-policy.ts";
import { Refusal } from "./http/problems.ts";

type Consequences = Pick<Decision, "ends_at" | "warnings">;

/** What a run with no options will make of a decision. Throws a `Refusal` if none could carry it out. */
export function consequencesOf(verdict: Decision["verdict"], pair: Pair, store: EdgeStore): Consequences {
  const policy = defaultPolicy(store);
  if (verdict === "distinct") return { ends_at: null, warnings: [] };
  if (verdict === "duplicate") return { ends_at: null, warnings: [...obstaclesToMerge(pair, policy)] };
  if (store.cannotEnd) throw new Refusal("cannot_end", store.cannotEnd);
  return endOf(pair, policy);
}

/** The reasons for which no run will merge a pair, even though a person has called it a duplicate. */
function* obstaclesToMerge({ keep, drop }: Pair, policy: Policy): Generator<Notice> {
  const around = { timing: timingOf(drop), isInterrupted: false, isJudged: true };
  if (barredByDates(keep, drop, around, policy)) {
    const hint = barredByDates(drop, keep, around, policy)
      ? ""
      : " Swap keep_id and drop_id to merge them the other way.";
    const message = `No run will merge these: drop_id is true at a time when keep_id is not.${hint}`;
    yield { code: "would_shorten", message };
  }
  const bar = barred(keep, drop, around, policy);
  if (bar === "would_lose_vector")
    yield { code: bar, message: "No run will merge these: keep_id lacks a vector of drop_id." };
  if (bar === "different_owners") yield { code: bar, message: "No run will merge these: their owners differ." };
  if (!policy.fields.agree(keep.traits, drop.traits)) {
    const names = policy.fields.keepingApart(keep.traits, drop.traits).join(", ");
    const message = names
      ? `These differ in ${names}, so only a run that names that in ignore_fields will merge them.`
      : "No run will merge these: they differ in match_also, or join other entities of a graph.";
    yield { code: "match_also_differs", message };
  }
  if (!keep.live || !drop.live) {
    yield { code: "edge_deleted", message: "No run will merge these while one of them is deleted." };
  }
}

function endOf({ keep, drop }: Pair, policy: Policy): Consequences {
  const end = beginningOf(keep);
  if (end === null) throw new Refusal("end_before_start", "keep_id has no t_valid or created_at to end drop_id at.");
  if (!startsBefore(drop, end)) {
    const message = `keep_id began at ${end}, and drop_id not before that, at ${drop.t_valid}. Swap them, or correct a t_valid.`;
    throw new Refusal("end_before_start", message);
  }
  const ends_at = endsBefore(end, drop.t_invalid) ? end : drop.t_invalid;
  const warnings: Notice[] = [];
  if (isStale({ ...drop, t_invalid: ends_at }, policy)) {
    const message = `drop_id ends at ${ends_at}, which is long past. So 30 days after the run that ends it, a later one will erase it, unless that has keep_history.`;
    warnings.push({ code: "end_long_past", message });
  }
  if (!keep.live || policy.fields.isRetired(keep.traits)) {
    const message = "No run will end drop_id while keep_id is deleted, or marked as no longer true.";
    warnings.push({ code: "edge_deleted", message });
  }
  return { ends_at, warnings };
}
