// The tabs that each scheduler has, the open one's panel, and the details under it.

import type { ComponentChild } from "preact";
import type { Scheduler } from "whynode-report";
import { Stage } from "../details/Stage";
import { ComparePanel } from "../panels/ComparePanel";
import { FailuresPanel } from "../panels/FailuresPanel";
import { GraphPanel } from "../panels/GraphPanel";
import { HistoryPanel } from "../panels/HistoryPanel";
import { PlanPanel } from "../panels/PlanPanel";
import { ProblemsPanel } from "../panels/ProblemsPanel";
import { RolloutPanel } from "../panels/RolloutPanel";
import { SplitPanel } from "../panels/SplitPanel";
import { TablePanel } from "../panels/TablePanel";
import { TimelinePanel } from "../panels/TimelinePanel";
import { UpgradePanel } from "../panels/UpgradePanel";
import { VerifyPanel } from "../panels/VerifyPanel";
import { type Cluster, problemCount } from "../state/cluster";
import { openTab, selection, type Tab, tab } from "../state/view";
import { archive } from "../workspace/workspace";

const TABS: Record<Scheduler, Partial<Record<Tab, string>>> = {
  pacemaker: {
    history: "History",
    placement: "Scores",
    split: "Split",
    plan: "Plan",
    problems: "Problems",
    failures: "Failures",
    timeline: "Timeline",
    graph: "Graph",
    compare: "Compare",
    verify: "Verify",
    upgrade: "Upgrade",
  },
  swarm: {
    placement: "Placement",
    filters: "Filters",
    reservations: "Reservations",
    spread: "Spread",
    rollout: "Rollout",
    problems: "Problems",
    failures: "Failures",
  },
};

const PANELS: Record<Tab, ComponentChild> = {
  history: <HistoryPanel />,
  placement: <TablePanel kind="placement" />,
  filters: <TablePanel kind="filters" />,
  rollout: <RolloutPanel />,
  reservations: <TablePanel kind="reservations" />,
  spread: <TablePanel kind="spread" />,
  split: <SplitPanel />,
  plan: <PlanPanel />,
  problems: <ProblemsPanel />,
  failures: <FailuresPanel />,
  timeline: <TimelinePanel />,
  graph: <GraphPanel />,
  compare: <ComparePanel />,
  verify: <VerifyPanel />,
  upgrade: <UpgradePanel />,
};

export function Tabs({ cluster: { summary, inventory } }: { cluster: Cluster }) {
  const titles = TABS[summary.scheduler];
  const applies: Partial<Record<Tab, boolean>> = {
    history: archive.value !== undefined,
    split: summary.split !== null,
  };
  const names = (Object.keys(titles) as Tab[]).filter((name) => applies[name] ?? true);
  // For a single service, such as bare constraints make, the filters say more than one row of counts.
  const first = summary.scheduler === "swarm" && inventory.resources.length === 1 ? "filters" : "placement";
  const open = tab.value && names.includes(tab.value) ? tab.value : first;
  const count = problemCount.value;

  const onKeyDown = (event: KeyboardEvent) => {
    const at = names.indexOf(open);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : names.at(to % names.length);
    if (!next) return;
    event.preventDefault();
    openTab(next);
    document.getElementById(`tab-${next}`)?.focus();
  };

  return (
    <>
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {names.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`tab-${name}`}
            aria-selected={name === open}
            aria-controls={name === open ? "panel" : undefined}
            tabIndex={name === open ? 0 : -1}
            onClick={() => openTab(name)}
          >
            {titles[name]}
            {name === "problems" && count > 0 && <span class="badge warn">{count}</span>}
          </button>
        ))}
      </div>
      <Stage chosen={open === "history" ? null : selection.value}>
        <div class="panel" id="panel" role="tabpanel" aria-labelledby={`tab-${open}`} key={open}>
          {PANELS[open]}
        </div>
      </Stage>
    </>
  );
}
