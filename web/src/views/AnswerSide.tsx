// The right side: the answer, or why there is none.

import { cluster, refusal } from "../state/cluster";
import { tab } from "../state/view";
import { FindingList } from "../ui/findings";
import { WhatIfBar } from "../whatif/WhatIfBar";
import { archive, generation, isEmpty } from "../workspace/workspace";
import { Welcome } from "./Start";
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
