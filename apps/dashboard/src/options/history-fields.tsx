import type { JSX } from "preact";
import { SelectField, TextField } from "../ui/fields.tsx";
import { binder, type DraftProps, hint } from "./binding.tsx";
import { optionsOf } from "./draft.ts";
import { endedFactsInWords, periodsInWords } from "./wording.ts";

/** The two options decide each other's default, so each hint says what follows from both. */
export function HistoryFields({ draft, onChange }: DraftProps): JSX.Element {
  const bind = binder(draft, onChange);
  const options = optionsOf(draft);
  return (
    <>
      <SelectField
        label="Facts that have ended"
        hint={hint("stale_after_days", endedFactsInWords(options))}
        options={[
          ["default", "The default"],
          ["keep", "Keep them"],
          ["erase", "Erase them after some days"],
        ]}
        {...bind("endedFacts")}
      />
      {draft.endedFacts === "erase" && (
        <TextField label="Days after their end" type="number" min={1} required {...bind("stale_after_days")} />
      )}
      <SelectField
        label="A fact that was true twice"
        hint={hint("keep_history", periodsInWords(options))}
        options={[
          ["default", "The default"],
          ["keep", "Keep both periods"],
          ["merge", "Keep the latest period"],
        ]}
        {...bind("history")}
      />
    </>
  );
}
