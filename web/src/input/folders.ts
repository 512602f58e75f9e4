// Walks a folder that was dropped.

import type { DiskFile } from "../engine/protocol";

type Handle = FileSystemFileHandle | (FileSystemDirectoryHandle & { values(): AsyncIterable<Handle> });
type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<Handle | null> };

/**
 * Every file among and under what was dropped. It must be called while the drop is being handled. Chromium refuses
 * entries to a page on the disk, and other browsers have no handles.
 */
export async function filesDropped(items: Item[]): Promise<DiskFile[]> {
  const walk = async (item: Item) => {
    const entry = item.webkitGetAsEntry();
    const handle = await item.getAsFileSystemHandle?.().catch(() => null);
    return handle ? underHandle(handle, handle.name) : entry ? underEntry(entry) : [];
  };
  return (await Promise.all(items.map(walk))).flat();
}

async function underHandle(handle: Handle, path: string): Promise<DiskFile[]> {
  if (handle.kind === "file") return [{ file: await handle.getFile(), path }];
  const found: Promise<DiskFile[]>[] = [];
  for await (const child of handle.values()) found.push(underHandle(child, `${path}/${child.name}`));
  return (await Promise.all(found)).flat();
}

async function underEntry(entry: FileSystemEntry): Promise<DiskFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: DiskFile[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map(underEntry))));
  }
}
