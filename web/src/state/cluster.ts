// Keeps the engine in step with the workspace.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Change, Finding, Problems, Refusal } from "whynode-report";
import { archiveProgress } from "../engine/archiveHost";
import { ask, findingsOf, pending, refusalOf } from "../engine/client";
import type { ExcerptQuery, Input, Loaded, Source } from "../engine/protocol";
import { type InputFile, stacksOf, textOf } from "../workspace/files";
import type { Settings } from "../workspace/history";
import { changes, filled, focus, generation, isEmpty, moment, settingsInForce } from "../workspace/workspace";

/** Typing goes first; the checks follow in a pause. */
const CHECK_DELAY_MS = 200;

export interface Cluster extends Loaded {
  /** The files as the engine read them, in the order that its places count them. */
  files: InputFile[];
  settings: Settings;
  focus: number | undefined;
  changes: Change[];
  /** What `excerpt` answers. */
  excerptQuery: ExcerptQuery | undefined;
}

type Wanted = Pick<Cluster, "files" | "settings" | "focus">;

export interface Findings {
  findings: Finding[];
  files: InputFile[];
}

/** The last input that the engine accepted. It outlives a half-typed edit. */
export const cluster = signal<Cluster | null>(null);
/** Why the input as it stands has no answer. */
export const refusal = signal<(Findings & Refusal) | null>(null);
export const problems = signal<(Findings & Partial<Problems>) | null>(null);

/** How many findings ask for something to be done. */
export const problemCount = computed(
  () => problems.value?.findings.filter(({ severity }) => severity !== "notice").length ?? 0,
);
/** The part of a table that is on the screen. It comes with each load, so that an edit takes one trip to the engine. */
export const shownExcerpt = signal<ExcerptQuery | undefined>(undefined);
const checked = signal<Cluster | null>(null);
/** Whether more is to come without the user doing anything. */
export const busy = computed(
  () =>
    pending.value > 0 || archiveProgress.value !== null || (cluster.value !== null && checked.value !== cluster.value),
);

export function sources(of: InputFile[]): Source[] {
  return of.map((file) => ({ name: file.name, content: textOf(file) }));
}

function isHeld(wanted: Wanted): boolean {
  const held = cluster.value;
  return held?.files === wanted.files && held.settings === wanted.settings && held.focus === wanted.focus;
}

/** The engine takes a missing option for its default, but not every option that is `undefined`. */
function optionsOf({ files, settings, focus }: Wanted): Input["options"] {
  const options = { ...settings, stacks: stacksOf(files), focus, now: moment.value?.unixTime };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export function inputOf(wanted: Wanted): Input {
  return { files: sources(wanted.files), options: optionsOf(wanted) };
}

async function load(): Promise<void> {
  const wanted = { files: filled.value, settings: settingsInForce.value, focus: focus.value };
  const asked = generation.value;
  if (wanted.files.length === 0) return forget();
  const input = isHeld(wanted) ? null : inputOf(wanted);
  try {
    const sent = { changes: changes.value, excerptQuery: shownExcerpt.value };
    const loaded = await ask("load", [input, sent.changes, sent.excerptQuery]);
    if (asked !== generation.value || isEmpty.value) return;
    batch(() => {
      cluster.value = { ...loaded, ...wanted, ...sent };
      refusal.value = null;
    });
  } catch (error) {
    if (asked === generation.value) refusal.value = { ...refusalOf(error), files: wanted.files };
  }
}

function forget(): void {
  batch(() => {
    cluster.value = null;
    refusal.value = null;
    problems.value = null;
    checked.value = null;
  });
}

let loading = false;
let outdated = false;

/** However many edits come during a load, one more load follows it. */
async function catchUp(): Promise<void> {
  outdated = true;
  if (loading) return;
  loading = true;
  while (outdated) {
    // Lets the rest of an edit arrive.
    await Promise.resolve();
    outdated = false;
    await load();
  }
  loading = false;
}

function checkSoon(about: Cluster): () => void {
  const abort = new AbortController();
  const timer = setTimeout(async () => {
    const found = await ask("problems", [], abort.signal).catch((error) => ({ findings: findingsOf(error) }));
    if (abort.signal.aborted) return;
    batch(() => {
      problems.value = { ...found, files: about.files };
      checked.value = about;
    });
  }, CHECK_DELAY_MS);
  return () => {
    clearTimeout(timer);
    abort.abort();
  };
}

export function followWorkspace(): void {
  generation.subscribe(forget);
  for (const source of [filled, settingsInForce, changes, focus]) source.subscribe(catchUp);
  effect(() => (cluster.value ? checkSoon(cluster.value) : undefined));
}
