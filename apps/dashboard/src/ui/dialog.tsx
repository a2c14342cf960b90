import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../api/use-action.ts";
import { Form } from "./fields.tsx";
import { ErrorNotice } from "./notice.tsx";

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

/** Open for as long as it is rendered. */
export function Dialog(props: DialogProps): JSX.Element {
  const { title, confirm, dismiss = "Cancel", isDestructive, isReady = true, onConfirm, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const { isBusy, error, perform } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // Closing it this way gives the focus back to what opened it.
  const close = (): void => dialog.current?.close();

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <Form onSubmit={() => perform(() => onConfirm().then(close))}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <ErrorNotice error={error} />
        <div class="actions">
          <button type="button" autofocus={isDestructive} disabled={isBusy} onClick={close}>
            {dismiss}
          </button>
          <button
            type="submit"
            class={isDestructive ? "destructive" : "primary"}
            disabled={!isReady}
            aria-busy={isBusy}
          >
            {confirm}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
