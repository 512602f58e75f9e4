// Adds to the requirements that are written.

import { type InputFile, isBlank, isRequirements, newFile, textOf, withFile } from "./files";
import { changeFiles, frontOf } from "./workspace";

/** Adds the lines that `held` lacks, as one step. Tells whether there were any. */
export function appendRequirements(label: string, text: string, held: InputFile[]): boolean {
  const lists = held.filter(isRequirements);
  const known = new Set(["", ...lists.flatMap(({ doc }) => [...doc.iterLines()].map((line) => line.trim()))]);
  const lines = text.split("\n").filter((line) => !known.has(line.trim()));
  if (lines.length === 0) return false;
  const front = frontOf(lists);
  const before = front && !isBlank(front) ? [textOf(front).trimEnd()] : [];
  const next = newFile("requirements", [...before, ...lines, ""].join("\n"));
  const edited = held.map((file) => (file === front ? { ...file, doc: next.doc } : file));
  changeFiles(label, front ? edited : withFile(held, next));
  return true;
}
