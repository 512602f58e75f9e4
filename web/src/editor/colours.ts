// Colours what is in view. Patterns do here: the engine is the parser, and three grammars would not fit the size budget.

import { EditorState, type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView } from "@codemirror/view";
import type { InputFile } from "../workspace/files";
import { decorateView } from "./decorate";

/** How far before the view a token that reaches into it can start. */
const LOOK_BACK = 5000;

interface Syntax {
  /** The name of the group that matches is the token's class. */
  tokens: RegExp;
  /** Where to start reading, in the text that comes before the view. */
  start(before: string): number;
  commentTokens: object;
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), "gm");
}

const XML: Syntax = {
  tokens: anyOf(
    /(?<comment><!--[\s\S]*?(?:-->|$(?![\s\S])))/,
    /(?<mark><[/?]?|[/?]?>|=)/,
    /(?<word>"[^"\s]{0,24}")/,
    /(?<string>"[^"\n]*"|'[^'\n]*')/,
    /(?<key>[\w:.-]+(?==))/,
    /(?<name>[\w:.-]+)/,
  ),
  start(before) {
    const comment = before.lastIndexOf("<!--");
    return comment > before.lastIndexOf("-->") ? comment : before.lastIndexOf("<");
  },
  commentTokens: { block: { open: "<!--", close: "-->" } },
};

/** JSON and YAML. */
const DATA: Syntax = {
  tokens: anyOf(
    /(?<comment>#.*)/,
    /(?<key>"(?:[^"\\\n]|\\.)*"(?= *:)|[\w.<][\w.<-]*(?=:(?:\s|$)))/,
    /(?<string>"(?:[^"\\\n]|\\.)*"|'[^'\n]*')/,
    /(?<number>(?:-?\d+(?:\.\d+)?|true|false|null)(?=[\s,\]}]|$))/,
    /(?<mark>[[\]{},:-])/,
    /[^\s,[\]{}]+/,
  ),
  start: (before) => before.lastIndexOf("\n"),
  commentTokens: { line: "#" },
};

const MARKS = ["comment", "mark", "word", "string", "key", "name", "number"].map((name) => ({
  name,
  mark: Decoration.mark({ class: `tok-${name}` }),
}));

function colour({ state, visibleRanges }: EditorView, syntax: Syntax): DecorationSet {
  const marks = new RangeSetBuilder<Decoration>();
  for (const { from, to } of visibleRanges) {
    const before = state.sliceDoc(Math.max(from - LOOK_BACK, 0), from);
    const start = from - before.length + Math.max(syntax.start(before), 0);
    for (const { 0: text, index, groups } of state.sliceDoc(start, to).matchAll(syntax.tokens)) {
      const found = MARKS.find(({ name }) => groups?.[name]);
      const end = start + index + text.length;
      if (found && end > from) marks.add(Math.max(start + index, from), end, found.mark);
    }
  }
  return marks.finish();
}

function syntaxOf({ slot, doc }: InputFile): Syntax | null {
  const start = doc.sliceString(0, 4000);
  if (slot === "configuration") return start === "" || /<\w+[\s>]/.test(start) ? XML : null;
  return slot === "services" || /^\s*[[{]/.test(start) ? DATA : null;
}

export function coloursFor(file: InputFile): Extension {
  const syntax = syntaxOf(file);
  if (!syntax) return [];
  const { commentTokens } = syntax;
  return [decorateView((view) => colour(view, syntax)), EditorState.languageData.of(() => [{ commentTokens }])];
}
