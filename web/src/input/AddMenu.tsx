// What can be added to the files, and what each thing is good for.

import { Menu, MenuItem } from "../ui/Menu";
import { newFile, type Slot } from "../workspace/files";
import { addFile, files, scheduler } from "../workspace/workspace";
import { FileButton } from "./FileButton";

const add = (slot: Slot) => () => addFile(newFile(slot));

export function AddMenu() {
  const isSwarm = scheduler.value === "swarm";
  return (
    <Menu label="Add" align="end">
      <FileButton purpose="add" class="menu-item">
        <strong>Files…</strong>
        <span>any of those below, or {isSwarm ? "one to lay over a stack's" : "a report archive"}</span>
      </FileButton>
      {isSwarm ? (
        <>
          <MenuItem title="Running tasks" text="docker service ps, to see updates roll out" run={add("tasks")} />
          <MenuItem title="Another stack" text="a stack file, to share the swarm with" run={addStack} />
          <MenuItem title="Commands" text="docker service update, scale or rm, and docker node" run={add("changes")} />
          <MenuItem title="Cluster volumes" text="docker volume inspect" run={add("volumes")} />
        </>
      ) : (
        <>
          <MenuItem title="Status" text="crm_mon or pcs status, if the text has none" run={add("status")} />
          <MenuItem title="Corosync or SBD" text="corosync.conf, for quorum; SBD's settings" run={add("environment")} />
          <MenuItem title="Scores" text="crm_simulate -s, to verify ours against" run={add("scores")} />
          <MenuItem title="Another CIB" text="to compare with this one" run={add("configuration")} />
        </>
      )}
      <MenuItem title="Requirements" text="what must always hold, such as: web runs" run={add("requirements")} />
      <FileButton purpose="open" takes="folder" class="menu-item">
        <strong>Folder…</strong>
        <span>an unpacked report, pengine, or a cluster's files</span>
      </FileButton>
    </Menu>
  );
}

/** Without a name of its own, it would be laid over the first. */
function addStack(): void {
  let number = 2;
  while (files.value.some(({ stack }) => stack === `stack${number}`)) number++;
  addFile({ ...newFile("services"), stack: `stack${number}` });
}
