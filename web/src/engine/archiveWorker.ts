// The worker's questions about an archive. Its files stay on the disk, and are read a slice at a time.

import { Archive, type ArchiveFile } from "whynode-bindings";
import type { ArchiveCalls, DiskFile, Progress } from "./protocol";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

let archive: Archive | undefined;

function sliced({ file, path }: DiskFile): ArchiveFile {
  return {
    name: path ?? file.name,
    size: file.size,
    lastModified: file.lastModified,
    inFolder: path !== undefined,
    read: (from, to) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(from, to))),
  };
}

function tell(phase: Progress["phase"], done: number, total: number): void {
  self.postMessage({ phase, done, total } satisfies Progress);
}

function opened(): Archive {
  if (!archive) throw new Error("no archive is open");
  return archive;
}

const questions: ArchiveCalls = {
  states: () => opened().states(),
  snapshot: (at, options) => opened().snapshot(at, options),
  chronicle: (query, options) => opened().chronicle(query, options, tell),
  logLines: (from, to, options) => opened().logLines(from, to, options),
  exportChronicle: (format, query, options) => opened().exportChronicle(format, query, options, tell),
  diff: (at, options) => opened().diff(at, null, options, tell),
  redactArchive: (options) => opened().redact(options, tell),
};

export const archiveCalls = {
  ...questions,
  isArchive: (files: DiskFile[]) => Archive.opens(files.map(sliced)),
  openArchive(files: DiskFile[]): void {
    archive = new Archive(files.map(sliced), tell);
  },
};
