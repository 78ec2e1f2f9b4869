import { X } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Mutation } from "../api/mutation";
import { ChangeButton } from "./controls";
import { Problem } from "./states";

function DiscardQuestion(props: { onKeep: () => void; onDiscard: () => void }): VNode {
  const keep = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const field = document.activeElement as HTMLElement | null;
    keep.current?.focus();
    return () => field?.focus();
  }, []);
  return (
    <div class="notice warn discard" role="alert">
      <b>Discard what you typed?</b>
      <button ref={keep} type="button" class="button small" onClick={props.onKeep}>
        Keep editing
      </button>
      <button type="button" class="button small" onClick={props.onDiscard}>
        Discard
      </button>
    </div>
  );
}

interface DialogProps {
  title: string;
  isWide?: boolean;
  /** Closing it would lose typed text, so it asks first. */
  hasEdits?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ title, isWide, hasEdits, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const [isAsking, setAsking] = useState(false);
  useLayoutEffect(() => {
    const element = dialog.current;
    const opener = document.activeElement as HTMLElement | null;
    element?.showModal();
    return () => {
      element?.close();
      opener?.focus({ preventScroll: true });
    };
  }, []);

  // The event also comes, later, for a dialog that another has replaced.
  const closeIfRendered = (): void => {
    if (dialog.current?.isConnected) onClose();
  };
  // A browser lets a page refuse only the first of several cancel events, so the key is taken too.
  const askFirst = (event: Event): void => {
    if (!hasEdits) return;
    event.preventDefault();
    setAsking(!isAsking);
  };
  return (
    <dialog
      ref={dialog}
      class={isWide ? "wide" : undefined}
      aria-labelledby={id}
      onKeyDown={(event) => event.key === "Escape" && askFirst(event)}
      onCancel={askFirst}
      onClose={closeIfRendered}
    >
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <button
          type="button"
          class="icon-button"
          aria-label="Close"
          onClick={hasEdits ? () => setAsking(true) : onClose}
        >
          <X />
        </button>
      </div>
      {isAsking && <DiscardQuestion onKeep={() => setAsking(false)} onDiscard={onClose} />}
      {children}
    </dialog>
  );
}

interface ConfirmProps {
  title: string;
  /** The button's text, and its text while the job runs. */
  action: [string, string];
  isDangerous?: boolean;
  mutation: Mutation;
  job: Parameters<Mutation["run"]>[0];
  onClose: () => void;
  /** What will happen. */
  children: ComponentChildren;
}

/** Asks before a change, and closes once it is made. */
export function ConfirmDialog(props: ConfirmProps): VNode {
  const { title, action, isDangerous, mutation, job, onClose, children } = props;
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="form">
        {children}
        <Problem>{mutation.problem}</Problem>
        <div class="form-actions">
          {!mutation.busy && (
            <button type="button" class="button" onClick={onClose}>
              Keep it
            </button>
          )}
          <ChangeButton
            look={isDangerous ? "danger" : "primary"}
            busyText={action[1]}
            mutation={mutation}
            job={(signal) => job(signal).then(onClose)}
          >
            {action[0]}
          </ChangeButton>
        </div>
      </div>
    </Dialog>
  );
}
