// Opens a report archive, a folder or a series of scheduler inputs.

import { askArchive, cancelArchive, isCancellation } from "../engine/archiveHost";
import { findingsOf } from "../engine/client";
import type { DiskFile } from "../engine/protocol";
import { readState } from "../state/archive";
import { notice, openTab, side } from "../state/view";
import type { OpenArchive } from "../workspace/history";
import { beginCluster } from "./admit";

const FILES_AT_ONCE = 50;

function nameOf([first, ...others]: DiskFile[]): string {
  const folder = first?.path?.split("/")[0];
  return folder ?? (others.length > 0 ? `${others.length + 1} files` : (first?.file.name ?? ""));
}

/** Nothing changes until the archive has been read. */
export async function openArchive(files: DiskFile[]): Promise<void> {
  const source: OpenArchive = { name: nameOf(files), files, states: [] };
  cancelArchive();
  try {
    const latest = await readState(source, null, {});
    source.states = await askArchive(source, "states", []);
    beginCluster("The archive", `opening ${source.name}`, { ...latest, archive: source });
    if (source.states.length > 1) openTab("history");
    side.value = "answer";
  } catch (error) {
    if (isCancellation(error)) return;
    const [finding] = findingsOf(error);
    notice.value = {
      text: `${source.name} was refused: ${finding?.message}. Nothing has changed.`,
      remedy: finding?.remedy,
    };
  }
}

/** A browser waits for the disk when a file is first looked at, so thousands at once would freeze the page. */
export async function lookAt(files: File[]): Promise<DiskFile[]> {
  for (const [position, file] of files.entries()) {
    void file.lastModified;
    if (position % FILES_AT_ONCE === FILES_AT_ONCE - 1) await new Promise((done) => setTimeout(done));
  }
  return files.map((file) => ({ file, path: file.webkitRelativePath || undefined }));
}

/** Every file under a folder that was dropped. */
export async function filesUnder(entry: FileSystemEntry): Promise<DiskFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: DiskFile[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
}
