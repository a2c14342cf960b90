import type { JSX } from "preact";
import { CheckField, TextField } from "../ui/fields.tsx";
import { number } from "../ui/format.ts";
import { binder, type DraftProps, hint } from "./binding.tsx";
import { USUAL_REQUEST_LIMIT } from "./draft.ts";

/** Shown wherever a form can spend money. */
export function ClaudeLimits({ draft, onChange }: DraftProps): JSX.Element {
  const bind = binder(draft, onChange);
  const { isEstimate } = draft;
  const inOneRun = (whenEmpty: string): string =>
    isEstimate ? "The estimate does not use it." : `In one run. Empty: ${whenEmpty}.`;
  return (
    <>
      <CheckField
        label="Estimate only"
        hint={
          isEstimate
            ? "Claude is asked nothing. You see what a full run would need."
            : "Without this, facts are sent to Claude and billed, even in a dry run."
        }
        {...bind("isEstimate")}
      />
      <div class="field-grid">
        <TextField
          label="Most requests to Claude"
          hint={hint("max_llm_calls", inOneRun(number(USUAL_REQUEST_LIMIT)))}
          type="number"
          min={0}
          {...bind("max_llm_calls")}
        />
        <TextField
          label="Most dollars for Claude"
          hint={hint("max_cost_usd", inOneRun("no limit"))}
          type="number"
          min={0}
          step="any"
          {...bind("max_cost_usd")}
        />
      </div>
    </>
  );
}
