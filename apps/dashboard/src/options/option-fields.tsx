import type { ComponentChildren, JSX } from "preact";
import { CheckField, ChoiceField, SelectField, TextField } from "../ui/fields.tsx";
import { AgreementFields } from "./agreement-fields.tsx";
import { binder, type DraftProps, hint } from "./binding.tsx";
import { ClaudeLimits } from "./claude-limits.tsx";
import { asksClaude, comparesSameNodesOnly } from "./draft.ts";
import { HistoryFields } from "./history-fields.tsx";

interface OptionFieldsProps extends DraftProps {
  /** Whether the further options show from the start. */
  isOpen?: boolean;
  /** Whether nodes can be merged first, as in a schedule. */
  offersNodes?: boolean;
  /** Further limits on Claude, shown beside those of one run. */
  children?: ComponentChildren;
}

const TIERS = [
  { value: 1, label: "Tier 1", hint: "Exact copies." },
  { value: 2, label: "Tier 2", hint: "Also rewordings, each confirmed by Claude." },
  { value: "deep", label: "Deep", hint: "Also other spellings, fuller older facts, and all edges on the same nodes." },
] as const;

export function OptionFields({ isOpen, offersNodes, children, ...props }: OptionFieldsProps): JSX.Element {
  const { draft, onChange } = props;
  const bind = binder(draft, onChange);
  return (
    <>
      <ChoiceField
        label="What to look for"
        options={[...TIERS]}
        value={draft.isDeep ? "deep" : draft.tier}
        onValue={(depth) => onChange({ ...draft, tier: depth === 1 ? 1 : 2, isDeep: depth === "deep" })}
      />
      {draft.tier === 2 && (
        <CheckField
          label="End facts that were replaced"
          hint={hint(
            "end_replaced",
            "“Moved to Lisbon” ends “Lives in Berlin”, if Claude says so twice. Takes more requests.",
          )}
          {...bind("end_replaced")}
        />
      )}
      {offersNodes && (
        <CheckField
          label="Merge nodes first"
          hint="One thing under several names. Names and facts are sent to Claude."
          {...bind("mergesNodes")}
        />
      )}
      {asksClaude(draft) && (
        <>
          <ClaudeLimits {...props} />
          {children}
        </>
      )}
      <div class="field-grid">
        <HistoryFields {...props} />
      </div>
      <details open={isOpen}>
        <summary>More options</summary>
        <div class="field-grid">
          <TextField
            label="Purge merged edges after (days)"
            hint={hint("purge_after_days", "Empty: never.")}
            type="number"
            min={1}
            {...bind("purge_after_days")}
          />
          {!draft.dry_run && (
            <TextField
              label="Most changes"
              hint={hint("max_changes", "A run that plans more changes nothing.")}
              type="number"
              min={0}
              {...bind("max_changes")}
            />
          )}
          {draft.tier === 2 && <Tier2Fields {...props} />}
          {!draft.isDeep && (
            <CheckField
              label="Fold text"
              hint={hint("fold_text", "Copies may differ in case, spacing and a final stop.")}
              {...bind("fold_text")}
            />
          )}
          <CheckField
            label="Keep events apart"
            hint={hint("keep_events", "Without this, “I had a migraine today” on three days becomes one.")}
            {...bind("keep_events")}
          />
        </div>
        <AgreementFields {...props} />
      </details>
    </>
  );
}

function Tier2Fields({ draft, onChange }: DraftProps): JSX.Element {
  const bind = binder(draft, onChange);
  const mayTakeAll = comparesSameNodesOnly(draft);
  return (
    <>
      <SelectField
        label="Compare"
        hint={hint("scope", "")}
        options={[
          ["project", "All edges of the project"],
          ["same_nodes", "Edges between the same nodes"],
          ["both", "Similar, or on the same nodes"],
        ]}
        {...bind("scope")}
        value={draft.isDeep ? "both" : draft.scope}
        disabled={draft.isDeep}
      />
      <TextField
        label="Similarity above"
        hint={hint("similarity_threshold", "From 0.5 to below 1. Empty: 0.9, or 0.6 where spellings are compared.")}
        disabled={mayTakeAll && draft.takesAllPairs}
        type="number"
        min={0.5}
        max={1}
        step="any"
        {...bind("similarity_threshold")}
      />
      {mayTakeAll && <CheckField label="All pairs, however unlike" {...bind("takesAllPairs")} />}
      <CheckField
        label="Compare all vectors anew"
        hint={hint("rescan", "Not only those that changed. Slower; the merges are the same.")}
        {...bind("rescan")}
      />
      {!draft.isDeep && (
        <CheckField
          label="Keep the fullest"
          hint={hint("keep", "An older edge that says more survives.")}
          {...bind("keepsFullest")}
        />
      )}
    </>
  );
}
