// The files that the page holds, in the order in which the engine reads them, and what each was taken for.

import { useLayoutEffect, useRef } from "preact/hooks";
import { announce } from "../state/view";
import { type InputFile, isBlank, isWhole, type Slot } from "../workspace/files";
import { HINTS } from "../workspace/hints";
import { bringForward } from "../workspace/history";
import { closeFile, files, moveFile } from "../workspace/workspace";

const DRAGGED = "application/x-whynode-file";

const PARTS: Partial<Record<Slot, string>> = {
  configuration: "part of a configuration",
  nodes: "more of the nodes",
  services: "more of the services",
};

const ORDERS: Partial<Record<Slot, string>> = {
  configuration: "Each CIB is compared with the one above it.",
  services: "In one stack, each file is laid over those above it.",
};

export function FileList({ front }: { front: InputFile }) {
  const all = files.value;
  const list = useRef<HTMLOListElement>(null);
  const hadFocus = list.current?.contains(document.activeElement);
  // A row that moves or goes takes the focus with it.
  useLayoutEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-current]");
    if (hadFocus && !list.current?.contains(document.activeElement)) row?.focus();
    row?.scrollIntoView({ block: "nearest" });
  }, [front.id, all.indexOf(front), all.length]);

  const wholes = all.filter(isWhole);
  const hasSeveral = (slot: Slot) => wholes.filter((file) => file.slot === slot).length > 1;
  const order = hasSeveral(front.slot) && ORDERS[front.slot];
  return (
    <>
      <ol class="files" aria-label="Files" ref={list}>
        {all.map((file, position) => (
          <Row key={file.id} file={file} position={position} isFront={file === front} kind={takenFor(file, wholes)} />
        ))}
      </ol>
      {order && <p class="order">{order}</p>}
    </>
  );
}

function takenFor(file: InputFile, wholes: InputFile[]): string {
  const isPart = file.isSupplement && wholes.some(({ slot }) => slot === file.slot);
  const kind = (isPart && PARTS[file.slot]) || HINTS[file.slot].label;
  return isBlank(file) ? `empty, for ${kind}` : file.stack ? `stack ${file.stack}` : kind;
}

function Row({ file, position, isFront, kind }: { file: InputFile; position: number; isFront: boolean; kind: string }) {
  const count = files.peek().length;
  const action = (sign: string, label: string, keys: string, run: () => void, disabled = false) => (
    <button
      type="button"
      class="quiet"
      aria-label={label}
      title={`${label} (${keys})`}
      tabIndex={isFront ? 0 : -1}
      disabled={disabled}
      onClick={run}
    >
      {sign}
    </button>
  );
  return (
    <li
      class={isFront ? "front" : undefined}
      draggable={count > 1}
      onDragStart={({ dataTransfer }) => dataTransfer?.setData(DRAGGED, String(position))}
      onDragOver={(event) => event.dataTransfer?.types.includes(DRAGGED) && event.preventDefault()}
      onDrop={(event) => dropOn(position, event)}
    >
      <button
        type="button"
        class="file"
        title={file.name}
        data-kind={file.slot}
        aria-current={isFront || undefined}
        tabIndex={isFront ? 0 : -1}
        onClick={() => bringForward(file.id)}
        onKeyDown={(event) => takeKey(event, file, position)}
      >
        <span class="name">{file.name}</span> <span class="kind">{kind}</span>
      </button>
      {count > 1 && action("↑", `Move ${file.name} up`, "Alt-Up", () => moveFile(file, position - 1), position === 0)}
      {count > 1 &&
        action("↓", `Move ${file.name} down`, "Alt-Down", () => moveFile(file, position + 1), position === count - 1)}
      {action("✕", `Remove ${file.name}`, "Delete", () => remove(file))}
    </li>
  );
}

function remove(file: InputFile): void {
  closeFile(file);
  if (!isBlank(file) && !file.isExample) announce(`Removed ${file.name}.`);
}

function dropOn(position: number, event: DragEvent): void {
  const dragged = files.value[Number.parseInt(event.dataTransfer?.getData(DRAGGED) ?? "", 10)];
  if (!dragged) return;
  event.preventDefault();
  moveFile(dragged, position);
}

function takeKey(event: KeyboardEvent, file: InputFile, position: number): void {
  const to = { ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: files.value.length - 1 }[event.key];
  const other = files.value[to ?? -1];
  if (event.key === "Delete") remove(file);
  if (to === undefined || !other) return;
  event.preventDefault();
  if (event.altKey) {
    moveFile(file, to);
  } else {
    bringForward(other.id);
    (event.currentTarget as Element).closest("ol")?.querySelectorAll<HTMLElement>(".file")[to]?.focus();
  }
}
