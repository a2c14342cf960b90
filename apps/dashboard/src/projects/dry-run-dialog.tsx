import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { api } from "../api/session.ts";
import { DEFAULTS, draftOf, optionsOf } from "../options/draft.ts";
import { OptionFields } from "../options/option-fields.tsx";
import { go, linkTo } from "../routes.ts";
import { Dialog } from "../ui/dialog.tsx";

export function DryRunDialog({ project, onClose }: { project: string; onClose(): void }): JSX.Element {
  const [draft, setDraft] = useState(draftOf(DEFAULTS));

  async function start(): Promise<void> {
    const { id } = await api().start({ ...optionsOf(draft), project, dry_run: true });
    go(linkTo.run(id));
  }

  return (
    <Dialog title="Start a dry run" confirm="Start" onConfirm={start} onClose={onClose}>
      <p class="muted">It changes no edge. You read its plan, and choose what to apply.</p>
      <OptionFields draft={draft} onChange={setDraft} />
    </Dialog>
  );
}
