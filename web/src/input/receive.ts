// The ways in for text: a paste on the page or in an editor, files that are opened or dropped, and a shared link.
// What a text is, and whether it replaces another or adds to it, is for the engine to say.

import { isLonger } from "../base/lines";
import type { EditorPaste } from "../editor/paste";
import { ask } from "../engine/client";
import type { DiskFile } from "../engine/protocol";
import { isShared, readShared } from "../share/format";
import { type Incoming, type Judged, judge } from "../state/judge";
import { announce, notice } from "../state/view";
import { type InputFile, isBlank } from "../workspace/files";
import { markSaved } from "../workspace/saved";
import { filled, isExample, replaceFile } from "../workspace/workspace";
import { add, admit, beginCluster, showAnswerTo } from "./admit";
import { filesUnder, lookAt, openArchive } from "./archives";
import { readFile, readPaste, requireFewLines } from "./read";

/** A paste of more lines in an untouched example is the user's own cluster, even if it is only a part of one. */
const EDIT_LINES = 14;
const OPENING = 2 ** 16;

/** Whether new files take the place of those that they supersede, or go beside them. */
export type Purpose = "open" | "add";

let underWay: Promise<unknown> = Promise.resolve();

/** Each text must be judged beside those that came before it, so they take turns. */
function inTurn<Result>(subject: string, receive: () => Promise<Result>): Promise<Result | undefined> {
  const result = underWay.then(receive).catch((error) => void complain(subject, error));
  underWay = result;
  return result;
}

function complain(subject: string, error: unknown): void {
  notice.value = { text: `${subject} cannot be read: ${error instanceof Error ? error.message : error}.` };
}

/** The texts that new ones are judged beside. An example gives way to anything. */
function ownFiles(): InputFile[] {
  return filled.value.filter((file) => !file.isExample);
}

/** Runs `take`, unless a text is refused. One that may only need mending can be taken all the same. */
function unlessRefused({ refused }: Judged, take: () => void): void {
  if (!refused) {
    take();
    return;
  }
  const { name = "The paste", finding, isMendable } = refused;
  const line = isMendable && finding.place ? ` (line ${finding.place.line})` : "";
  notice.value = {
    text: `${name} was refused: ${finding.message}${line}. Nothing has changed.`,
    remedy: finding.remedy,
    action: isMendable ? { label: "Open it anyway", run: take } : undefined,
  };
}

async function openShared(text: string): Promise<void> {
  const { files: documents, focus, settings, changes, stacks } = await readShared(text);
  for (const document of documents) requireFewLines(document.text);
  // Nothing is refused: what was shared may be the very text that could not be read.
  const { everyText } = await judge(documents, []);
  const files = everyText.map((text, at) => ({ ...text, stack: stacks?.find(({ file }) => file === at)?.name }));
  const front = files[focus ?? -1];
  markSaved(...files.map(({ doc }) => doc), settings, changes);
  beginCluster("A shared cluster", "opening what was shared", {
    files,
    settings,
    changes,
    recent: front ? [front.id] : [],
  });
}

/** Whether it could be opened. */
export async function receiveShared(text: string): Promise<boolean> {
  return (await inTurn("What was shared", () => openShared(text).then(() => true))) ?? false;
}

function receivePaste(text: string, take: (judged: Judged) => void): void {
  if (isShared(text)) {
    void receiveShared(text);
    return;
  }
  void inTurn("The paste", async () => {
    // A report's one long text file is known by its first lines.
    const asFile = (content: string) => [{ file: new File([content], "The paste") }];
    if (await ask("isArchive", [asFile(text.slice(0, OPENING))])) return openArchive(asFile(text));
    take(await judge([await readPaste(text)], ownFiles()));
  });
}

function admitPaste(judged: Judged): void {
  unlessRefused(judged, () => admit("the paste", judged));
}

/** A paste in an editor that may be meant for more than an edit. */
export function receiveInEditor({ text, file, coversAll, insert }: EditorPaste): void {
  receivePaste(text, (judged) => {
    const [pasted] = judged.files;
    const isSnippet = (judged.refused || pasted?.isSupplement) && !isLonger(text, EDIT_LINES);
    const isForHere = pasted?.slot === file.slot && !isExample.value;
    const isOneOfSeveral = filled.value.some(
      (other) => other.id !== file.id && other.slot === file.slot && !other.isSupplement,
    );
    // An empty editor has nothing to lose, and marks what is wrong in the text.
    if ((judged.refused && isBlank(file)) || (isSnippet && !coversAll)) insert();
    else if (!isForHere || (judged.isOtherCluster && !isOneOfSeveral)) admitPaste(judged);
    else unlessRefused(judged, () => pasteOver(file, pasted));
  });
}

function pasteOver(file: InputFile, pasted: InputFile): void {
  replaceFile("the paste", file, pasted);
  if (!isBlank(file)) announce(`Replaced ${file.name}.`);
  showAnswerTo([pasted]);
}

/** Two scheduler inputs, and any that are added, are compared in the editor and make no series. */
async function isArchive(files: DiskFile[], purpose: Purpose): Promise<boolean> {
  const groups = purpose === "open" && files.length > 2 ? [files] : files.map((file) => [file]);
  return (await Promise.all(groups.map((group) => ask("isArchive", [group])))).includes(true);
}

export async function receiveFiles(given: File[], purpose: Purpose): Promise<void> {
  if (given.length === 0) return;
  await inTurn("What was opened", async () => {
    const onDisk = await lookAt(given);
    if (await isArchive(onDisk, purpose)) return openArchive(onDisk);
    const incoming: Incoming[] = [];
    // By number, since pe-input-9 comes before pe-input-10.
    for (const file of given.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
      const read = await readFile(file).catch((error) => complain(file.name, error));
      if (!read) return;
      if (isShared(read.text)) return openShared(read.text);
      incoming.push(read);
    }
    const judged = await judge(incoming, purpose === "add" ? filled.value : ownFiles());
    markSaved(...judged.files.map(({ doc }) => doc));
    const label = `opening ${incoming.length === 1 ? incoming[0]?.name : "the files"}`;
    unlessRefused(judged, () => (purpose === "add" ? add : admit)(label, judged));
  });
}

function receiveDropped({ items, files }: DataTransfer): void {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) {
    void receiveFiles([...files], "open");
    return;
  }
  void inTurn("The folder", async () => {
    const found = await Promise.all(entries.map(filesUnder)).catch(() => {
      throw new Error("this browser gives no dropped folder to a page on the disk, so use Add, Folder");
    });
    await openArchive(found.flat());
  });
}

/** Makes the whole page a place to paste and drop. */
export function listenForInput(): void {
  document.addEventListener("paste", (event) => {
    const fields = "input:not([type=file]), textarea, .cm-editor, dialog";
    const isTyping = event.target instanceof Element && event.target.closest(fields);
    if (isTyping || event.defaultPrevented || !event.clipboardData) return;
    const text = event.clipboardData.getData("text/plain");
    const files = [...event.clipboardData.files];
    if (text.trim() || files.length === 0) receivePaste(text, admitPaste);
    else void receiveFiles(files, "open");
  });

  const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  const showTarget = (shown: boolean) => document.body.classList.toggle("dropping", shown);
  document.addEventListener("dragover", (event) => {
    if (showTarget(carriesFiles(event))) event.preventDefault();
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  const drop = (event: DragEvent) => {
    showTarget(false);
    if (!carriesFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.dataTransfer) receiveDropped(event.dataTransfer);
  };
  // Before the editor, which would insert a file's text at the cursor.
  document.addEventListener("drop", drop, { capture: true });
}
