// The page's limit on the lines of a file.

/** The editor keeps a string for each line, so a file of little else than line ends would exhaust the tab. */
export const MOST_LINES = 5_000_000;

/** Counts without splitting. */
export function isLonger(text: string, lines: number): boolean {
  const ends = /\r\n?|\n/g;
  for (let count = 0; count < lines; count++) if (!ends.test(text)) return false;
  return ends.lastIndex < text.length;
}
