// The what-ifs in effect, and the menus that add to them.

import { useAnswer } from "../state/answer";
import type { Cluster } from "../state/cluster";
import { openDialog } from "../state/view";
import { once } from "../ui/controls";
import { Cautions, FindingList } from "../ui/findings";
import { TryButton } from "../ui/links";
import { Menu } from "../ui/Menu";
import { Words } from "../ui/text";
import { addChanges, changes, keepChanges } from "../workspace/workspace";
import { draftChange } from "./ChangeDialog";

/** The characters that one line of menus has room for. Past it, a node's what-ifs are under its column and in the form. */
const NODE_MENUS_ROOM = 88;

export function WhatIfBar({ cluster }: { cluster: Cluster }) {
  const { summary, inventory, refusedChange } = cluster;
  const hasMenus = inventory.nodes.reduce((sum, { name }) => sum + name.length + 14, 0) <= NODE_MENUS_ROOM;
  const stacked = changes.value;
  return (
    <section class="what-if" aria-label="What if" tabIndex={-1}>
      <div class="what-if-bar">
        <h2>What if</h2>
        {hasMenus && inventory.nodes.map(({ name, state }) => <NodeMenu key={name} name={name} state={state} />)}
        {summary.scheduler === "pacemaker" && inventory.nodes.length > 1 && (
          <button type="button" class="small" onClick={() => openDialog("split")}>
            Split…
          </button>
        )}
        <button type="button" class="small" onClick={() => draftChange()}>
          {hasMenus ? "Something else…" : "Add a change…"}
        </button>
        {!hasMenus && <small>or choose a node in the table</small>}
      </div>
      {stacked.length > 0 && (
        <div class="what-if-bar stack">
          <ol>
            {stacked.map((change, index) => {
              const label = summary.changes[index] ?? Object.values(change).filter(Boolean).join(" ");
              const isRefused = refusedChange && index >= summary.changes.length;
              return (
                <li key={index} class={`chip ${isRefused ? "bad" : "change"}`}>
                  <span>
                    <Words text={isRefused ? `not applied: ${label}` : label} />
                  </span>
                  <button
                    type="button"
                    aria-label={`Undo: ${label}`}
                    onClick={once(() => keepChanges(stacked.toSpliced(index, 1)))}
                  >
                    ✕
                  </button>
                </li>
              );
            })}
          </ol>
          <button
            type="button"
            class="small"
            title="Let the cluster act, and start the next change from the result"
            disabled={stacked.at(-1)?.kind === "then"}
            onClick={once(() => addChanges([{ kind: "then" }]))}
          >
            Then
          </button>
          <span class="word">
            <button type="button" class="link" onClick={() => openDialog("takeaway")}>
              Take away
            </button>
            <button type="button" class="link" onClick={once(() => keepChanges([]))}>
              Undo all
            </button>
          </span>
        </div>
      )}
      <Cautions items={summary.cautions} />
      {refusedChange && <FindingList findings={refusedChange} />}
    </section>
  );
}

function NodeMenu({ name, state }: { name: string; state: string }) {
  const offers = useAnswer("offers", [null, name]).value ?? [];
  return (
    <Menu label={`${name}: ${state}`}>
      {offers.map(({ label, changes }) => (
        <TryButton key={label} class="menu-item" changes={changes}>
          {label}
        </TryButton>
      ))}
    </Menu>
  );
}
