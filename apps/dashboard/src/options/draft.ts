import type { CompactionInput } from "@compactor/client";
import { listOf, type NameList, namesIn } from "../ui/name-list.ts";

export type Options = Omit<CompactionInput, "project">;

type NumberName =
  "stale_after_days" | "similarity_threshold" | "max_llm_calls" | "max_cost_usd" | "max_changes" | "purge_after_days";

/** The service's default for `max_llm_calls`. */
export const USUAL_REQUEST_LIMIT = 1000;
/** The service's default for `stale_after_days`, where history is not kept. */
export const USUAL_STALE_DAYS = 30;
/** The service's default for `similarity_threshold`, where edges have vectors. */
const USUAL_THRESHOLD = 0.9;

const DEEP = { tier: 2, fold_text: true, keep: "fullest", scope: "both" } as const;

export const isDeep = (options: Options): boolean =>
  Object.entries(DEEP).every(([name, value]) => options[name as keyof Options] === value);

export const isEstimate = ({ max_llm_calls, max_cost_usd }: Options): boolean =>
  max_llm_calls === 0 || max_cost_usd === 0;

/**
 * A run's options while they are being edited. Numbers are as typed, and an empty one is left to the service. No
 * control writes to another's value: a switch that overrides a field has a flag of its own.
 */
export interface Draft
  extends Required<Pick<Options, "dry_run" | "tier" | "scope">>,
    Record<NumberName, string>,
    Record<"match_also" | "ignore_fields", NameList>,
    Record<"isEstimate" | "isDeep" | "takesAllPairs" | "keepsFullest", boolean>,
    Record<"fold_text" | "keep_events" | "rescan" | "end_replaced", boolean> {
  /** Stands for `keep_history`. Its default depends on the store, so only a choice is sent. */
  history: "default" | "keep" | "merge";
  /** Whether `stale_after_days` is left out, null or a number. */
  endedFacts: "default" | "keep" | "erase";
  /** Whether `match_also` or `ignore_fields` is `"all"`, which both cannot be at once. */
  agreement: "default" | "all" | "none";
  /** Whether a schedule merges nodes too, which asks Claude in any tier. */
  mergesNodes: boolean;
  /** What the draft began as. An option that the form does not show cannot act, and goes back unchanged. */
  given: Options;
}

export function draftOf(given: Options, mergesNodes = false): Draft {
  const {
    dry_run = true,
    tier = 1,
    scope = "project",
    keep_history,
    stale_after_days,
    match_also,
    ignore_fields,
  } = given;
  const deep = isDeep(given);
  // A run shows the default threshold like a chosen one. Sent back as chosen, it would also hold for spellings.
  const hasUsualThreshold = given.similarity_threshold === USUAL_THRESHOLD;
  const wasThresholdChosen = given.spelling_threshold === USUAL_THRESHOLD;
  const typed = (name: NumberName): string => String(given[name] ?? "");
  return {
    given: hasUsualThreshold && wasThresholdChosen ? { ...given, spelling_threshold: undefined } : given,
    dry_run,
    tier,
    mergesNodes,
    history: keep_history === undefined ? "default" : keep_history ? "keep" : "merge",
    endedFacts: stale_after_days === undefined ? "default" : stale_after_days === null ? "keep" : "erase",
    isDeep: deep,
    scope: deep ? "project" : scope,
    fold_text: !deep && given.fold_text === true,
    keepsFullest: !deep && given.keep === "fullest",
    isEstimate: isEstimate(given),
    rescan: given.rescan ?? false,
    end_replaced: given.end_replaced ?? false,
    takesAllPairs: given.similarity_threshold === null,
    keep_events: given.keep_events ?? true,
    agreement: match_also === "all" ? "all" : ignore_fields === "all" ? "none" : "default",
    match_also: listOf(match_also === "all" ? [] : match_also),
    ignore_fields: listOf(ignore_fields === "all" ? [] : ignore_fields),
    stale_after_days: String(stale_after_days ?? USUAL_STALE_DAYS),
    similarity_threshold: hasUsualThreshold && !wasThresholdChosen ? "" : typed("similarity_threshold"),
    max_llm_calls: String(given.max_llm_calls || ""),
    max_cost_usd: String(given.max_cost_usd || ""),
    max_changes: typed("max_changes"),
    purge_after_days: typed("purge_after_days"),
  };
}

export const asksClaude = ({ tier, mergesNodes }: Draft): boolean => tier === 2 || mergesNodes;

export const comparesSameNodesOnly = ({ scope, isDeep }: Draft): boolean => scope === "same_nodes" && !isDeep;

export const numberIn = (typed: string): number | undefined => (typed === "" ? undefined : Number(typed));

/** Holds only what the person chose. The service fills in the rest, since some defaults depend on the store. */
export function optionsOf(draft: Draft): Options {
  const listed = (list: NameList): string[] | undefined => (namesIn(list).length > 0 ? namesIn(list) : undefined);
  const { given, dry_run, tier, scope } = draft;
  const takesAllPairs = draft.takesAllPairs && comparesSameNodesOnly(draft);
  return {
    ...given,
    dry_run,
    tier,
    keep_history: { default: undefined, keep: true, merge: false }[draft.history],
    stale_after_days: { default: undefined, keep: null, erase: numberIn(draft.stale_after_days) }[draft.endedFacts],
    purge_after_days: numberIn(draft.purge_after_days),
    max_changes: dry_run ? undefined : numberIn(draft.max_changes),
    match_also: draft.agreement === "all" ? "all" : listed(draft.match_also),
    ignore_fields: draft.agreement === "none" ? "all" : listed(draft.ignore_fields),
    keep_events: draft.keep_events ? undefined : false,
    fold_text: draft.fold_text || undefined,
    rescan: (tier === 2 && draft.rescan) || undefined,
    end_replaced: (tier === 2 && draft.end_replaced) || undefined,
    ...(tier === 2 && {
      keep: draft.keepsFullest ? "fullest" : undefined,
      scope: scope === "project" ? undefined : scope,
      similarity_threshold: takesAllPairs ? null : numberIn(draft.similarity_threshold),
    }),
    ...(asksClaude(draft) && {
      max_llm_calls: draft.isEstimate ? 0 : numberIn(draft.max_llm_calls),
      max_cost_usd: numberIn(draft.max_cost_usd),
    }),
    ...(draft.isDeep && DEEP),
  };
}
