// The left side: the editors with their files' tabs, and their variables.

import type { ComponentChildren } from "preact";
import { Editor } from "../editor/Editor";
import { cluster, refusal } from "../state/cluster";
import { announce, openDialog } from "../state/view";
import { Menu, MenuItem } from "../ui/Menu";
import { type InputFile, isBlank, newFile, type Slot } from "../workspace/files";
import { bringForward } from "../workspace/history";
import { addFile, changeSettings, closeFile, files, frontOf, scheduler, settings } from "../workspace/workspace";
import { FileButton } from "./FileButton";
import { receiveInEditor } from "./receive";
import { StackControls } from "./StackControls";

/** More files than this are chosen from a list. */
const MOST_TABS = 3;

export function InputSide() {
  const all = files.value;
  const add = (slot: Slot) => () => addFile(newFile(slot));
  if (scheduler.value === "pacemaker") {
    return (
      <Pane files={all}>
        <Menu label="Add" align="end">
          <MenuItem title="Status" text="crm_mon or pcs status, if the text has none" run={add("status")} />
          <MenuItem title="Corosync or SBD" text="corosync.conf, for quorum; SBD's settings" run={add("environment")} />
          <MenuItem title="Scores" text="crm_simulate -s, to verify ours against" run={add("scores")} />
          <MenuItem title="Another CIB" text="to compare with this one" run={add("configuration")} />
          <FileButton purpose="add" class="menu-item">
            <strong>Files…</strong>
            <span>any of these, or a report archive</span>
          </FileButton>
          <FileButton purpose="open" takes="folder" class="menu-item">
            <strong>Folder…</strong>
            <span>an unpacked report, or pengine</span>
          </FileButton>
        </Menu>
      </Pane>
    );
  }
  const wanted = all.filter((file) => file.slot === "services" || file.slot === "changes");
  return (
    <>
      <Pane files={all.filter((file) => !wanted.includes(file))}>
        <button type="button" class="quiet" onClick={() => openDialog("nodes")}>
          Node form
        </button>
        {!all.some((file) => file.slot === "tasks") && (
          <button type="button" class="quiet" onClick={add("tasks")}>
            Add running tasks
          </button>
        )}
      </Pane>
      <Pane files={wanted}>
        <StackControls held={wanted} />
      </Pane>
      <Variables />
    </>
  );
}

function Pane({ files: held, children }: { files: InputFile[]; children?: ComponentChildren }) {
  const front = frontOf(held);
  if (!front) return null;
  const close = () => {
    closeFile(front);
    if (!isBlank(front) && !front.isExample) announce(`Closed ${front.name}.`);
  };
  return (
    <div class="pane">
      <div class="pane-bar">
        {held.length > MOST_TABS ? (
          <select aria-label="File" value={front.id} onChange={(event) => bringForward(+event.currentTarget.value)}>
            {held.map((file) => (
              <option key={file.id} value={file.id}>
                {file.name}
              </option>
            ))}
          </select>
        ) : (
          held.map((file) => (
            <button
              key={file.id}
              type="button"
              class="file-tab"
              aria-pressed={file === front}
              onClick={() => bringForward(file.id)}
            >
              {file.name}
            </button>
          ))
        )}
        <span class="spring" />
        {children}
        <button type="button" class="quiet" onClick={close}>
          {held.length > 1 ? "Close" : "Clear"}
        </button>
      </div>
      <Editor file={front} onWholePaste={receiveInEditor} />
    </div>
  );
}

function Variables() {
  const names = [
    ...new Set([cluster.value?.inventory.variables, refusal.value?.variables].flatMap((each) => each ?? [])),
  ];
  const values = new Map(Object.entries(settings.value.variables ?? {}));
  const set = (name: string, value: string) => {
    if (value === "") values.delete(name);
    else values.set(name, value);
    changeSettings({ variables: Object.fromEntries(values) }, `$${name}`);
  };
  if (names.length === 0) return null;
  return (
    <fieldset class="variables">
      <legend>Variables</legend>
      {names.map((name) => (
        <label key={name}>
          <code>{name}</code>
          <input
            name={name}
            data-setting
            value={values.get(name) ?? ""}
            placeholder="not set"
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => set(name, event.currentTarget.value)}
          />
        </label>
      ))}
    </fieldset>
  );
}
