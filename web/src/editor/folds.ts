// Folding by indent, which serves XML, JSON, YAML and listings alike.

import { codeFolding, foldEffect, foldGutter, foldService } from "@codemirror/language";
import type { EditorState, Extension, Line, Text } from "@codemirror/state";

/** Where the lines after `first` that are indented further end, at most `most` of them. A closing tag stays in sight. */
function endOfBlock(doc: Text, first: Line, most: number): number {
  const depth = first.text.search(/\S/);
  let to = first.to;
  if (depth < 0 || first.number === doc.lines) return to;
  let [start, left] = [to + 1, most];
  for (const text of doc.iterLines(first.number + 1)) {
    const indent = text.search(/\S/);
    if (indent >= 0 && indent <= depth) return to > first.to && /^\s*(<\/|[\]}])/.test(text) ? start + indent : to;
    if (indent >= 0) to = start + text.length;
    if (indent >= 0 && --left === 0) break;
    start += text.length + 1;
  }
  return to;
}

const foldByIndent = foldService.of(({ doc }, lineStart, from) => {
  const first = doc.lineAt(lineStart);
  if (first.to !== from || endOfBlock(doc, first, 1) === from) return null;
  let end: number | undefined;
  // The gutter asks about each line in view at each key, and never reads the end, which may be a million lines away.
  return {
    from,
    get to() {
      end ??= endOfBlock(doc, first, doc.lines);
      return end;
    },
  };
});

export const folding: Extension = [foldGutter(), codeFolding(), foldByIndent];

/** Folds the content of the XML elements with these names, in the state of `text`. */
export function foldElements(state: EditorState, text: string, names: string[]): EditorState {
  const effects = names.flatMap((name) => {
    const [start, to] = [text.indexOf(`<${name}>`), text.lastIndexOf(`</${name}>`)];
    const from = start + `<${name}>`.length;
    return start >= 0 && to > from ? foldEffect.of({ from, to }) : [];
  });
  return state.update({ effects }).state;
}
