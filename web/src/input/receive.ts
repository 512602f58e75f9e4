// The ways in for text: a paste on the page or in an editor, files that are opened or dropped, and a shared link.
// What a text is, and whether it replaces another or adds to it, is for the engine to say.

import { isLonger } from "../base/lines";
import type { EditorPaste } from "../editor/paste";
import { ask } from "../engine/client";
import type { DiskFile } from "../engine/protocol";
import { isShared, readShared } from "../share/format";
import { type Judged, judge } from "../state/judge";
import { announce, notice } from "../state/view";
import { type InputFile, isBlank, isRequirements, newFile, type Slot, textOf } from "../workspace/files";
import { toUndo, undo } from "../workspace/history";
import { markSaved } from "../workspace/saved";
import { filled, isExample, replaceFiles } from "../workspace/workspace";
import { add, admit, beginCluster, listed, showAnswerTo } from "./admit";
import { lookAt, openArchive, tryArchive } from "./archives";
import { filesDropped } from "./folders";
import { readFiles, readPaste, reasonOf, requireFewLines, type Unread } from "./read";
import { sift } from "./sift";

/** A paste of more lines in an untouched example is the user's own cluster, even if it is only a part of one. */
const EDIT_LINES = 14;
const OPENING = 2 ** 16;
/** What only a command prints, and so is no edit of a text of another kind. */
const OUTPUTS: Slot[] = ["status", "scores", "environment", "nodes", "tasks", "volumes"];
/** A folder with more files than this, outside hidden ones such as .git, is no cluster's, unless it is an archive. */
const MOST_IN_FOLDER = 50;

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
  notice.value = { text: `${subject} cannot be read: ${reasonOf(error)}.` };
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
  const { files: documents, focus, settings, changes, stacks, requirements = "", search = {} } = await readShared(text);
  for (const each of [...documents.map(({ text }) => text), requirements]) requireFewLines(each);
  // Nothing is refused: what was shared may be the very text that could not be read.
  const { everyText } = await judge(documents, []);
  const files: InputFile[] = everyText.map((text, at) => ({
    ...text,
    stack: stacks?.find(({ file }) => file === at)?.name,
  }));
  if (requirements) files.push(newFile("requirements", requirements));
  const front = files[focus ?? -1];
  markSaved(...files.map(({ doc }) => doc), settings, changes, search);
  beginCluster("A shared cluster", "opening what was shared", {
    files,
    settings,
    changes,
    search,
    recent: front ? [front.id] : [],
  });
  // What-ifs show in the table, which is then what the sender wants seen.
  if (changes.length === 0) showAnswerTo(files);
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
export function receiveInEditor(paste: EditorPaste): void {
  if (paste.mayBeWhole) receiveWhole(paste);
  else receiveEdit(paste);
}

/** An edit waits for no engine. If it proves to be the output of another command, it is taken out again and added. */
function receiveEdit({ text, file, insert }: EditorPaste): void {
  insert();
  // Markup is a piece of the CIB, even where it could stand as a status.
  if (isMarkup(text)) return;
  const step = toUndo.value;
  void inTurn("The paste", async () => {
    const incoming = [await readPaste(text)];
    const alone = await judge(incoming, []);
    const slot = alone.files[0]?.slot;
    if (alone.refused || !slot || slot === file.slot || !OUTPUTS.includes(slot)) return;
    const before = step?.before.files.filter((each) => !isBlank(each)) ?? [];
    const judged = await judge(incoming, before);
    if (judged.refused || judged.isOtherCluster || toUndo.value !== step) return;
    undo();
    admit("the paste", judged);
  });
}

function isMarkup(text: string): boolean {
  return /^\s*</.test(text);
}

function receiveWhole({ text, file, coversAll, insert }: EditorPaste): void {
  receivePaste(text, (judged) => {
    const [pasted] = judged.files;
    const isPiece = pasted?.isSupplement && pasted.slot === file.slot && isMarkup(text) === isMarkup(textOf(file));
    const isSnippet = (judged.refused || isPiece) && !isLonger(text, EDIT_LINES);
    const isForHere = pasted?.slot === file.slot && !isExample.value;
    const isOneOfSeveral = filled.value.some(
      (other) => other.id !== file.id && other.slot === file.slot && !other.isSupplement,
    );
    // An empty editor has nothing to lose, and marks what is wrong in the text.
    if ((judged.refused && isBlank(file)) || (isSnippet && !coversAll)) insert();
    else if (isRequirements(file) && (judged.refused || pasted?.slot === file.slot)) insert();
    else if (!isForHere || (judged.isOtherCluster && !isOneOfSeveral)) admitPaste(judged);
    else unlessRefused(judged, () => pasteOver(file, pasted));
  });
}

function pasteOver(file: InputFile, pasted: InputFile): void {
  replaceFiles("the paste", [file], pasted);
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
    await (onDisk[0]?.path ? openFolder(onDisk) : openFiles(onDisk, purpose));
  });
}

async function openFiles(onDisk: DiskFile[], purpose: Purpose): Promise<void> {
  if (await isArchive(onDisk, purpose)) return openArchive(onDisk);
  await openTexts(onDisk, purpose, "files");
}

async function openFolder(found: DiskFile[]): Promise<void> {
  const shown = found.filter(({ path = "" }) => !/\/\.[^/]*\//.test(path));
  if (shown.length === 0) throw new Error("it is empty");
  if (shown.length > MOST_IN_FOLDER) await openArchive(shown);
  else if (!(await tryArchive(shown))) await openTexts(shown, "open", "folder");
}

async function openTexts(onDisk: DiskFile[], purpose: Purpose, from: "folder" | "files"): Promise<void> {
  const { opened, unread } = await readFiles(onDisk.map(({ file }) => file));
  const shared = opened.find(({ text }) => isShared(text));
  if (shared) return openShared(shared.text);
  const { judged, leftOut, toleratesJunk } = await sift(opened, ownFiles(), from);
  if (unread[0] && !toleratesJunk) return complain(unread[0].name, unread[0].reason);
  markSaved(...judged.files.map(({ doc }) => doc));
  const label = `opening ${onDisk.length === 1 ? opened[0]?.name : "the files"}`;
  unlessRefused(judged, () => {
    (purpose === "add" ? add : admit)(label, judged);
    tellLeftOut([...unread, ...leftOut]);
  });
}

function tellLeftOut([first, ...others]: Unread[]): void {
  const also = others.length > 0 ? ` Also ${listed(others.map(({ name }) => name))}.` : "";
  if (first) announce(`Left out ${first.name}: ${first.reason}.${also}`);
}

function receiveDropped({ items, files }: DataTransfer): void {
  if (![...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    void receiveFiles([...files], "open");
    return;
  }
  const walked = filesDropped([...items]).catch(() => null);
  void inTurn("The folder", async () => {
    const found = await walked;
    if (!found) throw new Error("this browser does not hand over a dropped folder, so use Add, Folder");
    await openFolder(found);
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
