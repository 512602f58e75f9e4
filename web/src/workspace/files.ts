// One of the user's texts, as an editor holds it.

import { Text } from "@codemirror/state";
import type { Content, Scheduler, StackFile } from "whynode-report";

export type Slot = Exclude<Content, "variables" | "unknown">;

export interface InputFile {
  id: number;
  name: string;
  /** Decides the editor and the hint that a file gets. The engine goes by the text alone. */
  slot: Slot;
  doc: Text;
  /** The Swarm stack that it is deployed as, if that is not the one in the settings. */
  stack?: string;
  /** It came as an addition to another text of its slot. */
  isSupplement?: boolean;
  /** It is an example's, and so nobody's work. */
  isExample?: boolean;
}

const DEFAULT_NAMES: Record<Slot, string> = {
  configuration: "CIB",
  status: "Status",
  scores: "Scores",
  environment: "Corosync",
  nodes: "Nodes",
  services: "Services",
  tasks: "Tasks",
  volumes: "Volumes",
  changes: "Commands",
  requirements: "Requirements",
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

/** It was pasted or typed. */
export function isUnnamed({ name, slot }: InputFile): boolean {
  return name === DEFAULT_NAMES[slot];
}

export function isBlank(file: InputFile): boolean {
  return file.doc.length < 1000 && textOf(file).trim() === "";
}

/** It is neither empty nor an addition to another. */
export function isWhole(file: InputFile): boolean {
  return !file.isSupplement && !isBlank(file);
}

/** The files that have a stack of their own, by their positions. */
export function stacksOf(files: InputFile[]): StackFile[] {
  return files.flatMap(({ stack }, file) => (stack ? [{ name: stack, file }] : []));
}

/** Requirements say what must hold of a cluster, and are no part of it. */
export function isRequirements({ slot }: InputFile): boolean {
  return slot === "requirements";
}

export function schedulerOf(files: InputFile[]): Scheduler | undefined {
  const slot = files.find((file) => !isRequirements(file))?.slot;
  return slot && (["nodes", "services", "tasks", "volumes", "changes"].includes(slot) ? "swarm" : "pacemaker");
}

/** The files with an empty one for each editor that would have none. With no file at all, `scheduler` tells which. */
export function withEveryEditor(files: InputFile[], scheduler: Scheduler): InputFile[] {
  const isSwarm = (schedulerOf(files) ?? scheduler) === "swarm";
  const needed: Slot[] = isSwarm ? ["nodes", "services"] : ["configuration"];
  const missing = needed.filter((slot) => !files.some((file) => file.slot === slot));
  const [first, last] = [missing.includes("nodes") ? ["nodes" as const] : [], missing.filter((it) => it !== "nodes")];
  return [...first.map((slot) => newFile(slot)), ...files, ...last.map((slot) => newFile(slot))];
}

/**
 * The files and one more, under a name of its own. It takes the place of an empty file of its kind. Else, as the engine
 * lays each text over those before it, a whole text comes before the supplements, and they in their turn.
 */
export function withFile(files: InputFile[], file: InputFile): InputFile[] {
  const isPlaceholder = (other: InputFile) => other.slot === file.slot && isBlank(other);
  const others = files.filter((other) => !isPlaceholder(other));
  let name = file.name;
  for (let number = 2; others.some((other) => other.name === name); number++) name = `${file.name} ${number}`;
  const isWholeText = isWhole(file);
  const position = files.findIndex((other) => isPlaceholder(other) || (isWholeText && other.isSupplement));
  const followsItsLike = file.isSupplement && others.some(({ slot }) => slot === file.slot);
  return others.toSpliced(position < 0 || followsItsLike ? others.length : position, 0, { ...file, name });
}
