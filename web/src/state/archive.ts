// The open archive: its story, and moving from one of its states to another.

import { computed, effect, signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Chronicle, Options } from "whynode-report";
import { askArchive, isCancellation, releaseArchive } from "../engine/archiveHost";
import { findingsOf } from "../engine/client";
import type { ArchiveCalls, ArchiveSource } from "../engine/protocol";
import type { InputFile } from "../workspace/files";
import { type Moment, type OpenArchive, record } from "../workspace/history";
import { markSaved } from "../workspace/saved";
import { archive, files, moment, settings } from "../workspace/workspace";
import type { Answer } from "./answer";
import { judge } from "./judge";
import { announce, notice } from "./view";

/** Typing a zone's name must not tell the story once for each key. */
const SETTING_DELAY_MS = 400;

export type ArchiveAnswer<Value> = Answer<Value> & { isCancelled?: boolean };

/** The whole story. It is kept while other tabs are open, since a long one takes seconds. */
export const chronicle = signal<ArchiveAnswer<Chronicle>>({});
const attempts = signal(0);

/** As text, so that the other settings change nothing. */
const optionsText = computed(() => {
  const { release, time_zone } = settings.value;
  return JSON.stringify({ release, time_zone });
});
export const archiveOptions = computed((): Partial<Options> => JSON.parse(optionsText.value));

function failure(error: unknown): ArchiveAnswer<never> {
  return isCancellation(error) ? { isCancelled: true } : { refusal: findingsOf(error) };
}

export function tellAgain(): void {
  attempts.value += 1;
}

export function followArchive(): void {
  let told: ArchiveSource | undefined;
  effect(() => {
    const [source, options] = [archive.value, archiveOptions.value, attempts.value];
    chronicle.value = {};
    if (told && !source) releaseArchive();
    const delay = source === told ? SETTING_DELAY_MS : 0;
    told = source;
    if (!source) return;
    const unwanted = new AbortController();
    const tell = async () => {
      const asked = askArchive(source, "chronicle", [{}, options], unwanted.signal);
      const answer = await asked.then((value) => ({ value }), failure);
      if (!unwanted.signal.aborted) chronicle.value = answer;
    };
    const timer = setTimeout(tell, delay);
    return () => {
      clearTimeout(timer);
      unwanted.abort();
    };
  });
}

/** Like `useAnswer`, for the open archive. */
export function useArchiveAnswer<Method extends keyof ArchiveCalls>(
  method: Method,
  args: Parameters<ArchiveCalls[Method]> | null,
): ArchiveAnswer<ReturnType<ArchiveCalls[Method]>> {
  const [answer, setAnswer] = useState<ArchiveAnswer<ReturnType<ArchiveCalls[Method]>>>({});
  const source = archive.value;
  useLayoutEffect(() => {
    setAnswer({});
    if (!source || !args) return;
    const unwanted = new AbortController();
    askArchive(source, method, args, unwanted.signal)
      .then((value) => ({ value }), failure)
      .then((next) => unwanted.signal.aborted || setAnswer(next));
    return () => unwanted.abort();
  }, [method, JSON.stringify(args), source]);
  return answer;
}

/** The state at a local time or with a path, or else the latest, as files for the editor. */
export async function readState(
  source: OpenArchive,
  at: string | null,
  options: Partial<Options>,
  unwanted?: AbortSignal,
): Promise<{ files: InputFile[]; moment: Moment }> {
  const snapshot = await askArchive(source, "snapshot", [at, options], unwanted);
  const judged = await judge(snapshot.files, []);
  const files = judged.files.map((file) => ({ ...file, isExample: source.isExample }));
  markSaved(...files.map(({ doc }) => doc));
  const { member, unix_time, time, release, time_zone, findings } = snapshot;
  const implied = { release: release ?? undefined, time: time ?? undefined, time_zone: time_zone ?? undefined };
  return { files, moment: { member, unixTime: unix_time ?? undefined, implied, findings, files } };
}

let underWay = new AbortController();

/** Puts that state in the place of the one in the editor. What the user has added stays, and so do the what-ifs. */
export async function goToState(at: string | null): Promise<void> {
  const source = archive.value;
  underWay.abort();
  if (!source || (at === moment.value?.member && !moment.value.implied.time)) return;
  underWay = new AbortController();
  const unwanted = underWay.signal;
  try {
    const next = await readState(source, at, archiveOptions.value, unwanted);
    if (unwanted.aborted || source !== archive.value) return;
    const given = new Map(moment.value?.files.map(({ id, doc }) => [id, doc]));
    const isEdited = files.value.some(({ id, doc }) => (given.get(id) ?? doc) !== doc);
    const added = files.value.filter(({ id, doc }) => !given.has(id) && doc.length > 0);
    const step = { moment: next.moment, files: [...next.files, ...added], recent: next.files.map(({ id }) => id) };
    record("going to another time", step, isEdited ? undefined : "going through time");
    if (isEdited) announce("That state took the place of the one that you edited.");
  } catch (error) {
    if (!isCancellation(error))
      notice.value = { text: `That state cannot be opened: ${findingsOf(error)[0]?.message}.` };
  }
}
