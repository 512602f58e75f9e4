// Undo and redo: the buttons, and the keys wherever the focus is.

import { dialog, notice } from "../state/view";
import { endRun, redo, toRedo, toUndo, undo } from "../workspace/history";

type Direction = "undo" | "redo";

const DIRECTIONS = {
  undo: { name: "Undo", past: "Undid", sign: "↶", keys: "Ctrl-Z", next: toUndo, travel: undo, back: "redo" },
  redo: { name: "Redo", past: "Redid", sign: "↷", keys: "Ctrl-Shift-Z", next: toRedo, travel: redo, back: "undo" },
} as const;

/** Says what was changed, which may lie out of sight, unless it is the text under the cursor. */
function go(direction: Direction, isTyping = false): void {
  const { past, travel, back } = DIRECTIONS[direction];
  const step = travel();
  if (!step || (isTyping && step.run)) return;
  notice.value = { text: `${past} ${step.label}.`, action: { label: DIRECTIONS[back].name, run: () => go(back) } };
}

export function UndoButton({ direction }: { direction: Direction }) {
  const { name, sign, keys, next } = DIRECTIONS[direction];
  return (
    <button
      type="button"
      class="quiet"
      aria-label={name}
      title={next.value ? `${name} ${next.value.label} (${keys})` : `Nothing to ${direction}`}
      disabled={!next.value}
      onClick={() => go(direction)}
    >
      {sign}
    </button>
  );
}

function directionOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): Direction | undefined {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  // A layout with no Latin letters has these where the English one has.
  const letter = (/^[ -~]$/.test(key) ? key : code.replace(/^Key/, "")).toLowerCase();
  if (letter === "z") return shiftKey ? "redo" : "undo";
  return letter === "y" && ctrlKey ? "redo" : undefined;
}

/** A search, or a form that is not yet applied, is no part of the workspace. There the browser's own undo works. */
function take(event: Event, direction: Direction | undefined): void {
  if (!direction) return;
  const target = event.target instanceof Element ? event.target : document.body;
  const isTyping = target.matches(".cm-content, [data-setting]");
  const isOwnField = !isTyping && target.matches("textarea, input:not([type=checkbox], [type=file])");
  if (isOwnField || (dialog.value !== null && dialog.value !== "settings")) return;
  event.preventDefault();
  go(direction, isTyping);
}

export function listenForUndo(): void {
  const FROM_MENU: Record<string, Direction> = { historyUndo: "undo", historyRedo: "redo" };
  document.addEventListener("keydown", (event) => take(event, directionOf(event)));
  document.addEventListener("beforeinput", (event) => take(event, FROM_MENU[event.inputType]));
  document.addEventListener("focusout", endRun);
}
