// Knows what exists nowhere but in this tab.

import type { Text } from "@codemirror/state";
import type { Change } from "whynode-report";
import type { Settings } from "./history";
import { changes, filled, settings } from "./workspace";

/** These are never changed in place, so one that was saved is known again when an undo brings it back. */
type Part = Text | Settings | Change[];

const saved = new WeakSet<Part>();

/** Notes that these came from, or went to, a file, a link or an example. */
export function markSaved(...parts: Part[]): void {
  for (const part of parts) saved.add(part);
}

export function hasUnsavedWork(): boolean {
  const typed = [settings.value, changes.value].filter(isSet);
  return [...filled.value.map(({ doc }) => doc), ...typed].some((part) => !saved.has(part));
}

function isSet(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(isSet) : Boolean(value);
}
