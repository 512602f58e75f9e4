// A modal dialog, which asks before it discards what was entered in it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { closeDialog } from "../state/view";

interface Props {
  title: string;
  wide?: boolean;
  /** It holds edits that closing would lose. */
  isEdited?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, wide, isEdited, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isAsking, setAsking] = useState(false);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
  }, []);
  useLayoutEffect(() => {
    if (!isEdited) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, [isEdited]);

  const close = () => (isEdited ? setAsking(true) : closeDialog());
  // A browser may close a dialog on Esc whatever the page says, so it is opened again.
  const onClose = () => {
    if (isEdited) dialog.current?.showModal();
    if (isEdited && isAsking) setAsking(false);
    else close();
  };
  return (
    <dialog ref={dialog} class={wide ? "wide" : undefined} aria-labelledby="dialog-title" onClose={onClose}>
      <div class="dialog-bar">
        <h2 id="dialog-title">{title}</h2>
        <button type="button" class="quiet" aria-label="Close" onClick={close}>
          ✕
        </button>
      </div>
      {isAsking && <Question keep={() => setAsking(false)} />}
      {children}
    </dialog>
  );
}

function Question({ keep }: { keep: () => void }) {
  const safe = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => safe.current?.focus(), []);
  return (
    <div class="question actions warn" role="alert">
      <strong>Discard what you have entered?</strong>
      <span class="spring" />
      <button type="button" onClick={closeDialog}>
        Discard
      </button>
      <button type="button" class="primary" ref={safe} onClick={keep}>
        Keep editing
      </button>
    </div>
  );
}
