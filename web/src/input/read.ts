// Turns a paste, or files from the disk, into texts that the engine has judged.

import type { Finding, Reception } from "whynode-report";
import { isLonger, MOST_LINES } from "../base/lines";
import { ask } from "../engine/client";
import { sources } from "../state/cluster";
import { type InputFile, newFile, type Slot } from "../workspace/files";
import { scheduler } from "../workspace/workspace";

/** Above the engine's own limit. A larger file is not even read. */
const MOST_BYTES = 128 * 2 ** 20;

export interface Incoming {
  /** Absent for a paste. */
  name?: string;
  text: string;
}

export interface Judged extends Pick<Reception, "variables"> {
  /** The texts that belong in an editor. */
  files: InputFile[];
  /** Those, and the ones that only set variables, in the order given. */
  everyText: InputFile[];
  isOtherCluster: boolean;
  superseded: InputFile[];
  /** The first text that should not be taken, and why. `isMendable` if it looks like some form of input. */
  refused?: { name?: string; finding: Finding; isMendable: boolean };
}

/** The message of an error says what is wrong with the file. */
export async function readFile(file: File): Promise<Incoming> {
  if (file.size > MOST_BYTES) throw new RangeError("it is far past whynode's limit of 64 MiB in a file");
  const text = await ask("decode", [new Uint8Array(await file.arrayBuffer())]);
  requireFewLines(text);
  return { name: file.name, text };
}

/** The engine's places do not count a terminal's escape sequences, so the editor must not hold those. */
export async function readPaste(text: string): Promise<Incoming> {
  requireFewLines(text);
  return { text: text.includes("\x1b") ? await ask("decode", [new TextEncoder().encode(text)]) : text };
}

export function requireFewLines(text: string): void {
  if (isLonger(text, MOST_LINES)) throw new RangeError(`this passes the page's limit of ${MOST_LINES} lines in a file`);
}

/** Asks the engine what the texts are, and what they do to those that are `held`. */
export async function judge(incoming: Incoming[], held: InputFile[]): Promise<Judged> {
  const given = incoming.map(({ name = "", text }) => ({ name, content: text }));
  const { arrivals, other_cluster, superseded, variables } = await ask("receive", [sources(held), given]);
  const judged: Judged = {
    files: [],
    everyText: [],
    variables,
    isOtherCluster: other_cluster,
    superseded: held.filter((_, position) => superseded.includes(position)),
  };
  const fallback: Slot = scheduler.value === "swarm" ? "services" : "configuration";
  for (const [position, { name, text }] of incoming.entries()) {
    const { content = "unknown", supplement, refusal } = arrivals[position] ?? {};
    const isKnown = content !== "unknown" && content !== "variables";
    if (refusal) judged.refused ??= { name, finding: refusal, isMendable: isKnown };
    const slot = isKnown ? content : fallback;
    const isAddition =
      supplement && slot !== "tasks" && held.some((other) => other.slot === slot && !other.isSupplement);
    const file = { ...newFile(slot, text, name ?? (isAddition ? "Addition" : undefined)), isSupplement: supplement };
    judged.everyText.push(file);
    if (content !== "variables") judged.files.push(file);
  }
  return judged;
}
