import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { reloadAll } from "../api/use-load.ts";
import { Form } from "./form.tsx";

/** Tells a `DialogButton` that its dialog has closed. */
const CloseForButton = createContext((): void => {});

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
  /** Needed unless a `DialogButton` opened it. */
  onClose?(): void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. Once it has acted, the whole page is loaded again. */
export function Dialog(props: DialogProps): JSX.Element {
  const { title, confirm, dismiss = "Cancel", isDestructive, isReady = true, onConfirm, children } = props;
  const closeForButton = useContext(CloseForButton);
  const onClose = props.onClose ?? closeForButton;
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

export interface ButtonProps {
  label: string;
  class?: string;
  disabled?: boolean;
  "aria-label"?: string;
}

/** Its child is the dialog, which is rendered anew each time that the button is pressed. */
export function DialogButton({ label, children, ...button }: ButtonProps & { children: JSX.Element }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" {...button} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && <CloseForButton.Provider value={() => setOpen(false)}>{children}</CloseForButton.Provider>}
    </>
  );
}
