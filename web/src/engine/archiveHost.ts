// Keeps an archive in a worker of its own, so that typing never waits for it and cancelling loses nothing else.

import { signal } from "@preact/signals";
import { unwrap } from "./client";
import type { ArchiveCalls, ArchiveSource, Progress, Reply, Request } from "./protocol";
import { exchange, spawn } from "./spawn";

/** How far the question under way has come. `phase` is absent until the engine has told. */
export const archiveProgress = signal<Partial<Progress> | null>(null);

let held: { source: ArchiveSource; worker: Worker } | undefined;
let queue: Promise<unknown> = Promise.resolve();
let stop = new AbortController();

export function releaseArchive(): void {
  held?.worker.terminate();
  held = undefined;
}

/** Ends the question under way, and those that wait. */
export function cancelArchive(): void {
  stop.abort();
  stop = new AbortController();
}

export function isCancellation(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

function showProgress(progress: Progress): void {
  archiveProgress.value = progress;
}

/** Reads the files again if the worker holds others, as after an undo or a crash. */
async function deliver(source: ArchiveSource, request: Request, cancel: AbortSignal): Promise<Reply> {
  if (held?.source !== source) {
    releaseArchive();
    held = { source, worker: await spawn(cancel) };
    const opened = await exchange(held.worker, { method: "openArchive", args: [source.files] }, cancel, showProgress);
    if (!("value" in opened)) {
      releaseArchive();
      return opened;
    }
  }
  return exchange(held.worker, request, cancel, showProgress);
}

/** A question that is `unwanted` before its turn comes is never sent. */
export function askArchive<Method extends keyof ArchiveCalls>(
  source: ArchiveSource,
  method: Method,
  args: Parameters<ArchiveCalls[Method]>,
  unwanted?: AbortSignal,
): Promise<ReturnType<ArchiveCalls[Method]>> {
  const cancel = stop.signal;
  const answer = queue.then(async () => {
    unwanted?.throwIfAborted();
    cancel.throwIfAborted();
    archiveProgress.value = {};
    const reply = await deliver(source, { method, args }, cancel).catch((error): Reply => ({ crash: String(error) }));
    archiveProgress.value = null;
    if ("crash" in reply) releaseArchive();
    cancel.throwIfAborted();
    return unwrap(reply) as ReturnType<ArchiveCalls[Method]>;
  });
  queue = answer.catch(() => {});
  return answer;
}
