// The open tab's panel and the details, which lie under it or, in a short window, beside it.

import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { choose, dialog, type Selection } from "../state/view";
import { Details } from "./Details";

/** A dialog, a menu, the editor and a field with text in it each have their own use for Esc. */
function closeOnEscape({ key, target }: KeyboardEvent): void {
  if (key !== "Escape" || dialog.value !== null || document.querySelector(".menu-list:not([hidden])")) return;
  if (target instanceof Element && target.closest(".cm-editor, input[type=search]:not(:placeholder-shown)")) return;
  void choose(null);
}

export function Stage({ chosen, children }: { chosen: Selection | null; children: ComponentChildren }) {
  const isOpen = chosen !== null;
  useEffect(() => {
    if (!isOpen) return;
    // Before a menu has closed itself.
    document.addEventListener("keydown", closeOnEscape, { capture: true });
    return () => document.removeEventListener("keydown", closeOnEscape, { capture: true });
  }, [isOpen]);
  return (
    <div class="stage" tabIndex={-1}>
      <div class="beside">
        {children}
        {chosen && <Details chosen={chosen} />}
      </div>
    </div>
  );
}
