import type { JSX } from "preact";
import { SelectField } from "../ui/fields.tsx";
import { NameListField } from "../ui/name-list-field.tsx";
import { binder, type DraftProps, hint } from "./binding.tsx";

const CONSEQUENCES = {
  default: "Bookkeeping, such as updated_at or hash, may differ.",
  all: "Even bookkeeping, such as updated_at or hash, keeps two edges apart.",
  none: "Two payments that differ in amount, or two patients' allergies, can become one.",
};

/** Which of the edges' other fields must agree for a merge. */
export function AgreementFields({ draft, onChange }: DraftProps): JSX.Element {
  const bind = binder(draft, onChange);
  const { agreement } = draft;
  return (
    <div class="stack">
      <SelectField
        label="Fields that must agree"
        hint={CONSEQUENCES[agreement]}
        options={[
          ["default", "All but bookkeeping"],
          ["all", "All"],
          ["none", "None"],
        ]}
        {...bind("agreement")}
      />
      {agreement !== "all" && (
        <NameListField
          label="Further fields that must agree"
          hint={hint("match_also", "A nested one is written metadata.hash.")}
          {...bind("match_also")}
        />
      )}
      {agreement !== "none" && (
        <NameListField
          label="Fields that need not agree"
          hint={hint(
            "ignore_fields",
            "The dropped edge's value goes with it. With user_id here, one user's fact can merge into another's.",
          )}
          {...bind("ignore_fields")}
        />
      )}
    </div>
  );
}
