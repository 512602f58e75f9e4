// What to read first: the headline, what does not stay, and what was assumed.

import type { Assumption, Summary } from "whynode-report";
import { problemCount } from "../state/cluster";
import { openDialog, openTab, side } from "../state/view";
import { FindingList } from "../ui/findings";
import { Highlights } from "../ui/links";
import { Prose, plural, Sign } from "../ui/text";
import { draftChange } from "../whatif/ChangeDialog";
import { newFile, type Slot } from "../workspace/files";
import { bringForward } from "../workspace/history";
import { addFile, files, scheduler } from "../workspace/workspace";

export function SummaryView({ summary }: { summary: Summary }) {
  const { headline, highlights, findings, assumptions } = summary;
  const count = problemCount.value;
  return (
    <section class="summary" aria-label="Summary">
      <h2 aria-live="polite">{headline}</h2>
      <Highlights items={highlights} first={4}>
        {count > 0 && (
          <button type="button" class="chip warn" onClick={() => openTab("problems")}>
            <Sign>!</Sign>
            {plural(count, "thing")} to look at
          </button>
        )}
      </Highlights>
      <FindingList findings={findings} first={2} />
      <p class="assumptions">
        {assumptions.map((assumption) => (
          <AssumptionView key={assumption.text} {...assumption} />
        ))}
      </p>
    </section>
  );
}

function openEditor(slot: Slot): void {
  const known = files.value.find((file) => file.slot === slot);
  if (known) bringForward(known.id);
  else addFile(newFile(slot));
  side.value = "input";
}

const REMEDIES: Partial<Record<Assumption["topic"], () => void>> = {
  release: () => openDialog("settings"),
  time: () => openDialog("settings"),
  "time-zone": () => openDialog("settings"),
  stack: () => openDialog("settings"),
  state: () => openEditor(scheduler.value === "swarm" ? "tasks" : "status"),
  quorum: () => (scheduler.value === "pacemaker" ? openEditor("environment") : draftChange("quorum")),
};

function AssumptionView({ topic, text }: Assumption) {
  const change = REMEDIES[topic];
  return change ? (
    <button type="button" class="assumption" title="Change this" onClick={change}>
      <Prose text={text} />
    </button>
  ) : (
    <span>
      <Prose text={text} />
    </span>
  );
}
