// Wraps long lines under their own indent. A constraint's score comes last on its line, and would be out of sight.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, MatchDecorator } from "@codemirror/view";
import { decorateView } from "./decorate";

const DEEPEST = 20;
const HANG = 4;

function hangingIndents({ state, visibleRanges }: EditorView): DecorationSet {
  const lines = new RangeSetBuilder<Decoration>();
  let position = 0;
  for (const { from, to } of visibleRanges) {
    for (position = Math.max(position, from); position <= to; ) {
      const line = state.doc.lineAt(position);
      const indent = line.text.slice(0, DEEPEST).search(/[^ ]|$/) + HANG;
      lines.add(line.from, line.from, Decoration.line({ attributes: { style: `--hang: ${indent}ch` } }));
      position = line.to + 1;
    }
  }
  return lines.finish();
}

/** Else a line may break between the sign and INFINITY. */
const shortValues = new MatchDecorator({
  regexp: /"[^"\s]{0,24}"/g,
  decoration: Decoration.mark({ class: "tok-word" }),
});

export const wrapping: Extension = [
  EditorView.lineWrapping,
  decorateView(hangingIndents),
  decorateView((view) => shortValues.createDeco(view)),
];
