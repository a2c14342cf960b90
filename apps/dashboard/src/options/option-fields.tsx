import type { JSX } from "preact";
import { CheckField, ChoiceField, SelectField, TextField } from "../ui/fields.tsx";
import { DEFAULTS, type Draft } from "./draft.ts";

interface OptionFieldsProps {
  draft: Draft;
  onChange(draft: Draft): void;
}

const TIERS = [
  { value: 1, label: "Tier 1", hint: "Exact copies, and facts that ended long ago." },
  { value: 2, label: "Tier 2", hint: "Also rewordings, each confirmed by Claude." },
] as const;

/** Hints give each option's name in the API, since the service's messages use those. */
export function OptionFields({ draft, onChange }: OptionFieldsProps): JSX.Element {
  const bind = <Name extends keyof Draft>(name: Name): { value: Draft[Name]; onValue(value: Draft[Name]): void } => ({
    value: draft[name],
    onValue: (value) => onChange({ ...draft, [name]: value }),
  });
  const hint = (name: keyof Draft, text: string): JSX.Element => (
    <>
      {text} <code>{name}</code>
    </>
  );
  const isEstimate = draft.max_llm_calls === "0";

  return (
    <>
      <ChoiceField label="What to look for" options={[...TIERS]} {...bind("tier")} />
      {draft.tier === 2 && (
        <CheckField
          label="Estimate only"
          hint={
            isEstimate
              ? "Claude is asked nothing. You see what a full run would need."
              : "Without this, facts are sent to Claude and billed, even in a dry run."
          }
          value={isEstimate}
          onValue={(isOn) => onChange({ ...draft, max_llm_calls: String(isOn ? 0 : DEFAULTS.max_llm_calls) })}
        />
      )}
      <details>
        <summary>More options</summary>
        <div class="field-grid">
          <TextField
            label="Erase facts that ended (days ago)"
            hint={hint("stale_after_days", "Empty: erase none.")}
            type="number"
            min={1}
            {...bind("stale_after_days")}
          />
          <TextField
            label="Purge merged edges after (days)"
            hint={hint("purge_after_days", "Empty: never.")}
            type="number"
            min={1}
            {...bind("purge_after_days")}
          />
          {draft.tier === 2 && (
            <>
              <SelectField
                label="Compare"
                hint={hint("scope", "")}
                options={[
                  ["project", "All edges of the project"],
                  ["same_nodes", "Edges between the same nodes"],
                ]}
                {...bind("scope")}
              />
              <TextField
                label="Similarity above"
                hint={hint("similarity_threshold", draft.scope === "project" ? "0.5 to below 1." : "Empty: all pairs.")}
                type="number"
                min={0.5}
                max={1}
                step="any"
                required={draft.scope === "project"}
                {...bind("similarity_threshold")}
              />
              <TextField
                label="Most requests to Claude"
                hint={hint("max_llm_calls", "In one run.")}
                type="number"
                min={0}
                required
                {...bind("max_llm_calls")}
              />
            </>
          )}
          {!draft.dry_run && (
            <TextField
              label="Most changes"
              hint={hint("max_changes", "A run that plans more changes nothing.")}
              type="number"
              min={0}
              {...bind("max_changes")}
            />
          )}
          <CheckField
            label="Keep history"
            hint={hint("keep_history", "A fact that was true twice stays two edges.")}
            value={draft.keep_history}
            // Erasing ended facts would undo the point of it.
            onValue={(isOn) => onChange({ ...draft, keep_history: isOn, ...(isOn && { stale_after_days: "" }) })}
          />
        </div>
      </details>
    </>
  );
}
