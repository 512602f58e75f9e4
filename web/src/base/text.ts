// Finds its way between two versions of a text.

/** How many characters the two share at their starts, and then at their ends. */
export function commonEnds(old: string, next: string): { head: number; tail: number } {
  const shorter = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === next[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  return { head, tail };
}

/** Where the line that holds `offset` has gone. If it was itself edited and cannot be told, `undefined`. */
export function follow(offset: number, old: string, next: string): number | undefined {
  const { head, tail } = commonEnds(old, next);
  const start = offset === 0 ? 0 : old.lastIndexOf("\n", offset - 1) + 1;
  const end = old.indexOf("\n", offset);
  const line = old.slice(start, end < 0 ? undefined : end);
  if (start + line.length < head) return offset;
  if (start >= old.length - tail) return offset + next.length - old.length;
  const found = next.indexOf(line);
  if (found >= 0 && found === next.lastIndexOf(line)) return found + offset - start;
  if (offset < head) return offset;
  return offset >= old.length - tail ? offset + next.length - old.length : undefined;
}
