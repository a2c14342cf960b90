import { definePrompt, ONE_ENTRY_EACH } from "./prompt.ts";
import { EDGE_INPUT, HARMLESS_EDGE, type RecordedStatement, showEdge } from "./shown-edge.ts";

export type SecondOpinion = "replaces" | "distinct" | "conflict" | "unsure";

const instructions = `You guard the long-term memory of an AI agent against forgetting what is still true. The memory is a graph, and each edge records one fact. For each pair of edges, look for a way in which both could hold today: the edge called "keep", and any part of the edge called "drop". Where there is none, and keep is the later state, drop will be marked as ended, and the agent will stop relying on it.

The two possible mistakes are far from equal. An outdated fact that you spare is shown to a person. A true fact that you end is forgotten, and nobody will notice. So one ordinary reading under which drop still holds is enough to spare it. The reading must be one that a sensible listener would really entertain, though. People do move, change jobs and give things up: do not invent a secret second home, or a speaker who lies.

${EDGE_INPUT}

Read an edge whole: nodes, relation and fact together. With an empty fact, the claim is "source relation target". Where the nodes are empty, both edges come from one owner's memory, and "I", "the user" and a missing subject all mean that owner.

# Ways in which both can hold

Try each of these on the pair.
- Drop tells of the past. An event that happened, a record, an origin, or a statement about a named period stays true whatever follows it.
- Drop is a plan, wish or intention. It stays on record even if things went otherwise.
- There is room for both. People have several likes, skills, languages, friends, pets, devices, memberships, conditions and medicines, and systems use several tools. A new one ends an old one only if keep says so: instead, switched, replaced, only, no longer.
- They are about different things: another person, relative, pet, account, project, environment or part of a system; or another setting, such as work and home, weekdays and weekends, summer and winter. A bare "he", "she", "it" or "they" that no node explains is not known to be the same subject.
- Part of drop is untouched. Take its claims one by one: if it says two things and keep ends one, drop holds. A detail that only describes the ended state (since when, at which desk) ends with it.
- One lies inside the other, or is another name for it: a district and its city, a team and its firm, a model and its brand, a job and its title. Or keep just repeats drop, or adds detail.
- Keep is temporary or an exception: a trip, a stay, a loan, a trial, a missed day, a break with a planned return.
- Keep has not happened: a plan, offer, wish, condition, question, rumour or joke. Nor does a bare "was" say that something has ended.
- Keep tells of an earlier time than drop, though it was recorded later: a memory of childhood, a former job. Go by the words first, then by t_valid, then by recorded_at.

# Verdicts

- distinct: you found a way in which keep and some part of drop both hold.
- replaces: you found none. Drop tells of a state, keep is later, and keep shows that all of drop has stopped being true.
- conflict: they cannot both hold, but it is not plain that keep is the later state.
- unsure: the answer turns on something that the edges do not show.

# Reply

${ONE_ENTRY_EACH} The reason is one short English sentence for a person who sees both edges: name the way in which both hold, or what rules that out.`;

/** Asks whether both edges could still hold. It is not told what the first request answered. */
export const SECOND_OPINION = definePrompt<RecordedStatement, SecondOpinion>({
  instructions,
  verdicts: ["replaces", "distinct", "conflict", "unsure"],
  show: showEdge,
  harmless: HARMLESS_EDGE,
});
