// The names under which texts are saved.

const EXTENSIONS: [RegExp, string][] = [
  [/^\s*</, "xml"],
  [/^\s*[[{]/, "json"],
  [/^services:/m, "yml"],
];

/** An unpacked file keeps its name on the page, and a paste has only a title. What is saved is named for what it is. */
export function textFileName({ name, text }: { name: string; text: string }, prefix?: string): string {
  const unpacked = name.replace(/\.(bz2|gz)$/, "");
  const extension = EXTENSIONS.find(([pattern]) => pattern.test(text))?.[1] ?? "txt";
  const whole = /\.[a-z]\w*$/i.test(unpacked)
    ? unpacked
    : `${unpacked.toLowerCase().replaceAll(" ", "-")}.${extension}`;
  return !prefix || whole.includes(`${prefix}-`) ? whole : `${prefix}-${whole}`;
}
