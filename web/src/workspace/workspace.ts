// What the user has given: files, settings and what-ifs, and the ways to change them. None of it is stored or put in
// the address.

import type { Text } from "@codemirror/state";
import { computed, type ReadonlySignal } from "@preact/signals";
import type { Change } from "whynode-report";
import { type InputFile, isBlank, isRequirements, isWhole, schedulerOf, withEveryEditor, withFile } from "./files";
import { recentWith, record, type Search, type Settings, type Workspace, workspace } from "./history";

export const files = computed(() => workspace.value.files);
export const archive = computed(() => workspace.value.archive);
export const moment = computed(() => workspace.value.moment);
export const example = computed(() => workspace.value.example);
export const settings = computed(() => workspace.value.settings);
/** The user's settings, over what an archive knows. */
export const settingsInForce = computed((): Settings => {
  const chosen = Object.entries(settings.value).filter(([, value]) => value !== undefined);
  return { ...moment.value?.implied, ...Object.fromEntries(chosen) };
});
export const changes = computed(() => workspace.value.changes);
export const search = computed(() => workspace.value.search);
export const generation = computed(() => workspace.value.generation);
const recent = computed(() => workspace.value.recent);

export const scheduler = computed(() => schedulerOf(files.value) ?? "pacemaker");
/** The texts that make the cluster. */
export const filled = some((file) => !isBlank(file) && !isRequirements(file));
export const requirementFiles = some(isRequirements);
/** Every text that is worth saving. */
export const written = some((file) => !isBlank(file));
/** Unlike `filled`, this does not change with every key. */
export const isEmpty = computed(() => filled.value.length === 0);
/** Whether all the text is still an example's. */
export const isExample = computed(() => !isEmpty.value && filled.value.every((file) => file.isExample));

/** Among several CIBs, the answers are about the one that was last in the editor. This is its position in `filled`. */
export const focus = computed(() => {
  const texts = filled.value.filter((file) => file.slot === "configuration");
  const front = texts.length > 1 ? (frontOf(texts.filter((file) => !file.isSupplement)) ?? texts[0]) : undefined;
  return front && filled.value.indexOf(front);
});

let lastGeneration = 0;

/** It stays the same list while other files are edited, so that what follows from it is not worked out again. */
function some(isWanted: (file: InputFile) => boolean): ReadonlySignal<InputFile[]> {
  let last: InputFile[] = [];
  return computed(() => {
    const next = files.value.filter(isWanted);
    if (next.length !== last.length || next.some((file, position) => file !== last[position])) last = next;
    return last;
  });
}

/** The file in front, among some. Until one is chosen, it is the one that people come to edit. */
export function frontOf(candidates: InputFile[]): InputFile | undefined {
  const chosen = recent.value.map((id) => candidates.find((file) => file.id === id)).find(Boolean);
  const lastCib = candidates.findLast((file) => file.slot === "configuration" && !file.isSupplement);
  return chosen ?? lastCib ?? candidates.find(({ slot }) => slot === "services") ?? candidates[0];
}

/** Begins another cluster. */
export function replaceWorkspace(label: string, next: Partial<Workspace> & Pick<Workspace, "files">): void {
  const files = withEveryEditor(next.files, scheduler.value);
  const blank = {
    settings: {},
    changes: [],
    search: {},
    recent: [],
    archive: undefined,
    moment: undefined,
    example: undefined,
  };
  record(label, { ...blank, ...next, files, generation: ++lastGeneration });
}

export function changeFiles(label: string, next: InputFile[], also: Partial<Workspace> = {}): void {
  record(label, { ...also, files: withEveryEditor(next, scheduler.value) });
}

/** Whoever works on an example makes all of it their own. */
export function adoptedFiles(): InputFile[] {
  return isExample.value ? files.value.map((file) => ({ ...file, isExample: false })) : files.value;
}

/** An empty file leaves an example as it is, to give way to what is pasted there. */
export function addFile(file: InputFile): void {
  const held = isBlank(file) ? files.value : adoptedFiles();
  changeFiles(`adding ${file.name}`, withFile(held, file), { recent: recentWith(file.id) });
}

export function moveFile(file: InputFile, position: number): void {
  const others = files.value.filter(({ id }) => id !== file.id);
  if (files.value[position]?.id !== file.id) changeFiles(`moving ${file.name}`, others.toSpliced(position, 0, file));
}

/** The settings once these files have gone. An example's name for its stack must not pass to the user's. */
export function settingsWithout(gone: InputFile[]): Settings {
  const { stack, ...others } = settings.value;
  const isLeftOver = stack === example.value?.stack && gone.some((file) => file.slot === "services" && isWhole(file));
  return stack !== undefined && isLeftOver ? others : settings.value;
}

/** Puts `next` in the place of the `old` files, under the name of the first and in its stack. */
export function replaceFiles(label: string, old: InputFile[], next: InputFile): void {
  const replaced = adoptedFiles().flatMap((file) => {
    if (file.id === old[0]?.id) return { ...next, name: file.name, stack: file.stack };
    return old.some(({ id }) => id === file.id) ? [] : file;
  });
  changeFiles(label, replaced, { recent: recentWith(next.id), settings: settingsWithout(old) });
}

export function closeFile(file: InputFile): void {
  const left = files.value.filter(({ id }) => id !== file.id);
  const label = `removing ${file.name}`;
  // Nothing of an example or an archive outlives its last file.
  if (
    (isExample.value || archive.value) &&
    left.every((other) => isBlank(other) || (other.isExample && isRequirements(other)))
  )
    replaceWorkspace(label, { files: [] });
  else changeFiles(label, left, { settings: settingsWithout([file]) });
}

/** Edits of the same `manner`, such as typing or deleting, make one step while they follow each other. */
export function editFile(id: number, doc: Text, manner?: string): void {
  const edited = adoptedFiles().map((file) => (file.id === id ? { ...file, doc, isExample: false } : file));
  record("the edit", { files: edited }, manner && `${manner} in file ${id}`);
}

/** `field` names what is being typed in, so that its keys make one step. */
export function changeSettings(part: Settings, field?: string): void {
  record("the setting", { settings: { ...settings.value, ...part } }, field && `typing in setting ${field}`);
}

export function addChanges(more: Change[]): void {
  record("the what-if", { changes: [...changes.value, ...more] });
}

export function replaceChanges(label: string, next: Change[]): void {
  record(label, { changes: next });
}

export function changeSearch(part: Search): void {
  record("the choice of events", { search: { ...search.value, ...part } });
}

export function keepChanges(kept: Change[]): void {
  const label = changes.value.length - kept.length === 1 ? "dropping the what-if" : "dropping the what-ifs";
  replaceChanges(label, kept);
}
