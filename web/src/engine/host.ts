// Keeps a worker that holds the loaded cluster, and replaces one that has crashed or was given up on.

import { fromBase64 } from "../base/bytes";
import type { Calls, Input, Reply, Request } from "./protocol";

const PATIENCE_SECONDS = 120;
/** A worker holds the old cluster while it reads the new, and never gives memory back. Past this it is not reused. */
const LARGE_INPUT = 16 * 2 ** 20;

/** Begun at once, so that the engine is compiled while the page is first drawn. */
const compiled = compile();

let worker: Worker | undefined;
/** What gives a new worker the cluster that the last one held. */
let lastLoad: Parameters<Calls["load"]> | undefined;
let holdsCluster = false;
let loadMs = 0;

async function compile(): Promise<WebAssembly.Module> {
  const wasm = new Blob([fromBase64(whynodeEngine.wasm)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "content-type": "application/wasm" } }));
}

function exchange(target: Worker, request: Request, stop: AbortSignal): Promise<Reply> {
  let timer: number;
  return new Promise<Reply>((resolve) => {
    const crash = `it gave no answer in ${PATIENCE_SECONDS} seconds`;
    timer = window.setTimeout(resolve, PATIENCE_SECONDS * 1000, { crash });
    stop.onabort = () => resolve({ crash: "it was stopped" });
    stop.throwIfAborted();
    target.onmessage = (event: MessageEvent<Reply>) => resolve(event.data);
    target.onerror = (event) => {
      event.preventDefault();
      resolve({ crash: event.message || "the worker failed" });
    };
    // Bytes are handed over, not copied.
    target.postMessage(
      request,
      request.args.flatMap((each) => (each instanceof Uint8Array ? each.buffer : [])),
    );
  }).finally(() => clearTimeout(timer));
}

function needsCluster({ method, args }: Request): boolean {
  return method === "load" ? args[0] === null : !["conclude", "decode", "receive", "redact"].includes(method);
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
  if (!worker) {
    const module = await compiled;
    const source = URL.createObjectURL(new Blob([whynodeEngine.worker], { type: "text/javascript" }));
    worker = new Worker(source);
    const started = await exchange(worker, { method: "start", args: [module] }, stop);
    URL.revokeObjectURL(source);
    if ("crash" in started) return started;
  }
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
  const reply = await deliver(request, stop).catch((error): Reply => ({ crash: String(error) }));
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
