// The right side: the answer, or why there is none.

import { FileButton } from "../input/FileButton";
import { cluster, refusal } from "../state/cluster";
import { tab } from "../state/view";
import { FindingList } from "../ui/findings";
import { Command } from "../ui/output";
import { Empty } from "../ui/text";
import { WhatIfBar } from "../whatif/WhatIfBar";
import { HINTS } from "../workspace/hints";
import { archive, generation, isEmpty } from "../workspace/workspace";
import { SummaryView } from "./SummaryView";
import { Tabs } from "./Tabs";

export function AnswerSide() {
  const [held, refused] = [cluster.value, refusal.value];
  if (isEmpty.value) return <Welcome />;
  // The story is about the whole archive, and takes the room of what is about one state.
  const isStory = archive.value !== undefined && tab.value === "history";
  return (
    <>
      {refused && (
        <div class="refusal" role="alert">
          <FindingList findings={refused.findings} among={refused.files} first={3} />
          {held && <p class="remedy">Below is the answer for the last text that could be read.</p>}
        </div>
      )}
      {held ? (
        <div class={refused ? "answers stale" : "answers"} key={generation.value}>
          {!isStory && <SummaryView summary={held.summary} />}
          {!isStory && <WhatIfBar cluster={held} />}
          <Tabs cluster={held} />
        </div>
      ) : refused ? (
        <Welcome />
      ) : (
        <p class="waiting">Working…</p>
      )}
    </>
  );
}

function Welcome() {
  return (
    <Empty title="Paste a cluster, or drop its files here">
      <p>For Pacemaker, run this on any cluster node:</p>
      <Command text={HINTS.configuration.command} />
      <p>For Docker Swarm, run this on a manager, and add your stack file or constraints:</p>
      <Command text={HINTS.nodes.command} />
      <p>After an incident, drop the archive of crm_report, crm report, sosreport or supportconfig.</p>
      <div class="actions">
        <FileButton purpose="open" class="button primary">
          Open files…
        </FileButton>
        <FileButton purpose="open" takes="folder" class="button">
          Open a folder…
        </FileButton>
      </div>
      <p class="remedy">It all stays on this machine. The page cannot make a network request, and stores nothing.</p>
    </Empty>
  );
}
