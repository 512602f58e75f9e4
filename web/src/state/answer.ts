// Hooks that keep a component's answer up to date with the cluster.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Finding } from "whynode-report";
import { ask, findingsOf } from "../engine/client";
import type { Calls, Excerpt, ExcerptQuery, SessionCalls } from "../engine/protocol";
import { cluster, shownExcerpt } from "./cluster";

export interface Answer<Value> {
  value?: Value;
  refusal?: Finding[];
}

const NO_ANSWER: Answer<never> = {};

/**
 * Asks while the component is shown, and again when the cluster or the arguments change. The last answer stays until
 * the next arrives, so that nothing flickers. Without arguments, nothing is asked.
 */
export function useAnswer<Method extends keyof SessionCalls | "excerpt">(
  method: Method,
  args: Parameters<Calls[Method]> | null,
): Answer<ReturnType<Calls[Method]>> {
  const [answer, setAnswer] = useState<Answer<ReturnType<Calls[Method]>>>(NO_ANSWER);
  const about = cluster.value;
  useLayoutEffect(() => {
    if (!args || !about) return setAnswer(NO_ANSWER);
    const abort = new AbortController();
    // Answers come in the order asked, so even one that is outdated is newer than what is shown.
    ask(method, args, abort.signal).then(
      (value) => setAnswer({ value }),
      (error) => abort.signal.aborted || setAnswer({ refusal: findingsOf(error) }),
    );
    return () => abort.abort();
  }, [method, JSON.stringify(args), about]);
  return args ? answer : NO_ANSWER;
}

/** Like `useAnswer`, for the one table that is on the screen. */
export function useExcerpt(query: ExcerptQuery): Answer<Excerpt> {
  const key = JSON.stringify(query);
  useLayoutEffect(() => {
    shownExcerpt.value = query;
    return () => {
      shownExcerpt.value = undefined;
    };
  }, [key]);
  const about = cluster.value;
  const brought = JSON.stringify(about?.excerptQuery) === key ? about?.excerpt : null;
  const asked = useAnswer("excerpt", brought ? null : [query]);
  const last = useRef<Excerpt | undefined>(undefined);
  last.current = brought ?? asked.value ?? last.current;
  return { value: last.current, refusal: asked.refusal };
}
