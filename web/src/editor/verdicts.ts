// Colours each requirement by what came of it, and says at its line why it does not hold.

import { type Extension, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";
import { effect } from "@preact/signals";
import { h, render } from "preact";
import { isOutdated, type LineVerdict, verdicts } from "../state/requirements";
import { RULINGS } from "../ui/looks";
import { Prose } from "../ui/text";

/** Marking more lines at each key would hold up typing. The tab has them all. */
const MOST_LINES = 2000;

interface Marks {
  byText: Map<string, LineVerdict>;
  isOutdated: boolean;
}

class Note extends WidgetType {
  constructor(
    readonly text: string,
    readonly className: string,
  ) {
    super();
  }

  override eq(other: Note): boolean {
    return other.text === this.text && other.className === this.className;
  }

  toDOM(): HTMLElement {
    const note = Object.assign(document.createElement("p"), { className: `ruling-note ${this.className}` });
    render(h(Prose, { text: this.text }), note);
    return note;
  }
}

function noteOn(verdict: LineVerdict): string | undefined {
  if ("refusal" in verdict) return `Refused: ${verdict.refusal.message}. ${verdict.refusal.remedy ?? ""}`;
  const { ruling, counterexamples, doubts } = verdict.judgement;
  return { holds: undefined, broken: counterexamples[0]?.headline, undecided: `Undecided. ${doubts[0] ?? ""}` }[ruling];
}

function decorate(doc: Text, marks: Marks): Range<Decoration>[] {
  const ranges: Range<Decoration>[] = [];
  for (let number = 1; number <= Math.min(doc.lines, MOST_LINES); number++) {
    const { from, to, text } = doc.line(number);
    const verdict = marks.byText.get(text.trim());
    if (!verdict) continue;
    const ruling = "refusal" in verdict ? "refused" : verdict.judgement.ruling;
    const [tone, sign] = marks.isOutdated && ruling !== "refused" ? ["plain", "…"] : RULINGS[ruling];
    const attributes = { "data-sign": sign, "data-ruling": tone === "plain" ? "outdated" : ruling };
    ranges.push(Decoration.line({ class: `ruled ${tone}`, attributes }).range(from));
    const note = noteOn(verdict);
    if (note) ranges.push(Decoration.widget({ widget: new Note(note, tone), block: true, side: 1 }).range(to));
  }
  return ranges;
}

const setMarks = StateEffect.define<Marks>();

const marksField = StateField.define<Marks>({
  create: () => ({ byText: new Map(), isOutdated: false }),
  update: (marks, { effects }) => effects.find((each) => each.is(setMarks))?.value ?? marks,
  provide: (field) =>
    EditorView.decorations.compute([field, "doc"], (state) =>
      Decoration.set(decorate(state.doc, state.field(field)), true),
    ),
});

const follower = ViewPlugin.define((view) => {
  let isAlive = true;
  const stop = effect(() => {
    const effects = setMarks.of({ byText: verdicts.value, isOutdated: isOutdated.value });
    // An edit changes these while the view is still taking it.
    queueMicrotask(() => isAlive && view.dispatch({ effects }));
  });
  return {
    destroy() {
      isAlive = false;
      stop();
    },
  };
});

export const verdictMarks: Extension = [marksField, follower];
