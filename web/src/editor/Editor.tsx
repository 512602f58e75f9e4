// Shows one file in CodeMirror, with the marks and the spotlight that the answers put on it.

import { setDiagnostics } from "@codemirror/lint";
import type { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { problems, refusal } from "../state/cluster";
import { spotlight } from "../state/view";
import type { InputFile } from "../workspace/files";
import { files } from "../workspace/workspace";
import { createState } from "./extensions";
import { marksFor, setSpotlight } from "./marks";
import type { EditorPaste } from "./paste";
import { showText } from "./sync";

/** Keeps the cursor and the folds of the files that are not in front. */
const resting = new Map<number, EditorState>();

files.subscribe((present) => {
  for (const id of resting.keys()) if (!present.some((file) => file.id === id)) resting.delete(id);
});

export function Editor({ file, onPaste }: { file: InputFile; onPaste: (paste: EditorPaste) => void }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useMemo(() => new EditorView(), []);

  useLayoutEffect(() => {
    host.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  // An edit of the same file must not start its state anew.
  useLayoutEffect(() => {
    view.setState(resting.get(file.id) ?? createState(file, onPaste));
    view.scrollDOM.scrollTo(0, 0);
    return () => void resting.set(file.id, view.state);
  }, [view, file.id]);

  useLayoutEffect(() => showText(view, file.doc), [view, file.id, file.doc]);

  const findings = refusal.value ?? problems.value;
  useEffect(() => {
    const marks = findings ? marksFor(file.id, view.state.doc, findings) : [];
    if (marks) view.dispatch(setDiagnostics(view.state, marks));
  }, [view, file.id, findings]);

  const shown = spotlight.value;
  useEffect(() => {
    if (shown?.file !== file.id) return;
    const from = Math.min(shown.from, view.state.doc.length);
    const to = Math.min(shown.to, view.state.doc.length);
    const scroll = EditorView.scrollIntoView(from, { y: "center", x: "start", xMargin: 120 });
    // A cursor inside a fold opens it.
    view.dispatch({ selection: { anchor: from }, effects: [setSpotlight.of({ from, to }), scroll] });
    // On a phone that would raise the keyboard over the line.
    if (!matchMedia("(pointer: coarse)").matches) view.focus();
    spotlight.value = null;
  }, [view, file.id, shown]);

  return <div class="editor" ref={host} />;
}
