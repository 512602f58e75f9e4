// Menus that open under a button.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  align?: "start" | "end";
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button that discloses a list of `.menu-item`s. */
export function Menu({ label, align = "start", disabled, children }: Props) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);

  useLayoutEffect(() => {
    if (!open) return;
    const listening = new AbortController();
    const listen = <Name extends keyof DocumentEventMap>(name: Name, run: (event: DocumentEventMap[Name]) => void) =>
      document.addEventListener(name, run, { signal: listening.signal });
    const isInside = (event: Event) => root.current?.contains(event.target as Node);
    const close = () => {
      setOpen(false);
      if (root.current?.contains(document.activeElement)) button.current?.focus();
    };
    listen("pointerdown", (event) => isInside(event) || setOpen(false));
    // A press on a label in it gives the focus to a region around it.
    listen("focusin", (event) => isInside(event) || (event.target as Node).contains(root.current) || setOpen(false));
    listen("click", (event) => (event.target as Element).closest(".menu-item") && close());
    listen("keydown", (event) => {
      if (event.key === "Escape") close();
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || event.target instanceof HTMLSelectElement) return;
      event.preventDefault();
      const items = [...(root.current?.querySelectorAll<HTMLElement>("button, input, select") ?? [])];
      items.at((items.indexOf(document.activeElement as HTMLElement) + step) % items.length)?.focus();
    });
    return () => listening.abort();
  }, [open]);

  return (
    <div class="menu" ref={root}>
      <button
        type="button"
        class="quiet caret"
        ref={button}
        aria-expanded={open}
        disabled={disabled}
        onClick={() => setOpen(!open)}
      >
        {label}
      </button>
      <div class={`menu-list ${align}`} hidden={!open}>
        {children}
      </div>
    </div>
  );
}

export function MenuItem({ title, text, run }: { title: string; text: string; run: () => void }) {
  return (
    <button type="button" class="menu-item" onClick={run}>
      <strong>{title}</strong>
      <span>{text}</span>
    </button>
  );
}
