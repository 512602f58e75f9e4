// Runs the failure sweep for a component, and gives its results as they come.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Aftermath, Conclusion, Finding, Sweep, SweepOptions } from "whynode-report";
import { ask, findingsOf } from "../engine/client";
import { cluster } from "./cluster";

/** A small cluster gives hundreds of results in a second, and drawing each would take longer than finding it. */
const REDRAW_MS = 100;

interface Progress {
  sweep?: Sweep;
  results: Aftermath[];
  /** Once every failure has been tried. */
  conclusion?: Conclusion;
  refusal?: Finding[];
}

/** Tries one failure at a time, so that other questions get their turn between two. */
export function useSweep(options: SweepOptions, state: "running" | "cancelled"): Progress {
  const [, redraw] = useState({});
  // Another cluster or other options start the sweep anew.
  const progress = useMemo<Progress>(() => ({ results: [] }), [cluster.value, options]);
  useLayoutEffect(() => {
    const abort = new AbortController();
    const run = async () => {
      progress.sweep ??= await ask("sweep", [options], abort.signal);
      redraw({});
      let drawn = 0;
      for (const scenario of state === "running" ? progress.sweep.scenarios.slice(progress.results.length) : []) {
        const aftermath = await ask("aftermath", [scenario, options], abort.signal);
        abort.signal.throwIfAborted();
        progress.results.push(aftermath);
        if (performance.now() - drawn < REDRAW_MS) continue;
        drawn = performance.now();
        redraw({});
      }
      if (progress.results.length < progress.sweep.scenarios.length) return;
      const [services, doubt] = [progress.sweep.services.length, cluster.peek()?.summary.doubt];
      progress.conclusion = await ask("conclude", [services, progress.results, doubt], abort.signal);
    };
    run()
      .catch((error) => {
        if (!abort.signal.aborted) progress.refusal = findingsOf(error);
      })
      .then(() => redraw({}));
    return () => abort.abort();
  }, [progress, options, state]);
  return { ...progress, results: [...progress.results] };
}
