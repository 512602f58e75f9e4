// The left side: the list of files, the one in front in an editor, and the variables.

import { Editor } from "../editor/Editor";
import { openDialog } from "../state/view";
import { isRequirements } from "../workspace/files";
import { example, files, frontOf, isEmpty, isExample, scheduler } from "../workspace/workspace";
import { AddMenu } from "./AddMenu";
import { startEmpty } from "./admit";
import { FileList } from "./FileList";
import { receiveInEditor } from "./receive";
import { StackName } from "./StackName";
import { Variables } from "./Variables";

export function InputSide() {
  const front = frontOf(files.value.filter((file) => !isRequirements(file)));
  if (!front) return null;
  return (
    <>
      <div class="pane">
        <div class="pane-bar">
          <h2>{isExample.value ? `Example: ${example.value?.title}` : "Input"}</h2>
          <span class="spring" />
          <StackName file={front} />
          {scheduler.value === "swarm" && (
            <button type="button" class="quiet" onClick={() => openDialog("nodes")}>
              Node form
            </button>
          )}
          <AddMenu />
          <button type="button" class="quiet" disabled={isEmpty.value} onClick={() => startEmpty(scheduler.value)}>
            Clear
          </button>
        </div>
        <FileList front={front} />
        <Editor file={front} onPaste={receiveInEditor} />
      </div>
      <Variables />
    </>
  );
}
