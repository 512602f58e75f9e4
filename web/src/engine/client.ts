// The queue of questions to the engine. It asks one at a time, so that one which nobody wants any more is never sent.

import { signal } from "@preact/signals";
import type { Finding, Refusal } from "whynode-report";
import { restartCost, send } from "./host";
import type { Calls, Reply, Request } from "./protocol";

/** A hidden tab paints no frame. */
const LONGEST_FRAME_MS = 100;
const WATCH_MS = 100;

class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.findings.map((finding) => finding.message).join("; "));
  }
}

/** The questions that are waiting or running. */
export const pending = signal(0);

let queue: Promise<unknown> = Promise.resolve();
let loadsWaiting = 0;

function painted(): Promise<void> {
  return new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, LONGEST_FRAME_MS);
  });
}

/**
 * A question that can be called off is stopped if it is, or if an edit waits behind it, once it has taken longer than
 * a new worker would. Then there is no reply.
 */
async function attempt(request: Request, abort?: AbortSignal): Promise<Reply | null> {
  const stop = new AbortController();
  const deadline = performance.now() + restartCost();
  const watch = setInterval(() => {
    if (abort && (abort.aborted || loadsWaiting > 0) && performance.now() > deadline) stop.abort();
  }, WATCH_MS);
  const reply = await send(request, stop.signal);
  clearInterval(watch);
  return stop.signal.aborted ? null : reply;
}

function enqueue(request: Request, abort?: AbortSignal): Promise<Reply | null> {
  const isLoad = request.method === "load";
  if (isLoad) loadsWaiting++;
  const reply = queue.then(() => {
    if (isLoad) loadsWaiting--;
    return abort?.aborted ? null : attempt(request, abort);
  });
  // A load brings the table, and nothing should compete with drawing it.
  queue = isLoad ? reply.then(painted) : reply;
  return reply;
}

/** Rejects with an error for `refusalOf`, or with the reason of `abort` if that came in time to save any work. */
export async function ask<Method extends keyof Calls>(
  method: Method,
  args: Parameters<Calls[Method]>,
  abort?: AbortSignal,
): Promise<ReturnType<Calls[Method]>> {
  pending.value = pending.peek() + 1;
  try {
    for (;;) {
      abort?.throwIfAborted();
      const reply = await enqueue({ method, args }, abort);
      if (reply) return unwrap(reply) as ReturnType<Calls[Method]>;
    }
  } finally {
    pending.value -= 1;
  }
}

export function unwrap(reply: Reply): unknown {
  if ("value" in reply) return reply.value;
  throw new Refused("refusal" in reply ? reply.refusal : crashed(reply.crash));
}

function crashed(cause: string): Refusal {
  const finding: Finding = {
    severity: "error",
    code: "engine-crashed",
    message: `the engine stopped (${cause}) and was restarted; your text is untouched`,
    remedy: "This is a fault in whynode. Please report it, with the file from Share.",
    place: null,
  };
  return { findings: [finding], variables: [] };
}

export function refusalOf(error: unknown): Refusal {
  return error instanceof Refused ? error.refusal : crashed(String(error));
}

export function findingsOf(error: unknown): Finding[] {
  return refusalOf(error).findings;
}
