// Keeps a second copy of the cluster in a worker of its own, so that a search never holds up the table, and can be
// ended at any moment. There is no such worker until something is asked of it.

import { unwrap } from "./client";
import type { Calls, Reply, Request, SearchCalls, SearchProgress } from "./protocol";
import { exchange, spawn } from "./spawn";

/** A cluster with its what-ifs. The worker reads it again only for another `identity`. */
export interface Subject {
  identity: object;
  load(): Parameters<Calls["load"]>;
}

let worker: Worker | undefined;
let held: Subject["identity"] | undefined;
let queue: Promise<unknown> = Promise.resolve();

function discardWorker(): void {
  worker?.terminate();
  worker = undefined;
  held = undefined;
}

export function releaseSearch(): void {
  queue = queue.then(discardWorker);
}

type OnProgress = (progress: SearchProgress) => void;

async function deliver(subject: Subject, request: Request, stop: AbortSignal, onProgress?: OnProgress): Promise<Reply> {
  worker ??= await spawn(stop);
  if (held !== subject.identity) {
    const loaded = await exchange(worker, { method: "load", args: subject.load() }, stop);
    if (!("value" in loaded)) return loaded;
    held = subject.identity;
  }
  return exchange(worker, request, stop, onProgress);
}

/** Rejects with an error for `refusalOf`, or with the reason of `stop`. */
export function askSearch<Method extends keyof SearchCalls>(
  subject: Subject,
  method: Method,
  args: Parameters<SearchCalls[Method]>,
  stop: AbortSignal,
  onProgress?: OnProgress,
): Promise<ReturnType<SearchCalls[Method]>> {
  const answer = queue.then(async () => {
    stop.throwIfAborted();
    const reply = await deliver(subject, { method, args }, stop, onProgress).catch(
      (error): Reply => ({ crash: String(error) }),
    );
    // Nothing else interrupts wasm.
    if ("crash" in reply) discardWorker();
    stop.throwIfAborted();
    return unwrap(reply) as ReturnType<SearchCalls[Method]>;
  });
  queue = answer.catch(() => {});
  return answer;
}
