// Opens a report archive, a folder or a series of scheduler inputs.

import { askArchive, cancelArchive, isCancellation } from "../engine/archiveHost";
import { findingsOf } from "../engine/client";
import type { DiskFile } from "../engine/protocol";
import { readState } from "../state/archive";
import { notice, openTab, side } from "../state/view";
import type { OpenArchive, Workspace } from "../workspace/history";
import { beginCluster } from "./admit";

const FILES_AT_ONCE = 50;

function nameOf([first, ...others]: DiskFile[]): string {
  const folder = first?.path?.split("/")[0];
  return folder ?? (others.length > 0 ? `${others.length + 1} files` : (first?.file.name ?? ""));
}

/** Nothing changes until the archive has been read. */
async function takeArchive(files: DiskFile[], example?: Workspace["example"]): Promise<void> {
  const source: OpenArchive = { name: nameOf(files), files, states: [], isExample: example !== undefined };
  cancelArchive();
  const latest = await readState(source, null, {});
  source.states = await askArchive(source, "states", []);
  const subject = example ? "The example" : "The archive";
  beginCluster(subject, `opening ${source.name}`, { ...latest, archive: source, example });
  if (source.states.length > 1) openTab("history");
  side.value = "answer";
}

export async function openArchive(files: DiskFile[], example?: Workspace["example"]): Promise<void> {
  await takeArchive(files, example).catch((error) => {
    if (isCancellation(error)) return;
    const [finding] = findingsOf(error);
    notice.value = {
      text: `${nameOf(files)} was refused: ${finding?.message}. Nothing has changed.`,
      remedy: finding?.remedy,
    };
  });
}

/** Whether that was the end of it. A folder that is no archive, such as a stack's, can still be opened as its files. */
export function tryArchive(folder: DiskFile[]): Promise<boolean> {
  return takeArchive(folder).then(() => true, isCancellation);
}

/** A browser waits for the disk when a file is first looked at, so thousands at once would freeze the page. */
export async function lookAt(files: File[]): Promise<DiskFile[]> {
  for (const [position, file] of files.entries()) {
    void file.lastModified;
    if (position % FILES_AT_ONCE === FILES_AT_ONCE - 1) await new Promise((done) => setTimeout(done));
  }
  return files.map((file) => ({ file, path: file.webkitRelativePath || undefined }));
}
