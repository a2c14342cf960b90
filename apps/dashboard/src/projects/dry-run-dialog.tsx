import type { Run } from "@compactor/client";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { api, useMayWrite } from "../api/session.ts";
import { draftOf, type Options, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { go, linkTo } from "../routes.ts";
import { Dialog, DialogButton } from "../ui/dialog.tsx";
import { NodeRunDialog } from "./node-run-dialog.tsx";

interface DryRunProps {
  project: string;
  /** What the form starts from. */
  options?: Options & Pick<Run["input"], "subject">;
}

export function DryRunButton(props: DryRunProps & { class?: string; children: ComponentChildren }): JSX.Element | null {
  const { project, options, ...button } = props;
  if (!useMayWrite()) return null;
  const Form = options?.subject === "nodes" ? NodeRunDialog : DryRunDialog;
  return <DialogButton {...button} dialog={(close) => <Form project={project} options={options} onClose={close} />} />;
}

function DryRunDialog({ project, options, onClose }: DryRunProps & { onClose(): void }): JSX.Element {
  const [draft, setDraft] = useState(draftOf({ ...options, dry_run: true }));

  async function start(): Promise<void> {
    const { id } = await api().start({ ...optionsOf(draft), project });
    go(linkTo.run(id));
  }

  return (
    <Dialog title="Start a dry run" confirm="Start" onConfirm={start} onClose={onClose}>
      <p class="muted">It changes no edge. You read its plan, and choose what to apply.</p>
      <OptionFields draft={draft} isOpen={options !== undefined} onChange={setDraft} />
    </Dialog>
  );
}
