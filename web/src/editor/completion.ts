// Completes the names that the engine knows of the cluster.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { ask } from "../engine/client";
import { cluster } from "../state/cluster";

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\w#.:-]*/);
  if (!word || !cluster.value || (word.from === word.to && !context.explicit)) return null;
  // In XML, names stand only in the values of attributes; and a number is never the start of one.
  const before = context.state.sliceDoc(Math.max(word.from - 200, 0), word.from);
  const inMarkup = /<[^>]*$/.test(before) && !/=["']$/.test(before);
  if (!context.explicit && (inMarkup || /^[\d.-]/.test(word.text))) return null;
  const words = await ask("completions", []).catch(() => []);
  // Loose matches would turn the Enter that ends a line into a choice.
  const fitting = words.filter(({ label }) => label.startsWith(word.text) && label !== word.text);
  return { from: word.from, options: fitting.map(({ label, kind }) => ({ label, detail: kind })) };
}

export const completion: Extension = autocompletion({ override: [complete], icons: false });
