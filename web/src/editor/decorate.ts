// Decorations that are made anew for whatever is in view.

import type { Extension } from "@codemirror/state";
import { type DecorationSet, type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

/** Decorates only what is in view, so that a key costs the same in a file of any size. */
export function decorateView(decorate: (view: EditorView) => DecorationSet): Extension {
  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.decorations = decorate(view);
      },
    }),
    { decorations: ({ decorations }) => decorations },
  );
}
