import type { ExportFormat } from "@compactor/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog, DialogButton } from "./dialog.tsx";
import { ChoiceField } from "./fields.tsx";

/** A browser reads the file from its address some time after the click. */
const KEPT_MS = 60_000;

const FORMATS: { value: ExportFormat; label: string; hint: string }[] = [
  { value: "ndjson", label: "NDJSON", hint: "For programs." },
  { value: "csv", label: "CSV", hint: "For spreadsheets." },
];

interface DownloadProps {
  /** The file's name, without its ending. */
  name: string;
  class?: string;
  /** Says what the file will hold. */
  children: string;
  read(format: ExportFormat): Promise<ReadableStream<Uint8Array>>;
}

/** A plain link could not carry the key. The file is saved only once it is whole. */
export function DownloadButton({ name, class: look, children, read }: DownloadProps): JSX.Element {
  const [format, setFormat] = useState<ExportFormat>("ndjson");

  async function save(): Promise<void> {
    const whole = await new Response(await read(format)).blob().catch(() => {
      throw new Error("The download broke off, so nothing was saved. Try again.");
    });
    const href = URL.createObjectURL(whole);
    Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
  }

  return (
    <DialogButton label="Download…" class={look}>
      <Dialog title="Download" confirm="Download" onConfirm={save}>
        <p>{children}</p>
        <ChoiceField label="Format" options={FORMATS} value={format} onValue={setFormat} />
      </Dialog>
    </DialogButton>
  );
}
