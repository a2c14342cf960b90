import type { Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { api, useMayWrite } from "../api/session.ts";
import { PriceNotice, rememberLimit } from "../options/after-estimate.tsx";
import { draftOf, type Options, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { go, linkTo } from "../routes.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { NodeRunDialog } from "./node-run-dialog.tsx";

interface DryRunProps {
  project: string;
  /** What the form starts from. */
  options?: Options & Pick<Run["input"], "subject">;
  /** A run whose estimate, if it has one, the form repeats. */
  estimated?: Run;
}

export function DryRunButton(props: DryRunProps & { class?: string; children: ComponentChildren }): JSX.Element | null {
  const { project, options, estimated, ...button } = props;
  if (!useMayWrite()) return null;
  const Form = options?.subject === "nodes" ? NodeRunDialog : DryRunDialog;
  return (
    <DialogButton
      {...button}
      dialog={(close) => <Form project={project} options={options} estimated={estimated} onClose={close} />}
    />
  );
}

function DryRunDialog({ project, options, estimated, onClose }: DryRunProps & { onClose(): void }): JSX.Element {
  const [draft, setDraft] = useState(draftOf({ ...options, dry_run: true }));

  async function start(): Promise<void> {
    const { id } = await api().start({ ...optionsOf(draft), project });
    rememberLimit(id, draft);
    go(linkTo.run(id));
  }

  return (
    <Dialog title="Start a dry run" confirm="Start" onConfirm={start} onClose={onClose}>
      <p class="muted">It changes no edge. You read its plan, and choose what to apply.</p>
      <PriceNotice estimated={estimated} draft={draft} />
      <OptionFields draft={draft} isOpen={options !== undefined} onChange={setDraft} />
    </Dialog>
  );
}
