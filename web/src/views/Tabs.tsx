// The tabs under their questions, the open one's panel, and the details beside it.

import type { ComponentChild } from "preact";
import { Stage } from "../details/Stage";
import { ComparePanel } from "../panels/ComparePanel";
import { FailuresPanel } from "../panels/FailuresPanel";
import { GraphPanel } from "../panels/GraphPanel";
import { HistoryPanel } from "../panels/HistoryPanel";
import { PlanPanel } from "../panels/PlanPanel";
import { ProblemsPanel } from "../panels/ProblemsPanel";
import { RolloutPanel } from "../panels/RolloutPanel";
import { RequirementsPanel } from "../panels/requirements/RequirementsPanel";
import { SplitPanel } from "../panels/SplitPanel";
import { TablePanel } from "../panels/TablePanel";
import { TimelinePanel } from "../panels/TimelinePanel";
import { UpgradePanel } from "../panels/UpgradePanel";
import { VerifyPanel } from "../panels/VerifyPanel";
import { type Cluster, problemCount } from "../state/cluster";
import { openTab, selection, type Tab, tab } from "../state/view";
import { questionsFor } from "./questions";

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
  requirements: <RequirementsPanel />,
};

export function Tabs({ cluster }: { cluster: Cluster }) {
  const { summary, inventory } = cluster;
  const questions = questionsFor(cluster, tab.value);
  const names = questions.flatMap(({ views }) => views.map((view) => view.tab));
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
        {questions.map(({ question, views }, group) => (
          <div class="question-tabs" role="presentation" key={question}>
            <span class="caption" id={`question-${group}`} aria-hidden="true">
              {question}
            </span>
            {views.map(({ tab: name, title }) => (
              <button
                key={name}
                type="button"
                role="tab"
                id={`tab-${name}`}
                aria-selected={name === open}
                aria-controls={name === open ? "panel" : undefined}
                aria-describedby={`question-${group}`}
                tabIndex={name === open ? 0 : -1}
                onClick={() => openTab(name)}
              >
                {title}
                {name === "problems" && count > 0 && <span class="badge warn">{count}</span>}
              </button>
            ))}
          </div>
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
