// CodeMirror, set up for cluster input.

import { deleteLine, moveLineDown, moveLineUp, standardKeymap, toggleComment } from "@codemirror/commands";
import { foldKeymap } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, type KeyBinding, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { chooseAt } from "../state/view";
import { type InputFile, isRequirements, textOf } from "../workspace/files";
import { HINTS } from "../workspace/hints";
import { completion } from "./completion";
import { foldElements, folding } from "./folds";
import { languageOf } from "./language";
import { spotlightField } from "./marks";
import { type EditorPaste, takePaste } from "./paste";
import { recordEdits } from "./sync";
import { verdictMarks } from "./verdicts";
import { wrapping } from "./wrapping";

const LINE_KEYS: KeyBinding[] = [
  { key: "Alt-ArrowUp", run: moveLineUp },
  { key: "Alt-ArrowDown", run: moveLineDown },
  { key: "Shift-Mod-k", run: deleteLine },
  { key: "Mod-/", run: toggleComment },
];

export function createState(file: InputFile, onPaste: (paste: EditorPaste) => void): EditorState {
  const { label, command, others = "" } = HINTS[file.slot];
  const extensions = [
    isRequirements(file) ? [] : lintGutter(),
    lineNumbers(),
    folding,
    search({ top: true }),
    highlightSelectionMatches({ minSelectionLength: 3 }),
    completion,
    languageOf(file),
    spotlightField,
    isRequirements(file)
      ? [verdictMarks, EditorView.lineWrapping, placeholder(others)]
      : [wrapping, placeholder(`Paste the output of\n\n  ${command}\n\n${others}`)],
    keymap.of([...standardKeymap, ...LINE_KEYS, ...searchKeymap, ...foldKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", "data-slot": file.slot }),
    takePaste(file.id, onPaste),
    recordEdits(file.id),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      const { empty, head } = state.selection.main;
      if (!docChanged && empty && transactions.some((each) => each.isUserEvent("select"))) void chooseAt(file.id, head);
    }),
  ];
  // The status is most of a CIB, and nobody edits it. An example also folds what stands before its constraints.
  const folded = file.isExample ? ["crm_config", "resources", "status"] : ["status"];
  return foldElements(EditorState.create({ doc: file.doc, extensions }), textOf(file), folded);
}
