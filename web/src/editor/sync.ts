// Keeps an editor and the workspace alike. The editor has no history of its own: its edits are steps of the workspace's.

import { Annotation, type Extension, type Text, type Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { commonEnds } from "../base/text";
import { endRun } from "../workspace/history";
import { editFile } from "../workspace/workspace";

const fromWorkspace = Annotation.define<true>();

/** Keys of one manner make one step. Anything else, such as a paste or a cut, is a step by itself. */
function mannerOf(transaction: Transaction): string | undefined {
  if (transaction.isUserEvent("input.type")) return "typing";
  const deletes = ["delete.backward", "delete.forward"].some((event) => transaction.isUserEvent(event));
  return deletes ? "deleting" : undefined;
}

export function recordEdits(id: number): Extension {
  return EditorView.updateListener.of(({ transactions }) => {
    for (const transaction of transactions.filter((each) => !each.annotation(fromWorkspace))) {
      if (transaction.docChanged) editFile(id, transaction.newDoc, mannerOf(transaction));
      else if (transaction.selection && !transaction.selection.eq(transaction.startState.selection)) endRun();
    }
  });
}

/** Shows the text that an undo or a redo has brought back. Only what differs is changed, so that folds stay. */
export function showText(view: EditorView, doc: Text): void {
  if (view.state.doc.eq(doc)) return;
  const [old, next] = [view.state.doc.toString(), doc.toString()];
  const { head, tail } = commonEnds(old, next);
  view.dispatch({
    changes: { from: head, to: old.length - tail, insert: doc.slice(head, next.length - tail) },
    selection: { anchor: next.length - tail },
    scrollIntoView: true,
    annotations: fromWorkspace.of(true),
  });
}
