// The workspace's one history. Whatever changes the user's files, settings or what-ifs is a step in it.

import { batch, computed, signal } from "@preact/signals";
import type { Change, Finding, Options, TestOptions } from "whynode-report";
import type { ArchiveSource } from "../engine/protocol";
import type { InputFile } from "./files";

export type Settings = Partial<
  Pick<Options, "release" | "time" | "time_zone" | "as_simulator" | "quorum" | "fencing" | "stack" | "variables">
>;

/** Which sequences of events the requirements are tried over. */
export type Search = Partial<Pick<TestOptions, "depth" | "events" | "by">>;

export interface OpenArchive extends ArchiveSource {
  /** The paths of its states, in order of time. */
  states: string[];
  isExample?: boolean;
}

/** One state of an archive. */
export interface Moment {
  member: string;
  unixTime: number | undefined;
  /** What the archive knows beside the CIB. The user's settings win. */
  implied: Settings;
  findings: Finding[];
  /** As the archive gave them. */
  files: InputFile[];
}

/** Never changed in place, so that a step can keep it, and what is not changed is shared. */
export interface Workspace {
  files: InputFile[];
  settings: Settings;
  changes: Change[];
  search: Search;
  archive?: OpenArchive;
  /** The state of `archive` that is among the files. */
  moment?: Moment;
  /** The example that this began as, and the name that it gave to its stack. */
  example?: { title: string; stack?: string };
  /** Ids of files, the one last brought forward first. */
  recent: number[];
  /** Differs from one cluster to the next. */
  generation: number;
}

export interface Step {
  /** What follows "Undo", such as "the paste". */
  label: string;
  before: Workspace;
  after: Workspace;
  /** What was being typed in, if this is a run of keys. */
  run?: string;
}

const MOST_STEPS = 1000;
/** The characters of closed and replaced texts that are kept. Without a limit, a few large files would fill the tab. */
const MOST_TEXT = 256 * 2 ** 20;

const present = signal<Workspace>({ files: [], settings: {}, changes: [], search: {}, recent: [], generation: 0 });
const done = signal<Step[]>([]);
const undone = signal<Step[]>([]);
let openRun: string | undefined;

export const workspace = computed(() => present.value);
export const toUndo = computed(() => done.value.at(-1));
export const toRedo = computed(() => undone.value.at(-1));

/** Changes the workspace. Changes of one `run` that follow each other make one step, until `endRun`. */
export function record(label: string, part: Partial<Workspace>, run?: string): void {
  const continued = run !== undefined && run === openRun ? toUndo.value : undefined;
  const step = { label, before: continued?.before ?? present.value, after: { ...present.value, ...part }, run };
  openRun = run;
  batch(() => {
    done.value = continued ? done.value.with(-1, step) : withinLimits([...done.value, step]);
    undone.value = [];
    present.value = step.after;
  });
}

export function endRun(): void {
  openRun = undefined;
}

/** Choosing among files loses nothing, so it is no step. */
export function bringForward(id: number): void {
  present.value = { ...present.value, recent: recentWith(id) };
}

export function recentWith(id: number): number[] {
  return [id, ...present.value.recent.filter((other) => other !== id)];
}

/** Makes the workspace as it stands the first, with nothing to undo. */
export function beginHistory(): void {
  done.value = [];
}

export function undo(): Step | undefined {
  return travel(done, undone, "before");
}

export function redo(): Step | undefined {
  return travel(undone, done, "after");
}

function travel(from: typeof done, to: typeof done, side: "before" | "after"): Step | undefined {
  const step = from.value.at(-1);
  if (!step) return undefined;
  endRun();
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, step];
    present.value = step[side];
  });
  return step;
}

/** The last step stays, whatever it holds. */
function withinLimits(steps: Step[]): Step[] {
  let text = 0;
  const tooOld = steps.slice(0, -1).findLastIndex((step) => {
    text += droppedText(step);
    return text > MOST_TEXT;
  });
  return steps.slice(tooOld + 1).slice(-MOST_STEPS);
}

function droppedText({ before, after }: Step): number {
  if (before.files === after.files) return 0;
  const kept = new Set(after.files.map(({ id }) => id));
  return before.files.reduce((sum, { id, doc }) => sum + (kept.has(id) ? 0 : doc.length), 0);
}
