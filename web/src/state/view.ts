// What the user is looking at, and the links between cells, causes and source lines.

import { batch, signal } from "@preact/signals";
import type { Place, Release, Row, SweepOptions, TableQuery } from "whynode-report";
import { follow } from "../base/text";
import { ask } from "../engine/client";
import { type InputFile, textOf } from "../workspace/files";
import { bringForward, toUndo, undo } from "../workspace/history";
import { files, generation } from "../workspace/workspace";
import { cluster } from "./cluster";

export type Tab =
  | "history"
  | "placement"
  | "filters"
  | "reservations"
  | "spread"
  | "split"
  | "rollout"
  | "plan"
  | "problems"
  | "failures"
  | "timeline"
  | "graph"
  | "compare"
  | "verify"
  | "upgrade"
  | "requirements";

export type DialogName = "settings" | "change" | "split" | "takeaway" | "share" | "redact" | "nodes";

/** A row of the placement table, a node, or the cell where they meet. */
export interface Selection {
  /** The row's key, or the name of its resource or service. */
  row: string | null;
  node: string | null;
}

export interface Notice {
  text: string;
  remedy?: string | null;
  action?: { label: string; run: () => void };
}

type Filter = Pick<TableQuery, "search" | "problems_only" | "unfold" | "toggled" | "all_columns">;

const NO_FILTER: Filter = { search: "", problems_only: false, unfold: false, toggled: [], all_columns: false };

/** Quorum and fencing are left to the settings, so that a failure and its what-if assume the same. */
export const USUAL_SWEEP: SweepOptions = { pairs: false, splits: false, quorum: "auto", fencing: "works" };

const MOST_FOUND = 200;

const narrowScreen = matchMedia("(width < 600px)");

/** `null` until the user chooses, since the best first tab depends on the input. */
export const tab = signal<Tab | null>(null);
export const selection = signal<Selection | null>(null);
export const filter = signal(NO_FILTER);
export const sweepOptions = signal(USUAL_SWEEP);
/** `null` for the newest known. */
export const upgradeTarget = signal<Release | null>(null);
export const dialog = signal<DialogName | null>(null);
export const notice = signal<Notice | null>(null);
/** A narrow screen has room for one side. */
export const side = signal<"input" | "answer">("answer");
/** As on a phone, where a table has room for few columns. */
export const isNarrow = signal(narrowScreen.matches);
export const editorHidden = signal(false);
/** The stretch of source to show, until the editor has shown it. */
export const spotlight = signal<{ file: number; from: number; to: number } | null>(null);
/** The place in the placement table to scroll to. */
export const destination = signal<{ position: number; node: string | null } | null>(null);

narrowScreen.addEventListener("change", ({ matches }) => {
  isNarrow.value = matches;
});

generation.subscribe(() => {
  tab.value = null;
  selection.value = null;
  spotlight.value = null;
  destination.value = null;
  filter.value = NO_FILTER;
  sweepOptions.value = USUAL_SWEEP;
});

// What a notice offers is about the workspace as it was.
toUndo.subscribe(() => {
  notice.value = null;
});

/** Says what the last step did, and offers to take it back. */
export function announce(text: string): void {
  notice.value = { text, action: { label: "Undo", run: undo } };
}

export function openDialog(name: DialogName): void {
  dialog.value = name;
}

export function closeDialog(): void {
  dialog.value = null;
}

export function openTab(name: Tab): void {
  tab.value = name;
}

export function setFilter(part: Partial<Filter>): void {
  destination.value = null;
  filter.value = { ...filter.value, ...part };
}

export function toggleFold(key: string): void {
  const { toggled } = filter.value;
  setFilter({ toggled: toggled.includes(key) ? toggled.filter((other) => other !== key) : [...toggled, key] });
}

/** The text may have been edited since the answer that has this place. */
export function showSource(place: Place, among: InputFile[] = cluster.value?.files ?? []): void {
  const read = among[place.file];
  const file = files.value.find(({ id }) => id === read?.id);
  const from = read && file && (file.doc === read.doc ? place.from : follow(place.from, textOf(read), textOf(file)));
  if (!file || from === undefined) {
    notice.value = { text: "That line has been changed since this answer was given." };
    return;
  }
  batch(() => {
    bringForward(file.id);
    side.value = "input";
    editorHidden.value = false;
    spotlight.value = { file: file.id, from, to: from + place.to - place.from };
  });
}

/** Selects from outside the table, and opens the way to the row. */
export async function choose(row: string | null, node: string | null = null): Promise<void> {
  const chosen = (row ?? node) === null ? null : { row, node };
  selection.value = chosen;
  if (row === null) return;
  const wanted = await findRow(row, { unfold: true });
  while (wanted && selection.value === chosen) {
    const shown = await findRow(wanted.row.key, filter.value);
    if (!shown || selection.value !== chosen) return;
    if (shown.row.key === wanted.row.key) {
      selection.value = { row: wanted.row.key, node };
      destination.value = { position: shown.position, node };
    } else if (shown.row.fold === "folded") toggleFold(shown.row.key);
    else return;
  }
}

/** Selects the row that has the name which is searched for, or else the first whose name holds it. */
export async function chooseFound(): Promise<void> {
  const sought = filter.value.search.trim().toLowerCase();
  const table = await ask("table", [{ ...filter.value, limit: MOST_FOUND, detail: "bare" }]).catch(() => undefined);
  const fitting = table?.rows.filter(({ name }) => name.toLowerCase().includes(sought)) ?? [];
  const row = fitting.find(({ name }) => name.toLowerCase() === sought) ?? fitting[0];
  if (row) await choose(row.key);
}

async function findRow(find: string, query: Partial<TableQuery>): Promise<{ row: Row; position: number } | undefined> {
  const table = await ask("table", [{ ...query, find }]).catch(() => undefined);
  return table?.rows[0] && { row: table.rows[0], position: table.offset };
}

/** Selects what a place in the source is about, if anything. */
export async function chooseAt(fileId: number, offset: number): Promise<void> {
  const file = cluster.value?.files.findIndex((known) => known.id === fileId) ?? -1;
  if (file < 0) return;
  const target = await ask("locate", [file, offset]).catch(() => undefined);
  if (target && (target.row ?? target.column) !== null) await choose(target.row, target.column);
}
