import type { Run } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api, useMayWrite } from "../api/session.ts";
import { PriceNotice, rememberLimit } from "../options/after-estimate.tsx";
import { binder } from "../options/binding.tsx";
import { ClaudeLimits } from "../options/claude-limits.tsx";
import { draftOf, type Options, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { go, linkTo } from "../routes.ts";
import { type ButtonProps, Dialog, DialogButton } from "../ui/dialog.tsx";
import { NameListField } from "../ui/name-list-field.tsx";

interface DryRunProps {
  project: string;
  /** What the form starts from. */
  options?: Options & Pick<Run["input"], "subject">;
  /** A run whose estimate, if it has one, the form repeats. */
  estimated?: Run;
}

export function DryRunButton({
  project,
  options,
  estimated,
  ...button
}: DryRunProps & ButtonProps): JSX.Element | null {
  if (!useMayWrite()) return null;
  const Form = options?.subject === "nodes" ? NodeRunDialog : DryRunDialog;
  return (
    <DialogButton {...button}>
      <Form project={project} options={options} estimated={estimated} />
    </DialogButton>
  );
}

function DryRunDialog({ project, options, estimated }: DryRunProps): JSX.Element {
  const [draft, setDraft] = useState(draftOf({ ...options, dry_run: true }));

  async function start(): Promise<void> {
    const { id } = await api().start({ ...optionsOf(draft), project });
    rememberLimit(id, draft);
    go(linkTo.run(id));
  }

  return (
    <Dialog title="Start a dry run" confirm="Start" onConfirm={start}>
      <p class="muted">It changes no edge. You read its plan, and choose what to apply.</p>
      <PriceNotice estimated={estimated} draft={draft} />
      <OptionFields draft={draft} isOpen={options !== undefined} onChange={setDraft} />
    </Dialog>
  );
}

function NodeRunDialog({ project, options, estimated }: DryRunProps): JSX.Element {
  const [draft, setDraft] = useState(draftOf({ ...options, tier: 2 }));
  const bind = binder(draft, setDraft);

  async function start(): Promise<void> {
    const { max_llm_calls, max_cost_usd, match_also, ignore_fields } = optionsOf(draft);
    const input = { project, dry_run: true, max_llm_calls, max_cost_usd, match_also, ignore_fields };
    const { id } = await api().startNodes(input);
    rememberLimit(id, draft);
    go(linkTo.run(id));
  }

  return (
    <Dialog title="Find nodes to merge" confirm="Start" onConfirm={start}>
      <p class="muted">
        A dry run that looks for one thing under several names, such as IBM and I.B.M. You read its plan, and choose
        what to apply.
      </p>
      <PriceNotice estimated={estimated} draft={draft} />
      <ClaudeLimits draft={draft} onChange={setDraft} />
      <NameListField
        label="Fields that name no owner"
        hint="With user_id here, one user's node can merge into another's."
        {...bind("ignore_fields")}
      />
    </Dialog>
  );
}
