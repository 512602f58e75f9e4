// Knows what exists nowhere but in this tab.

import type { Text } from "@codemirror/state";
import type { Change } from "whynode-report";
import type { Search, Settings } from "./history";
import { changes, search, settings, written } from "./workspace";

/** These are never changed in place, so one that was saved is known again when an undo brings it back. */
type Part = Text | Settings | Search | Change[];

const saved = new WeakSet<Part>();

/** Notes that these came from, or went to, a file, a link or an example. */
export function markSaved(...parts: Part[]): void {
  for (const part of parts) saved.add(part);
}

export function hasUnsavedWork(): boolean {
  const typed = [settings.value, changes.value, search.value].filter(isSet);
  return [...written.value.map(({ doc }) => doc), ...typed].some((part) => !saved.has(part));
}

function isSet(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.values(value).some(isSet) : Boolean(value);
}
