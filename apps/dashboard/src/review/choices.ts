import type { Decision, DecisionInput, Notice, Review } from "@compactor/client";
import { day } from "../ui/format.ts";

export type Choice = "both" | "replace" | "replaceNewer" | "newer" | "older" | "two" | "second" | "first";

interface Meaning {
  shortcut: string;
  label: string;
  effect: string;
  verdict: DecisionInput["verdict"];
}

export const CHOICES: Record<Choice, Meaning> = {
  both: { shortcut: "B", label: "Keep both", effect: "They stay apart until one of them changes", verdict: "distinct" },
  replace: {
    shortcut: "R",
    label: "The newer replaces the older",
    effect: "The older ends where the newer begins",
    verdict: "supersedes",
  },
  replaceNewer: {
    shortcut: "E",
    label: "The older replaces the newer",
    effect: "The newer was recorded late, and ends where the older begins",
    verdict: "supersedes",
  },
  newer: {
    shortcut: "N",
    label: "Same fact: keep the newer",
    effect: "The older merges into it",
    verdict: "duplicate",
  },
  older: {
    shortcut: "O",
    label: "Same fact: keep the older",
    effect: "The newer merges into it",
    verdict: "duplicate",
  },
  two: { shortcut: "B", label: "Two things: keep both", effect: "They stay apart", verdict: "different" },
  first: {
    shortcut: "F",
    label: "One thing: keep the first name",
    effect: "It takes the other's edges",
    verdict: "same",
  },
  second: {
    shortcut: "S",
    label: "One thing: keep the second name",
    effect: "It takes the other's edges",
    verdict: "same",
  },
};

export const choicesFor = ({ subject }: Review): Choice[] =>
  subject === "nodes" ? ["first", "second", "two"] : ["both", "replace", "replaceNewer", "newer", "older"];

export function inputOf({ keep_id, drop_id, subject }: Review, choice: Choice): DecisionInput {
  const { verdict } = CHOICES[choice];
  const keepsOlder = choice === "older" || choice === "replaceNewer" || choice === "first";
  const ids = keepsOlder ? { keep_id: drop_id, drop_id: keep_id } : { keep_id, drop_id };
  return { ...ids, verdict, subject };
}

export function whyBarred({ reason, stage, keep, drop }: Review, choice: Choice): string | undefined {
  if (choice === "newer" && reason === "would_shorten") return "Not possible: the older is true when the newer is not.";
  if (CHOICES[choice].verdict !== "supersedes") return undefined;
  if (stage === "exact") return "Not possible: both say the same.";
  if (choice === "replace") return canEnd(drop, keep) ? undefined : "Not possible: the older did not begin first.";
  return canEnd(keep, drop) ? undefined : "Not possible: the newer did not begin first.";
}

/** A fact cannot end before its own start. The API compares to the microsecond, and has the last word. */
function canEnd(ending: Review["keep"], replacing: Review["keep"]): boolean {
  const end = replacing.t_valid ?? replacing.created_at;
  return !(Date.parse(ending.t_valid ?? "") > Date.parse(end ?? ""));
}

const CONTRADICTION =
  "Claude found that these contradict each other. A merge says that they are one fact, and the edge that stays " +
  "takes the earlier start of the two. If the fact has changed, choose which one replaces the other.";

/** What a person should read before the decision is stored. */
export function warningsOf(pair: Review, { verdict, ends_at, warnings }: Decision): string[] {
  const reworded: Record<string, string> = {
    would_shorten: "No run will merge them this way: the edge that would go is true at a time when the other is not.",
    edge_deleted: "No run will carry this out while one of the two is deleted.",
    end_long_past: `The replaced fact ends on ${day(ends_at ?? "")}, which is long past. So 30 days after the run that ends it, a later run erases it, unless that run keeps history.`,
  };
  const worded = warnings.map(({ code, message }: Notice) => reworded[code] ?? message);
  return verdict === "duplicate" && pair.reason === "conflict" ? [CONTRADICTION, ...worded] : worded;
}
