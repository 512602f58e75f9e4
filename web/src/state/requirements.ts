// Has the requirements judged whenever they, the cluster or the choice of events change.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Finding, Judgement, TestOptions, TestProgress, TestReport } from "whynode-report";
import { findingsOf } from "../engine/client";
import { askSearch, releaseSearch, type Subject } from "../engine/searchHost";
import { type InputFile, isBlank } from "../workspace/files";
import { appendRequirements } from "../workspace/requirements";
import { adoptedFiles, generation, requirementFiles, search } from "../workspace/workspace";
import { type Cluster, cluster, inputOf, refusal } from "./cluster";
import { announce, notice, tab } from "./view";

/** Typing and the table go first, and a half-typed line is not refused. */
const DELAY_MS = 350;

export interface Line {
  file: InputFile;
  /** From 1. */
  number: number;
  text: string;
}

export interface Trial {
  /** The report's positions count these. */
  lines: Line[];
  refused: { line: Line; finding: Finding }[];
  /** There is none if every line is refused, or if the search is. */
  report?: TestReport;
  refusal?: Finding[];
}

export interface Activity {
  kind: "idle" | "due" | "testing" | "suggesting" | "cancelled";
  progress?: TestProgress;
}

export type LineVerdict = { judgement: Judgement } | { refusal: Finding };

const IDLE: Activity = { kind: "idle" };

/** The latest. It stays while the next is under way, so that nothing flickers. */
export const trial = signal<Trial | null>(null);
export const activity = signal<Activity>(IDLE);
const reportIsOld = signal(false);
const attempts = signal(0);

/** Whether the report is about another cluster or other lines than those on the page. */
export const isOutdated = computed(() => reportIsOld.value || refusal.value !== null);

/** By a line's text, so that a verdict follows its line through an edit. */
export const verdicts = computed(() => {
  const { lines = [], refused = [], report } = trial.value ?? {};
  const byText = new Map<string, LineVerdict>();
  for (const judgement of report?.requirements ?? []) {
    const line = lines[judgement.position ?? -1];
    if (line) byText.set(line.text.trim(), { judgement });
  }
  for (const { line, finding } of refused) byText.set(line.text.trim(), { refusal: finding });
  return byText;
});

/** How many requirements are refused, broken or undecided. */
export const unmetCount = computed(() => {
  const unmet = trial.value?.report?.requirements.filter(({ ruling }) => ruling !== "holds") ?? [];
  return unmet.length + (trial.value?.refused.length ?? 0);
});

/** With none written, the built-in ones are tried, but only for someone who is looking. */
const isWanted = computed(() => tab.value === "requirements" || !requirementFiles.value.every(isBlank));

function linesOf(files: InputFile[]): Line[] {
  return files.flatMap((file) => [...file.doc.iterLines()].map((text, index) => ({ file, number: index + 1, text })));
}

function subjectOf(about: Cluster): Subject {
  return { identity: about, load: () => [inputOf(about), about.changes] };
}

function optionsOf(requirements: string[]): TestOptions {
  const { depth = 1, events = [], by } = search.peek();
  return { requirements, depth, events, ...(by !== undefined && { by }) };
}

let underWay = new AbortController();

/** Ends whatever the worker is doing. */
function turnTo(next: Activity): AbortSignal {
  underWay.abort();
  underWay = new AbortController();
  activity.value = next;
  return underWay.signal;
}

function showProgress(stop: AbortSignal): (progress: TestProgress) => void {
  return (progress) => {
    if (!stop.aborted) activity.value = { ...activity.value, progress };
  };
}

async function judge(about: Cluster, lines: Line[], stop: AbortSignal): Promise<Trial> {
  const subject = subjectOf(about);
  const findings = await askSearch(subject, "vet", [lines.map(({ text }) => text)], stop);
  const refused = lines.flatMap((line, index) => (findings[index] ? { line, finding: findings[index] } : []));
  // A mistake shows at once, however long the search takes.
  trial.value = { lines, ...trial.value, refused };
  // The engine would refuse them all for one bad line.
  const sound = lines.map(({ text }, index) => (findings[index] ? "" : text));
  const report = await askSearch(subject, "test", [optionsOf(sound)], stop, showProgress(stop));
  // The built-in ones are no answer to what the user asked.
  return { lines, refused, report: report.is_built_in && refused.length > 0 ? undefined : report };
}

async function run(about: Cluster, files: InputFile[], stop: AbortSignal): Promise<void> {
  if (stop.aborted) return;
  activity.value = { kind: "testing" };
  const lines = linesOf(files);
  const result = await judge(about, lines, stop).catch(
    (error): Trial => ({ lines, refused: trial.value?.refused ?? [], refusal: findingsOf(error) }),
  );
  if (stop.aborted) return;
  batch(() => {
    trial.value = result;
    reportIsOld.value = false;
    activity.value = IDLE;
  });
}

export function followRequirements(): void {
  generation.subscribe(() => {
    trial.value = null;
  });
  effect(() => {
    const [about, files] = [cluster.value, requirementFiles.value, search.value, attempts.value];
    if (!about || !isWanted.value) {
      turnTo(IDLE);
      trial.value = null;
      return releaseSearch();
    }
    const stop = turnTo({ kind: "due" });
    reportIsOld.value = true;
    const timer = setTimeout(run, DELAY_MS, about, files, stop);
    return () => clearTimeout(timer);
  });
}

export function cancelSearch(): void {
  turnTo(reportIsOld.value ? { kind: "cancelled" } : IDLE);
}

export function searchAgain(): void {
  attempts.value += 1;
}

/** Adds the requirements that hold today to those that are written. */
export async function suggest(): Promise<void> {
  if (!cluster.value) return;
  const stop = turnTo({ kind: "suggesting" });
  try {
    const text = await askSearch(subjectOf(cluster.value), "suggest", [optionsOf([])], stop, showProgress(stop));
    if (appendRequirements("the suggestion", text, adoptedFiles())) announce("Added the requirements that hold today.");
    else notice.value = { text: "There is nothing more to suggest." };
  } catch (error) {
    if (stop.aborted) return;
    notice.value = { text: `Nothing can be suggested: ${findingsOf(error)[0]?.message}.` };
  }
  searchAgain();
}
