// What the answers point at in the text.

import type { Diagnostic } from "@codemirror/lint";
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Findings } from "../state/cluster";

export const setSpotlight = StateEffect.define<{ from: number; to: number }>();

export const spotlightField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const range = transaction.effects.find((effect) => effect.is(setSpotlight))?.value;
    if (!range) return transaction.docChanged || transaction.selection ? Decoration.none : marks;
    const line = Decoration.line({ class: "cm-spotlight-line" }).range(transaction.newDoc.lineAt(range.from).from);
    const text = range.to > range.from ? [Decoration.mark({ class: "cm-spotlight" }).range(range.from, range.to)] : [];
    return Decoration.set([line, ...text], true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The marks for a file, or `null` if the findings are about a text that has since been edited. */
export function marksFor(fileId: number, doc: Text, { findings, files }: Findings): Diagnostic[] | null {
  const position = files.findIndex((file) => file.id === fileId);
  if (position >= 0 && !files[position]?.doc.eq(doc)) return null;
  return findings.flatMap(({ place, severity, message, remedy, code }) => {
    if (place?.file !== position) return [];
    const from = Math.min(place.from, doc.length);
    return {
      from,
      // An element can run for pages; its first line is mark enough.
      to: Math.min(place.to, doc.lineAt(from).to),
      severity: severity === "notice" ? "info" : severity,
      message: remedy ? `${message}\n${remedy}` : message,
      source: code,
    };
  });
}
