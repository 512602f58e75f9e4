// What to read first: the headline, what does not stay, and what was assumed.

import type { Assumption, Summary } from "whynode-report";
import { problemCount } from "../state/cluster";
import { openDialog, openTab, side } from "../state/view";
import { FindingList } from "../ui/findings";
import { Highlights } from "../ui/links";
import { Prose, plural, Sign, useFirst } from "../ui/text";
import { draftChange } from "../whatif/ChangeDialog";
import { newFile, type Slot } from "../workspace/files";
import { bringForward } from "../workspace/history";
import { addFile, files, scheduler } from "../workspace/workspace";

/** The characters of assumptions that one line has room for. */
const ASSUMPTIONS_ROOM = 130;

export function SummaryView({ summary }: { summary: Summary }) {
  const { headline, highlights, findings, assumptions } = summary;
  const count = problemCount.value;
  const [shown, more] = useFirst(assumptions, howManyFit(assumptions));
  return (
    <section class="summary" aria-label="Summary">
      <div class="headline">
        <h2 aria-live="polite">
          <Prose text={headline} />
        </h2>
        <Highlights items={highlights} first={3}>
          {count > 0 && (
            <button type="button" class="chip warn" onClick={() => openTab("problems")}>
              <Sign>!</Sign>
              {plural(count, "thing")} to look at
            </button>
          )}
        </Highlights>
      </div>
      <FindingList findings={findings} first={1} />
      <p class="assumptions">
        {shown.map((assumption) => (
          <AssumptionView key={assumption.text} {...assumption} />
        ))}
        {more}
      </p>
    </section>
  );
}

function howManyFit(assumptions: Assumption[]): number {
  let length = 0;
  const fitting = assumptions.filter(({ text }) => {
    length += text.length;
    return length <= ASSUMPTIONS_ROOM;
  });
  return Math.max(fitting.length, 1);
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
