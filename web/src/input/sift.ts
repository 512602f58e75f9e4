// Reads files that are opened together, puts them in order, and leaves out those that the rest can do without.

import { type Judged, judge } from "../state/judge";
import type { InputFile } from "../workspace/files";
import { inOrder, type Opened } from "./order";
import type { Unread } from "./read";

interface Sifted {
  judged: Judged;
  leftOut: Unread[];
  /** Whether files that could not even be decoded may be left out too. */
  toleratesJunk: boolean;
}

/**
 * A damaged file must not block a series, nor a README its folder. Any other damaged file, such as an overlay, would
 * change the answer by its absence, so it stays to be refused.
 */
export async function sift(opened: Opened[], held: InputFile[], from: "folder" | "files"): Promise<Sifted> {
  const first = await judge(opened, held);
  const refusalOf = (file: Opened) => first.refusals[opened.indexOf(file)];
  const isCib = (file: Opened) => {
    const { slot, isSupplement } = first.everyText[opened.indexOf(file)] ?? {};
    return slot === "configuration" && !isSupplement;
  };
  const readable = opened.filter((file) => !refusalOf(file));
  const isSeries = readable.filter(isCib).length > 1;
  const toleratesJunk = isSeries || (from === "folder" && readable.length > 0);
  const leftOut = opened.flatMap((file) => {
    const refused = refusalOf(file);
    const isSpare = refused && (refused.isMendable ? isSeries && isCib(file) : toleratesJunk);
    return isSpare ? { file, name: file.name, reason: refused.finding.message } : [];
  });
  const kept = opened.filter((file) => !leftOut.some((each) => each.file === file));
  const taken = inOrder(kept, isCib);
  const isSame = opened.every((file, position) => file === taken[position]);
  return { judged: isSame ? first : await judge(taken, held), leftOut, toleratesJunk };
}
