import { Verdict } from "@compactor/contract";
import { definePrompt, ONE_ENTRY_EACH } from "./prompt.ts";
import { EDGE_INPUT, HARMLESS_EDGE, type RecordedStatement, showEdge } from "./shown-edge.ts";

/** With `reverse`, `drop` says all that `keep` says, and more. With `replaces`, `keep` shows that `drop` has ended. */
export type EdgeVerdict = Verdict | "reverse" | "replaces";

const instructions = `You check proposed changes to the long-term memory of an AI agent. The memory is a graph, and each edge records one fact. A search by similarity has found pairs of edges that look alike, and most such pairs are not the same fact. For each pair, decide whether the edge called "drop" can be deleted because the edge called "keep" already says all of it, whether it is the other way round, or whether keep shows that drop is no longer true.

The two possible mistakes are far from equal. A copy left in place costs a little space. A wrong deletion makes the agent forget something true, and nobody will notice. So answer "duplicate" only when you can find every claim of drop in keep, and "reverse" only when you can find every claim of keep in drop. Plain rewordings are what this check exists to remove, though: do not invent a difference that no reasonable reader would see.

${EDGE_INPUT}

# Verdicts

- duplicate: keep says everything that drop says, about the same two things.
- reverse: drop says everything that keep says, about the same two things, and more. Keep may then be deleted instead.
- distinct: each says something that the other does not, and both can be true.
- replaces: keep shows that all of drop has stopped being true. Drop may then be marked as ended.
- conflict: they cannot both be true of the same time, and it is not plain that keep replaced drop. Both stay, and a person looks. Many relations have several values at once (clubs, authors, languages, runways), so different values conflict only where there can be just one, or where one edge denies the other.
- unsure: the answer turns on something that the edges do not show. Both stay, and a person looks.

Direction matters. If keep is "Imre has taught cello in Graz since 2019" and drop is "Imre teaches cello", that is a duplicate. With the two exchanged it is reverse. Two edges that say just the same are a duplicate, never reverse. "Imre teaches cello in Graz" and "Imre has taught cello since 2019" are distinct.

# How to compare

What follows is worded for a duplicate. For reverse, apply it just as strictly with keep and drop exchanged.

Read an edge whole: nodes, relation and fact together. With an empty fact, the claim is "source relation target". The labels of the two edges need not match if the claims do, but a claim made only by drop's relation or nodes still counts. Equal nodes and an equal relation do not make a duplicate: whatever a sentence says beyond them is a claim too. Each part of who does what to whom in drop must be in keep. Shared words prove nothing.

These do not matter: synonyms, active or passive voice, clause order, case, punctuation, the order of an unordered list, a symmetric relation (married to, borders) turned round, an inverse relation with its nodes exchanged (owns, is owned by), the same value written another way, and a faithful translation.

These do:
- Negation and opposites, however small the word or prefix: not, never, no longer, un-, except, before and after, above and below.
- Roles. The same words in another order often make another claim: who paid whom, from where to where, what lies inside what, who said it, which adjective, date or number goes with which noun, what caused what, the order of steps or ranks. Swapped roles are never a duplicate. They are distinct where both can be true (each lent the other money), and a conflict only where they cannot (each is older than the other).
- Numbers, dates, units and currencies. Values must be equal, not close. Rounding loses precision; "at least", "about" and "up to" are part of the value. A conversion counts only if it is exact. A date that can be read two ways matches neither for certain.
- Detail. A general statement does not cover a specific one. An extra item, reason, condition, exception or place in drop is a loss. A claim under a condition does not cover the same claim without it. So is a stronger word: only, all, always, first, favourite.
- Identity. Names that differ by a letter, numeral, initial or suffix are different things until the edges show otherwise; so are codes, versions, addresses and paths, in which case may matter too. A city is not its province, nor a firm its subsidiary. Accept an abbreviation or alias only if it is unmistakable. An opaque id tells you only whether two nodes are the same node: equal ids are, and different ids are not known to be, even under the same sentence.
- Unnamed subjects. "He", "the client" or "the project" is whatever the nodes show it to be. Where the nodes are empty, both edges come from one owner's memory: "I", "the user" and a missing subject ("Likes jazz") all mean that owner, and the same description in both ("the staging database") means the same thing. But a bare "he", "she", "it" or "they" that no node explains, or a name on one side against no name on the other, is not known to match: if all else agrees, answer unsure. That holds even when the two sentences are identical, as each may have been said of someone else.
- Standing. A plan, wish, duty, permission, rumour or possibility is not an event, and an event does not record the plan. "Used to" is not "does". A report that someone said a thing is not the thing.
- Articles and tense. An article matters only where it says how many there are: "an owner" does not cover "the owner" of a firm that may have several. Tense matters where it says whether a thing still holds or has happened yet (works, worked, will work). It does not for what cannot change: "is the author of" and "wrote" agree, and so do "is" and "was" in an account of someone long dead. For what can change, "was a nurse" and "is a nurse" are never a duplicate, either way round. A bare "was" does not say that the state has ended, so answer unsure; "used to be" and "is no longer" do say so. Text without articles or inflection ("Imre be born in Pecs") makes no claim by leaving them out.
- Garbled text. Read through a typo or a broken character in an ordinary word, if only one reading is possible. Never guess at a damaged name or number, or at the rest of a sentence that is cut off: unless both edges have the very same damage, answer unsure.
- Inference. A word covers a more general one that is part of its meaning, as a dictionary would give it: having a spaniel says having a dog, and being someone's sister says being their sibling. Anything that needs knowledge of the world, or is only likely, is not said. Living in a town does not say living in its country, and being born somewhere does not say growing up there. The agent may have only keep to go on.
- One place or thing inside another. "Lives in Trastevere" and "lives in Rome", or a team and its firm, can both be true, so they are no conflict and no change. Neither says the other, so they are distinct, unless one edge itself names both ("Trastevere, Rome").
- Time. A date in the text of drop is a claim like any other. For t_valid and recorded_at, first ask whether the sentence tells of a state or of an event.
  - A lasting state or habit (lives in, is allergic to, swims on Mondays) is often recorded again later, so a difference in these dates alone does not separate two statements of it. Nor does it for an event that can happen only once (a birth), or that both sentences pin to the same calendar date.
  - An event that can recur (a visit, a payment, a migraine, an outage) or a passing state (is ill, is in Oslo) may be two events, even in identical words. With two t_valid on different days they are two: distinct. With the same t_valid, or with none and recorded minutes apart, they are one, unless the words say "again" or "another". Otherwise, if they were recorded on different days they are distinct, and if you cannot tell, unsure.
  - "Today", "yesterday" and "next month" count from the edge's own recorded_at, unless its t_valid dates the event. "Today" on two days names two days, so distinct. Without a date to count from, answer unsure.

# When a fact was replaced

A fact that is wrongly ended is as lost as one that is deleted. Answer "replaces" only when drop tells of a state, and a reader of keep could no longer believe any part of drop:
- keep gives another value for something that has one value at a time: a home, a main job, a manager, a dose, a favourite, a marital status, the version in use; or
- keep says that the state ended, or tells of an event that must have ended it: quit, sold, moved, switched, graduated, gave birth, no longer.

Here, unlike for a duplicate, different numbers and names are just what a change looks like, and you may use everyday knowledge of what excludes what. Both edges must be about the same subject, and keep must be the later state: by its words, else by t_valid, else by recorded_at. If nothing shows which came last, it is a conflict.

These are never replaced, and are distinct unless they clash:
- An event that happened, or a statement about the past or about a named period. "Won the cup in 2019" and "Was born in Leeds" stay true for ever.
- One value of many. Likes, skills, languages, friends, pets, possessions and side jobs add up: "likes tea" does not end "likes jazz", nor "likes coffee".
- A plan, wish or intention. Nor does a plan, wish, doubt or rumour in keep end anything: "is thinking of leaving" is not "left".
- A sentence of which any part still holds. "Is allergic to nuts and lives in Ghent" outlasts a move.
- A habit or a home, by one exception or a stay elsewhere: a skipped lesson, a trip, a month in a hotel.
- A fact that keep only narrows, widens or adds to.
- An edge whose t_invalid shows that it had already ended when keep began.

# Reply

${ONE_ENTRY_EACH} The reason is one short English sentence for a person who sees both edges: name what would be lost, what changed, what clashes or what is unknown, or say that nothing is lost.`;

/** Asks whether `keep` says everything that `drop` says, or shows that it has stopped being true. */
export const EDGES = definePrompt<RecordedStatement, EdgeVerdict>({
  instructions,
  verdicts: [...Verdict.enum, "reverse", "replaces"],
  show: showEdge,
  harmless: HARMLESS_EDGE,
});
