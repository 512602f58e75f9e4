// The dialog in which a split is chosen, by moving nodes from one side to the other.

import { useState } from "preact/hooks";
import { cluster } from "../state/cluster";
import { closeDialog, openTab } from "../state/view";
import { Dialog } from "../ui/Dialog";
import { addChanges } from "../workspace/workspace";

export function SplitDialog() {
  const [cutOff, setCutOff] = useState<string[]>([]);
  const names = cluster.value?.inventory.nodes.map(({ name }) => name) ?? [];
  const move = (name: string) =>
    setCutOff(names.filter((other) => (other === name ? !cutOff.includes(other) : cutOff.includes(other))));
  const split = () => {
    addChanges([{ kind: "split", nodes: cutOff }]);
    openTab("split");
    closeDialog();
  };
  return (
    <Dialog title="What if the network splits">
      <p>Choose the nodes that are cut off from the rest. Both sides live on, and each decides for itself.</p>
      <div class="split-chooser">
        <h3>The rest</h3>
        <h3>Cut off</h3>
        {names.map((name, index) => (
          <button
            key={name}
            type="button"
            aria-pressed={cutOff.includes(name)}
            style={{ gridRow: index + 2 }}
            onClick={() => move(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="actions">
        <span class="spring" />
        <button type="button" class="primary" disabled={[0, names.length].includes(cutOff.length)} onClick={split}>
          Split it
        </button>
      </div>
    </Dialog>
  );
}
