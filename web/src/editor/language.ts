// Chooses the grammar that colours a file. It is only for show: the engine is the parser.

import { jsonLanguage } from "@codemirror/lang-json";
import { xmlLanguage } from "@codemirror/lang-xml";
import { yamlLanguage } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { InputFile } from "../workspace/files";

/** A grammar must read all that comes before the view, which in a longer text would hold up typing. */
const MOST_CHARACTERS = 2_000_000;

const colours = syntaxHighlighting(
  tagHighlighter([
    { tag: tags.comment, class: "tok-comment" },
    { tag: [tags.punctuation, tags.operator, tags.meta], class: "tok-mark" },
    { tag: [tags.tagName, tags.labelName], class: "tok-name" },
    { tag: tags.propertyName, class: "tok-key" },
    { tag: tags.string, class: "tok-string" },
    { tag: [tags.number, tags.bool, tags.null], class: "tok-number" },
  ]),
);

export function languageOf({ slot, doc }: InputFile): Extension {
  if (doc.length > MOST_CHARACTERS) return [];
  const start = doc.sliceString(0, 4000);
  if (slot === "configuration") return start === "" || /<\w+[\s>]/.test(start) ? [xmlLanguage, colours] : [];
  if (/^\s*[[{]/.test(start)) return [jsonLanguage, colours];
  return slot === "services" ? [yamlLanguage, colours] : [];
}
