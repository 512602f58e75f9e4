// Turns a paste, or a file from the disk, into text.

import { isLonger, MOST_LINES } from "../base/lines";
import { ask } from "../engine/client";
import type { Incoming } from "../state/judge";
import type { Opened } from "./order";

/** Above the engine's own limit. A larger file is not even read. */
const MOST_BYTES = 128 * 2 ** 20;

export interface Unread {
  name: string;
  reason: string;
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function readFiles(files: File[]): Promise<{ opened: Opened[]; unread: Unread[] }> {
  const opened: Opened[] = [];
  const unread: Unread[] = [];
  for (const file of files) {
    await readFile(file).then(
      (read) => opened.push(read),
      (error) => unread.push({ name: file.name, reason: reasonOf(error) }),
    );
  }
  return { opened, unread };
}

/** The message of an error says what is wrong with the file. */
async function readFile(file: File): Promise<Opened> {
  if (file.size > MOST_BYTES) throw new RangeError("it is far past whynode's limit of 64 MiB in a file");
  const text = await ask("decode", [new Uint8Array(await file.arrayBuffer())]);
  requireFewLines(text);
  return { name: file.name, text, modified: file.lastModified };
}

/** The engine's places do not count a terminal's escape sequences, so the editor must not hold those. */
export async function readPaste(text: string): Promise<Incoming> {
  requireFewLines(text);
  return { text: text.includes("\x1b") ? await ask("decode", [new TextEncoder().encode(text)]) : text };
}

export function requireFewLines(text: string): void {
  if (isLonger(text, MOST_LINES)) throw new RangeError(`this passes the page's limit of ${MOST_LINES} lines in a file`);
}
