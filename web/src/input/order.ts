// The order of files that are opened together. A file chooser gives none.

import type { Incoming } from "../state/judge";

export type Opened = Incoming & { name: string; modified: number };

const OPENING = 2 ** 16;
/** The attributes of `<cib>` that tell a later state from an earlier one, the weightiest first. */
const AGE = ["admin_epoch", "epoch", "num_updates", "execution-date"];

const names = new Intl.Collator("en", { numeric: true });

/**
 * CIBs go from the oldest to the newest: by their versions, else by a number or a word such as "before" in their
 * names, else by the files' dates. Other files go by name, a base first: compose.yml, then compose.prod.yml.
 */
export function inOrder(files: Opened[], isCib: (file: Opened) => boolean): Opened[] {
  const byName = files.toSorted((a, b) => names.compare(stem(a.name), stem(b.name)));
  const cibs = byName.filter(isCib);
  const isNumbered = new Set(cibs.map(({ name }) => stem(name).replace(/\d+/g, ""))).size === 1;
  const ages = new Map(cibs.map((file) => [file, ageOf(file.text)]));
  const known = AGE.map((_, at) => at).filter((at) => cibs.every((file) => !Number.isNaN(ages.get(file)?.[at])));
  const byAge = (a: Opened, b: Opened) =>
    known.map((at) => (ages.get(a)?.[at] ?? 0) - (ages.get(b)?.[at] ?? 0)).find(Boolean) ?? 0;
  cibs.sort((a, b) => byAge(a, b) || (isNumbered ? 0 : turnOf(a) - turnOf(b) || a.modified - b.modified));
  return [...cibs, ...byName.filter((file) => !isCib(file))];
}

function turnOf({ name }: Opened): number {
  const words = name.toLowerCase().split(/[^a-z]+/);
  const says = (...some: string[]) => Number(some.some((word) => words.includes(word)));
  return says("after", "new") - says("before", "old", "orig");
}

function stem(name: string): string {
  return name.replace(/(\.[a-z]\w*)?(\.gz|\.bz2)?$/i, "");
}

/** `NaN` for each attribute that the text lacks. */
function ageOf(text: string): number[] {
  const [root = ""] = /<cib\s[^>]*/.exec(text.slice(0, OPENING)) ?? [];
  return AGE.map((name) => Number(new RegExp(`\\s${name}=["'](\\d+)`).exec(root)?.[1]));
}
