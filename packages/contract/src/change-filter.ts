import Type, { type Static } from "typebox";
import { OneOf, Text } from "./primitives.ts";

export const ChangeStage = OneOf(["exact", "stale", "semantic", "purge", "end", "node"], { title: "ChangeStage" });
export type ChangeStage = Static<typeof ChangeStage>;

export const ChangeFlag = OneOf(["nodes_differ", "loses_words", "fields_differ", "chain"], {
  title: "ChangeFlag",
  description:
    "`nodes_differ`: the two edges join other nodes. `loses_words`: the dropped fact has a name, number or negation " +
    "that the survivor lacks. `fields_differ`: a field that the run ignores differs. `chain`: the survivor is dropped too.",
});
export type ChangeFlag = Static<typeof ChangeFlag>;

export const FieldDifference = Type.Object(
  {
    name: Type.String(),
    edge: Type.Optional(Type.String({ description: "The dropped edge's value as JSON, cut at 200 characters." })),
    survivor: Type.Optional(Type.String({ description: "The survivor's value, likewise." })),
  },
  { title: "FieldDifference", description: "A side that lacks the field is left out." },
);
export type FieldDifference = Static<typeof FieldDifference>;

export const ChangeFilter = Type.Object(
  {
    stage: Type.Optional(ChangeStage),
    flag: Type.Optional(ChangeFlag),
    q: Type.Optional(
      Text({ maxLength: 1000, description: "Words, or phrases in quotes, that the edge or its survivor must hold." }),
    ),
    max_similarity: Type.Optional(
      Type.Number({ minimum: -1, maximum: 1, description: "Only pairs whose cosine is known, and at most this." }),
    ),
    excluded: Type.Optional(Type.Boolean()),
  },
  { title: "ChangeFilter", additionalProperties: false, description: "A change must match all that is given." },
);
export type ChangeFilter = Static<typeof ChangeFilter>;

/** The words of a search. A phrase in quotes counts as one, and a quote without a partner is an ordinary character. */
export function wordsOf(text = ""): string[] {
  const found = [...text.matchAll(/["“„]([^"“”„]*)["”“](?!\S)|\S+/g)];
  return [...new Set(found.map(([word, phrase = word]) => phrase.trim().replace(/\s+/g, " ")).filter(Boolean))];
}
