// A card tells what its own run did. What later runs made of the change is said apart from that.
import type { Change, Run } from "@compactor/client";
import { day } from "../ui/format.ts";
import type { Tone } from "../ui/notice.tsx";

/** `unreached` is a change that an apply or undo stopped short of. */
export type Deed = Change["state"] | "unticked" | "unreached";

export const DEEDS: Record<Deed, [label: string, Tone]> = {
  planned: ["Planned", "neutral"],
  unticked: ["Unticked", "warning"],
  unreached: ["Not reached", "warning"],
  skipped: ["Skipped", "warning"],
  applied: ["Applied", "good"],
  undone: ["Undone", "info"],
};

export function deedOf({ state, state_then, reason }: Change, kind: Run["kind"], isTicked: boolean): Deed {
  if (state_then !== "planned") return state_then;
  if (kind === "apply" || kind === "undo") return "unreached";
  const isLeftOut = state === "planned" ? !isTicked : state === "skipped" && reason === "excluded";
  return isLeftOut ? "unticked" : "planned";
}

/** What later runs have made of the change, if anything. */
export function sequelOf({ state }: Change, deed: Deed): string | undefined {
  if (deed === "applied") return state === "undone" ? "Since undone" : undefined;
  if (deed !== "planned") return undefined;
  return { planned: undefined, applied: "Since applied", skipped: "Since skipped", undone: "Since applied and undone" }[
    state
  ];
}

function participleOf({ stage, node, survivor_id }: Change): string {
  if (stage === "end") return "ended";
  if (node !== undefined) return stage === "node" ? "merged" : "removed";
  return survivor_id === null ? "erased" : "dropped";
}

/** The label of the edge or node that the change is about. */
export function fateOfSubject(change: Change, deed: Deed, kind: Run["kind"]): string {
  const { stage, state, ends_at } = change;
  const participle = participleOf(change);
  if (deed === "undone") return stage === "end" ? "No longer ended" : "Restored";
  if (deed === "unticked") return `Not to be ${participle}`;
  if (deed === "skipped" || deed === "unreached") return `${kind === "undo" ? "Stayed" : "Not"} ${participle}`;
  const done = `${participle}${ends_at ? ` on ${day(ends_at)}` : ""}`;
  if (deed === "applied") return done.replace(/^./, (letter) => letter.toUpperCase());
  return `${state === "planned" ? "To be" : "Was to be"} ${done}`;
}

/** The label of the other side. It names a role in this change, and so stays true whatever happens to that edge later. */
export function roleOfSurvivor({ stage, state, node }: Change, deed: Deed): string {
  if (stage === "end") return "Its successor";
  if (node !== undefined) {
    if (stage === "purge" || (deed !== "planned" && deed !== "applied")) return "The other node";
    return deed === "applied" ? "Took its edges" : state === "planned" ? "Takes its edges" : "Was to take its edges";
  }
  if (deed === "applied") return "Merged into";
  if (deed === "planned") return state === "planned" ? "To be kept" : "Was to be kept";
  return stage === "exact" ? "Its copy" : "Its rewording";
}

export function whyErased({ stage, edge }: Change): string {
  if (stage === "purge") return "It had merged into another edge long before. A purge erases only the stored copy.";
  return `It stopped being true ${edge?.t_invalid ? `on ${day(edge.t_invalid)}` : "long before"}.`;
}
