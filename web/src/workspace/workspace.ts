// What the user has given: files, settings and what-ifs. None of it is stored or put in the address.

import { Text } from "@codemirror/state";
import { batch, computed, signal } from "@preact/signals";
import type { Change, Content, Options, Scheduler } from "whynode-report";

export type Slot = Exclude<Content, "unknown">;
export type Settings = Partial<Pick<Options, "release" | "time" | "time_zone" | "stack" | "variables">>;

export interface InputFile {
  id: number;
  name: string;
  /** Decides the editor and the hint that a file gets. The engine goes by the text alone. */
  slot: Slot;
  doc: Text;
}

export interface Workspace {
  files: InputFile[];
  settings: Settings;
  changes: Change[];
  /** The title of the example that the files still are. */
  example: string | null;
}

export const files = signal<InputFile[]>([]);
export const settings = signal<Settings>({});
export const changes = signal<Change[]>([]);
export const example = signal<string | null>(null);
/** Ids of files, the one last brought forward first. */
const recent = signal<number[]>([]);
/** Counts the times that another cluster took this one's place. */
export const generation = signal(0);

export function schedulerOf(slot: Slot): Scheduler {
  return slot === "nodes" || slot === "services" || slot === "tasks" ? "swarm" : "pacemaker";
}

export const scheduler = computed(() => schedulerOf(files.value[0]?.slot ?? "configuration"));

const DEFAULT_NAMES: Record<Slot, string> = {
  configuration: "CIB",
  status: "Status",
  scores: "Scores",
  nodes: "Nodes",
  services: "Services",
  tasks: "Tasks",
};

let lastId = 0;
/** A document's lines are slices of the text that it was made from, so keeping that is free and saves a copy. */
const unedited = new WeakMap<Text, string>();

export function newFile(slot: Slot, text = "", name = DEFAULT_NAMES[slot]): InputFile {
  // The editor knows one line end, and the engine's offsets must be the editor's.
  const plain = text.replace(/\r\n?/g, "\n");
  const doc = Text.of(plain.split("\n"));
  unedited.set(doc, plain);
  return { id: ++lastId, name, slot, doc };
}

export function textOf({ doc }: InputFile): string {
  return unedited.get(doc) ?? doc.toString();
}

export function isBlank(file: InputFile): boolean {
  return file.doc.length < 1000 && textOf(file).trim() === "";
}

/** The file in front, among some that share an editor. */
export function frontOf(candidates: InputFile[]): InputFile | undefined {
  const chosen = recent.value.map((id) => candidates.find((file) => file.id === id)).find(Boolean);
  return chosen ?? candidates.findLast((file) => file.slot === "configuration") ?? candidates[0];
}

export function bringForward(id: number): void {
  recent.value = [id, ...recent.value.filter((other) => other !== id)];
}

/** Sets the files, with an empty one for each editor that would have none. */
export function setFiles(next: InputFile[]): void {
  const kind = next[0] ? schedulerOf(next[0].slot) : scheduler.value;
  const needed: Slot[] = kind === "swarm" ? ["nodes", "services"] : ["configuration"];
  const missing = needed.filter((slot) => !next.some((file) => file.slot === slot));
  files.value = [...next, ...missing.map((slot) => newFile(slot))];
}

export function addFile(file: InputFile): void {
  const others = files.value.filter((other) => other.slot !== file.slot || !isBlank(other));
  let name = file.name;
  for (let number = 2; others.some((other) => other.name === name); number++) name = `${file.name} ${number}`;
  batch(() => {
    setFiles([...others, { ...file, name }]);
    bringForward(file.id);
    example.value = null;
  });
}

export function editFile(id: number, doc: Text): void {
  batch(() => {
    files.value = files.value.map((file) => (file.id === id ? { ...file, doc } : file));
    example.value = null;
  });
}

export function addChanges(more: Change[]): void {
  changes.value = [...changes.value, ...more];
}

export function snapshot(): Workspace {
  return { files: files.value, settings: settings.value, changes: changes.value, example: example.value };
}

export function replaceWorkspace(next: Partial<Workspace> & Pick<Workspace, "files">): void {
  batch(() => {
    setFiles(next.files);
    settings.value = next.settings ?? {};
    changes.value = next.changes ?? [];
    example.value = next.example ?? null;
    recent.value = [];
    generation.value += 1;
  });
}
