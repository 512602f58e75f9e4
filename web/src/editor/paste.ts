// Tells a paste that edits a text from one that may bring a whole new text.

import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { isLonger, MOST_LINES } from "../base/lines";
import type { InputFile } from "../workspace/files";
import { files, isExample } from "../workspace/workspace";

/** A cluster on one line, or a link to one, is longer than this. */
const LONGEST_PHRASE = 120;

export interface EditorPaste {
  text: string;
  file: InputFile;
  /** All of the file was selected, or it is empty. */
  coversAll: boolean;
  /** It may be meant to take the place of the file, or of the example. */
  mayBeWhole: boolean;
  /** Makes it a plain edit after all. */
  insert: () => void;
}

export function takePaste(id: number, take: (paste: EditorPaste) => void): Extension {
  return EditorView.domEventHandlers({
    paste(event, view) {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      const { from, to } = view.state.selection.main;
      const coversAll = from === 0 && to === view.state.doc.length;
      const isPhrase = text.length <= LONGEST_PHRASE && !isLonger(text, 1);
      // What is too long is refused there, where the editor would try to hold it.
      const mayBeWhole = coversAll || (isExample.value && !isPhrase) || isLonger(text, MOST_LINES);
      const file = files.value.find((each) => each.id === id);
      if (!file || (isPhrase && !mayBeWhole)) return false;
      const insert = () =>
        view.dispatch(view.state.replaceSelection(text), { userEvent: "input.paste", scrollIntoView: true });
      take({ text, file, coversAll, mayBeWhole, insert });
      return true;
    },
  });
}
