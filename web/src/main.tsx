// Starts the page, on a shared link or on the first example.
//
// Each folder uses only those before it, which biome.json holds it to: base, engine, workspace, state, ui, editor,
// share, whatif, input, details, history, panels, views. No rule about placement or secrets lives in any of them.

import { render } from "preact";
import { EXAMPLES, openExample } from "./input/examples";
import { listenForInput, receiveShared } from "./input/receive";
import { isShared } from "./share/format";
import { followArchive } from "./state/archive";
import { followWorkspace } from "./state/cluster";
import { followRequirements } from "./state/requirements";
import { keepFocus } from "./ui/focus";
import { App } from "./views/App";
import { listenForUndo } from "./views/Undo";
import { beginHistory } from "./workspace/history";
import { hasUnsavedWork } from "./workspace/saved";
import { replaceWorkspace } from "./workspace/workspace";

/** Once the text is edited the address would no longer say what the page holds, so it goes at once. */
async function openLink(): Promise<void> {
  if (isShared(location.hash) && (await receiveShared(location.hash))) {
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }
}

const [first] = EXAMPLES.pacemaker;
if (first && !isShared(location.hash)) openExample(first);
else replaceWorkspace("the start", { files: [] });
beginHistory();

followWorkspace();
followArchive();
followRequirements();
listenForInput();
listenForUndo();
keepFocus();
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork()) event.preventDefault();
});
addEventListener("hashchange", openLink);
void openLink();

const root = document.getElementById("app");
if (root) render(<App />, root);
