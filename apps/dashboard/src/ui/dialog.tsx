import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { reloadAll } from "../api/use-load.ts";
import { Form } from "./form.tsx";

interface DialogProps {
  title: string;
  confirm: string;
  dismiss?: string;
  /** Makes the confirming button red, and starts the keyboard on the other one. */
  isDestructive?: boolean;
  /** False while the dialog cannot yet say what confirming would do. */
  isReady?: boolean;
  /** If it fails, the dialog stays open and shows why. */
  onConfirm(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. Once it has acted, the whole page is loaded again. */
export function Dialog(props: DialogProps): JSX.Element {
  const { title, confirm, dismiss = "Cancel", isDestructive, isReady = true, onConfirm, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { isBusy, error, perform } = useAction();
  const close = (): void => dialog.current?.close();
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = document.activeElement;
    element?.showModal();
    // A browser gives the focus back when a dialog is closed, but not when an open one is removed.
    return () => {
      if (!element?.open) return;
      element.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);

  const actions = (
    <>
      <p class="muted patience" role="status">
        {isBusy && <span>Waiting for the service. Closing this does not take the request back.</span>}
      </p>
      <button type="button" autofocus={isDestructive} onClick={close}>
        {isBusy ? "Close" : dismiss}
      </button>
      <button type="submit" class={isDestructive ? "destructive" : "primary"} disabled={!isReady} aria-busy={isBusy}>
        {confirm}
      </button>
    </>
  );
  const act = (): Promise<void> =>
    onConfirm()
      .then(close)
      .finally(() => void reloadAll());

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={() => dialog.current && onClose()}>
      <Form error={error} actions={actions} onSubmit={() => perform(act)}>
        <h2 id={titleId}>{title}</h2>
        {children}
      </Form>
    </dialog>
  );
}

interface DialogButtonProps {
  class?: string;
  disabled?: boolean;
  "aria-label"?: string;
  dialog(close: () => void): JSX.Element;
  children: ComponentChildren;
}

export function DialogButton({ dialog, ...button }: DialogButtonProps): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" {...button} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
