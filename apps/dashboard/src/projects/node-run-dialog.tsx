import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { PriceNotice, rememberLimit } from "../options/after-estimate.tsx";
import { ClaudeLimits } from "../options/claude-limits.tsx";
import { draftOf, type Options, optionsOf } from "../options/draft.ts";
import { go, linkTo } from "../routes.ts";
import { Dialog } from "../ui/dialog.tsx";
import { NameListField } from "../ui/name-list-field.tsx";

interface NodeRunProps {
  project: string;
  /** What the form starts from. */
  options?: Options;
  estimated?: Run;
  onClose(): void;
}

export function NodeRunDialog({ project, options, estimated, onClose }: NodeRunProps): JSX.Element {
  const [draft, setDraft] = useState(draftOf({ ...options, tier: 2 }));

  async function start(): Promise<void> {
    const { max_llm_calls, max_cost_usd, match_also, ignore_fields } = optionsOf(draft);
    const input = { project, dry_run: true, max_llm_calls, max_cost_usd, match_also, ignore_fields };
    const { id } = await api().startNodes(input);
    rememberLimit(id, draft);
    go(linkTo.run(id));
  }

  return (
    <Dialog title="Find nodes to merge" confirm="Start" onConfirm={start} onClose={onClose}>
      <p class="muted">
        A dry run that looks for one thing under several names, such as IBM and I.B.M. You read its plan, and choose
        what to apply.
      </p>
      <PriceNotice estimated={estimated} draft={draft} />
      <ClaudeLimits draft={draft} onChange={setDraft} />
      <NameListField
        label="Fields that name no owner"
        name="ignore_fields"
        hint="With user_id here, one user's node can merge into another's."
        value={draft.ignore_fields}
        onValue={(ignore_fields) => setDraft({ ...draft, ignore_fields })}
      />
    </Dialog>
  );
}
