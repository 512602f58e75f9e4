// Makes judged texts part of the workspace, as one step of its history, and says what became of the old ones.

import type { Scheduler } from "whynode-report";
import type { Judged } from "../state/judge";
import { announce, notice, openTab, side } from "../state/view";
import {
  type InputFile,
  isBlank,
  isRequirements,
  isUnnamed,
  newFile,
  type Slot,
  textOf,
  withFile,
} from "../workspace/files";
import { recentWith, type Settings } from "../workspace/history";
import { appendRequirements } from "../workspace/requirements";
import { hasUnsavedWork } from "../workspace/saved";
import {
  adoptedFiles,
  changeFiles,
  files,
  filled,
  isEmpty,
  isExample,
  replaceWorkspace,
  requirementFiles,
  scheduler,
  settings,
  settingsWithout,
} from "../workspace/workspace";

const MOST_NAMES = 3;

/** Runs a step that begins another cluster. If that puts the user's work away, it says so. */
export function beginCluster(subject: string, ...step: Parameters<typeof replaceWorkspace>): void {
  const hadWork = hasUnsavedWork() || !(isEmpty.value || isExample.value);
  replaceWorkspace(...step);
  if (hadWork) announce(`${subject} took the place of your work.`);
}

export function startEmpty(of: Scheduler): void {
  const first = newFile(of === "swarm" ? "nodes" : "configuration");
  beginCluster("An empty page", "emptying the page", { files: [first], recent: [first.id] });
  side.value = "input";
}

/** Takes texts in the place of those that they supersede, and beside the rest. An example gives way whole. */
export function admit(label: string, judged: Judged): void {
  const { files: incoming, variables, superseded } = judged;
  // Requirements may come before the cluster that they are about.
  const early = isExample.value || isEmpty.value ? requirementFiles.value.filter((file) => !file.isExample) : [];
  const fresh = [...incoming, ...early].reduce(withFile, []);
  if (incoming.length > 0 && incoming.every(isRequirements)) {
    admitRequirements(label, incoming);
  } else if (isExample.value && scheduler.value === "swarm" && incoming.length > 0 && incoming.every(isChanges)) {
    // Commands mean nothing without the swarm that they change.
    join(label, adoptedFiles(), judged);
  } else if (judged.isOtherCluster || isExample.value) {
    beginCluster("Another cluster", label, { files: fresh, settings: { variables } });
  } else if (isEmpty.value) {
    replaceWorkspace(label, {
      files: fresh,
      settings: withVariables(settings.value, variables),
    });
  } else {
    join(label, vacated(judged), inStackOfReplaced(judged), settingsWithout(superseded));
    announce(outcome(judged));
  }
  showAnswerTo(incoming);
}

/** A file takes the place of one of its name, and a paste adds its lines. An example stays, but for its own list. */
function admitRequirements(label: string, incoming: InputFile[]): void {
  const held = files.value.filter((file) => !(isRequirements(file) && file.isExample));
  const [first] = incoming;
  if (first && isUnnamed(first)) {
    if (appendRequirements(label, textOf(first), held)) announce("Added to the requirements.");
    else notice.value = { text: "Those requirements are there already." };
    return;
  }
  const old = held.filter((file) => isRequirements(file) && incoming.some(({ name }) => name === file.name));
  const kept = held.filter((file) => !old.includes(file));
  changeFiles(label, incoming.reduce(withFile, kept), first && { recent: recentWith(first.id) });
  announce(outcome({ files: incoming, superseded: old, variables: {} }));
}

/** Takes texts beside all others, even those of another cluster, which is how clusters are compared. */
export function add(label: string, judged: Judged): void {
  if (isExample.value) {
    admit(label, judged);
  } else {
    join(label, files.value, judged);
    showAnswerTo(judged.files);
  }
}

/** The files without the superseded ones. An empty file holds the place of each whose like is coming. */
function vacated({ files: incoming, superseded }: Judged): InputFile[] {
  return files.value.flatMap((file) => {
    if (!superseded.some(({ id }) => id === file.id)) return file;
    return brings(incoming, file.slot) ? newFile(file.slot) : [];
  });
}

function isChanges({ slot }: InputFile): boolean {
  return slot === "changes";
}

/** A new version of a stack's file belongs to the same stack. */
function inStackOfReplaced(judged: Judged): Judged {
  const [old, next] = [judged.superseded, judged.files].map((some) => some.filter(({ slot }) => slot === "services"));
  if (old?.length !== 1 || next?.length !== 1) return judged;
  return {
    ...judged,
    files: judged.files.map((file) => (file === next[0] ? { ...file, stack: old[0]?.stack } : file)),
  };
}

function join(label: string, kept: InputFile[], { files: incoming, variables }: Judged, base = settings.value): void {
  const front = incoming.findLast(({ slot }) => slot === "configuration") ?? incoming[0];
  changeFiles(label, incoming.reduce(withFile, kept), {
    settings: withVariables(base, variables),
    ...(front && { recent: recentWith(front.id) }),
  });
}

function withVariables(base: Settings, variables: Judged["variables"]): Settings {
  if (Object.keys(variables).length === 0) return base;
  return { ...base, variables: { ...base.variables, ...variables } };
}

function brings(incoming: InputFile[], slot: Slot): boolean {
  return incoming.some((file) => file.slot === slot);
}

export function listed(names: string[]): string {
  const shown = names.length > MOST_NAMES ? [names[0] ?? "", `${names.length - 1} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

function outcome({
  files: incoming,
  superseded,
  variables,
}: Pick<Judged, "files" | "superseded" | "variables">): string {
  const namesOf = (some: InputFile[]) => listed(some.map(({ name }) => name));
  const added = files.value.filter((file) => incoming.some(({ id }) => id === file.id));
  const set = Object.keys(variables);
  const texts = superseded.length > 0 ? `Replaced ${namesOf(superseded)}.` : `Added ${namesOf(added)}.`;
  return [added.length > 0 && texts, set.length > 0 && `Set ${listed(set)}.`].filter(Boolean).join(" ");
}

export function showAnswerTo(incoming: InputFile[]): void {
  if (scheduler.value === "pacemaker") {
    const isCib = (file: InputFile) => file.slot === "configuration" && !file.isSupplement;
    if (incoming.some(isCib) && filled.value.filter(isCib).length > 1) openTab("compare");
    if (brings(incoming, "scores") && brings(filled.value, "configuration")) openTab("verify");
  }
  if (brings(incoming, "requirements")) openTab("requirements");
  if (!files.value.some(isBlank)) side.value = "answer";
}
