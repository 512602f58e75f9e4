// What the user has given: files, settings and what-ifs, and the ways to change them. None of it is stored or put in
// the address.

import type { Text } from "@codemirror/state";
import { computed } from "@preact/signals";
import type { Change } from "whynode-report";
import { type InputFile, isBlank, schedulerOf, withEveryEditor, withFile } from "./files";
import { recentWith, record, type Settings, type Workspace, workspace } from "./history";

export const files = computed(() => workspace.value.files);
export const archive = computed(() => workspace.value.archive);
export const moment = computed(() => workspace.value.moment);
export const settings = computed(() => workspace.value.settings);
/** The user's settings, over what an archive knows. */
export const settingsInForce = computed((): Settings => {
  const chosen = Object.entries(settings.value).filter(([, value]) => value !== undefined);
  return { ...moment.value?.implied, ...Object.fromEntries(chosen) };
});
export const changes = computed(() => workspace.value.changes);
export const generation = computed(() => workspace.value.generation);
const recent = computed(() => workspace.value.recent);

export const scheduler = computed(() => schedulerOf(files.value[0]?.slot ?? "configuration"));
export const filled = computed(() => files.value.filter((file) => !isBlank(file)));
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

/** The file in front, among some that share an editor. */
export function frontOf(candidates: InputFile[]): InputFile | undefined {
  const chosen = recent.value.map((id) => candidates.find((file) => file.id === id)).find(Boolean);
  return chosen ?? candidates.findLast((file) => file.slot === "configuration" && !file.isSupplement) ?? candidates[0];
}

/** Begins another cluster. */
export function replaceWorkspace(label: string, next: Partial<Workspace> & Pick<Workspace, "files">): void {
  const files = withEveryEditor(next.files, scheduler.value);
  const blank = { settings: {}, changes: [], recent: [], archive: undefined, moment: undefined };
  record(label, { ...blank, ...next, files, generation: ++lastGeneration });
}

export function changeFiles(label: string, next: InputFile[], also: Partial<Workspace> = {}): void {
  record(label, { ...also, files: withEveryEditor(next, scheduler.value) });
}

/** Whoever works on an example makes all of it their own. */
export function adoptedFiles(): InputFile[] {
  return isExample.value ? files.value.map((file) => ({ ...file, isExample: false })) : files.value;
}

export function addFile(file: InputFile): void {
  changeFiles(`adding ${file.name}`, withFile(adoptedFiles(), file), { recent: recentWith(file.id) });
}

/** Puts `next` in the place of `old`, under its name and in its stack. */
export function replaceFile(label: string, old: InputFile, next: InputFile): void {
  const replaced = adoptedFiles().map((file) =>
    file.id === old.id ? { ...next, name: old.name, stack: old.stack } : file,
  );
  changeFiles(label, replaced, { recent: recentWith(next.id) });
}

export function closeFile({ id, name }: InputFile): void {
  const left = files.value.filter((file) => file.id !== id);
  // An example's settings must not outlive it, or the user's stack would get its name.
  changeFiles(`closing ${name}`, left, isExample.value && left.every(isBlank) ? { settings: {}, changes: [] } : {});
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

export function keepChanges(kept: Change[]): void {
  const label = changes.value.length - kept.length === 1 ? "dropping the what-if" : "dropping the what-ifs";
  record(label, { changes: kept });
}
