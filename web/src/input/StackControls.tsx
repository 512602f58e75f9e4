// Above the services' editor: the stack that its file is deployed as, and what can be added to a swarm.

import { Menu, MenuItem } from "../ui/Menu";
import { type InputFile, newFile } from "../workspace/files";
import { record } from "../workspace/history";
import { addFile, adoptedFiles, files, frontOf, settings } from "../workspace/workspace";
import { FileButton } from "./FileButton";

/** `held` are the files that share that editor. */
export function StackControls({ held }: { held: InputFile[] }) {
  const front = frontOf(held);
  const isOneOfSeveral = held.filter(({ slot }) => slot === "services").length > 1;
  return (
    <>
      {front?.slot === "services" && (isOneOfSeveral || front.stack !== undefined) && (
        <label class="stack-name">
          Stack
          <input
            name="file-stack"
            data-setting
            title="Files of one stack are laid over one another"
            value={front.stack ?? ""}
            placeholder={settings.value.stack ?? "its name"}
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => nameStack(front, event.currentTarget.value.trim())}
          />
        </label>
      )}
      <Menu label="Add" align="end">
        <MenuItem title="Another stack" text="a stack file, to share the swarm with" run={addStack} />
        <MenuItem
          title="Commands"
          text="docker service update, scale or rm, and docker node"
          run={() => addFile(newFile("changes"))}
        />
        <MenuItem title="Cluster volumes" text="docker volume inspect" run={() => addFile(newFile("volumes"))} />
        <FileButton purpose="add" class="menu-item">
          <strong>Files…</strong>
          <span>any of these, or a file to lay over a stack's</span>
        </FileButton>
      </Menu>
    </>
  );
}

function nameStack({ id }: InputFile, name: string): void {
  const named = adoptedFiles().map((file) => (file.id === id ? { ...file, stack: name || undefined } : file));
  record("the stack's name", { files: named }, `naming the stack of file ${id}`);
}

/** Without a name of its own, it would be laid over the first. */
function addStack(): void {
  let number = 2;
  while (files.value.some(({ stack }) => stack === `stack${number}`)) number++;
  addFile({ ...newFile("services"), stack: `stack${number}` });
}
