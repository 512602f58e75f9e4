// Keeps a worker that holds the loaded cluster, and replaces one that has crashed or was given up on.

import type { Calls, Input, Reply, Request } from "./protocol";
import { exchange, spawn } from "./spawn";

const PATIENCE_SECONDS = 120;
/** A worker holds the old cluster while it reads the new, and never gives memory back. Past this it is not reused. */
const LARGE_INPUT = 16 * 2 ** 20;

const NEEDING_NO_CLUSTER: Request["method"][] = ["conclude", "decode", "receive", "redact", "isArchive"];

let worker: Worker | undefined;
/** What gives a new worker the cluster that the last one held. */
let lastLoad: Parameters<Calls["load"]> | undefined;
let holdsCluster = false;
let loadMs = 0;

function needsCluster({ method, args }: Request): boolean {
  return method === "load" ? args[0] === null : !NEEDING_NO_CLUSTER.includes(method);
}

function isLargeLoad({ method, args }: Request): boolean {
  const files = method === "load" ? (args[0] as Input | null)?.files : undefined;
  return (files ?? []).reduce((sum, { content }) => sum + content.length, 0) > LARGE_INPUT;
}

function discardWorker(): void {
  worker?.terminate();
  worker = undefined;
  holdsCluster = false;
}

async function deliver(request: Request, stop: AbortSignal): Promise<Reply> {
  if (isLargeLoad(request)) discardWorker();
  worker ??= await spawn(stop);
  if (lastLoad && !holdsCluster && needsCluster(request)) {
    const restored = await exchange(worker, { method: "load", args: lastLoad }, stop);
    if (!("value" in restored)) return restored;
    holdsCluster = true;
  }
  return exchange(worker, request, stop);
}

/** Answers one request, which must be the only one under way. `stop` ends it as a crash would. */
export async function send(request: Request, stop: AbortSignal): Promise<Reply> {
  const start = performance.now();
  let timer: number | undefined;
  const silence = new Promise<Reply>((resolve) => {
    timer = window.setTimeout(resolve, PATIENCE_SECONDS * 1000, {
      crash: `it gave no answer in ${PATIENCE_SECONDS} seconds`,
    });
  });
  const reply = await Promise.race([deliver(request, stop), silence]).catch(
    (error): Reply => ({ crash: String(error) }),
  );
  clearTimeout(timer);
  if ("crash" in reply) {
    // After a trap the module's memory cannot be trusted, and nothing else interrupts wasm.
    discardWorker();
  } else if ("value" in reply && request.method === "load") {
    const [input, changes] = request.args as Parameters<Calls["load"]>;
    lastLoad = [input ?? lastLoad?.[0] ?? null, changes];
    holdsCluster = true;
    if (input) loadMs = performance.now() - start;
  }
  return reply;
}

/** About how many milliseconds it would take a new worker to be as far as this one. */
export function restartCost(): number {
  return 500 + loadMs;
}
