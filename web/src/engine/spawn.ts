// Starts workers on the compiled engine, and exchanges messages with one.

import xz from "xz-decompress";
import { fromBase64 } from "../base/bytes";
import type { Reply, Request } from "./protocol";

/** Begun at once, so that the engine is compiled while the page is first drawn. */
const compiled = compile();

async function compile(): Promise<WebAssembly.Module> {
  const wasm = new xz.XzReadableStream(new Blob([fromBase64(whynodeEngine.wasm)]).stream());
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "content-type": "application/wasm" } }));
}

export async function spawn(stop: AbortSignal): Promise<Worker> {
  const module = await compiled;
  const source = URL.createObjectURL(new Blob([whynodeEngine.worker], { type: "text/javascript" }));
  const worker = new Worker(source);
  const started = await exchange(worker, { method: "start", args: [module] }, stop);
  URL.revokeObjectURL(source);
  if (!("crash" in started)) return worker;
  worker.terminate();
  throw new Error(started.crash);
}

/** The request must be the only one under way. `stop` ends it as a crash would. */
export function exchange<Progress extends { phase: string }>(
  target: Worker,
  request: Request,
  stop: AbortSignal,
  onProgress?: (progress: Progress) => void,
): Promise<Reply> {
  return new Promise<Reply>((resolve) => {
    const stopped = { crash: "it was stopped" };
    if (stop.aborted) return resolve(stopped);
    stop.onabort = () => resolve(stopped);
    target.onmessage = ({ data }: MessageEvent<Reply | Progress>) =>
      "phase" in data ? onProgress?.(data) : resolve(data);
    target.onerror = (event) => {
      event.preventDefault();
      resolve({ crash: event.message || "the worker failed" });
    };
    // Bytes are handed over, not copied.
    target.postMessage(
      request,
      request.args.flatMap((each) => (each instanceof Uint8Array ? each.buffer : [])),
    );
  });
}
