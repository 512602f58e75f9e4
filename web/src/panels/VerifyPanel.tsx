// The Verify tab: our scores against those that the cluster printed.

import type { Mismatch } from "whynode-report";
import { useAnswer } from "../state/answer";
import { cluster } from "../state/cluster";
import { openDialog } from "../state/view";
import { Answered } from "../ui/findings";
import { NameLink, SourceLink } from "../ui/links";
import { Command } from "../ui/output";
import { Empty, Sign, useFirst } from "../ui/text";
import { HINTS } from "../workspace/hints";

export function VerifyPanel() {
  const slots = cluster.value?.files.map((file) => file.slot) ?? [];
  const missing = (["scores", "configuration"] as const).find((slot) => !slots.includes(slot));
  const answer = useAnswer("verify", missing ? null : []);
  if (missing) {
    return (
      <Empty title="Test our word on your own cluster">
        <p>Run this on a cluster node, and paste its output anywhere on this page:</p>
        <Command text={HINTS[missing].command} />
        <p>Pacemaker's own scores are then compared with ours, and the cells that differ are marked.</p>
      </Empty>
    );
  }
  return (
    <div class="sheet">
      <Answered answer={answer}>
        {({ headline, agreed, mismatches }) => (
          <>
            <p class={`lead ${mismatches.length > 0 || agreed === 0 ? "bad" : "good"}`}>
              <strong>
                <Sign>{mismatches.length > 0 || agreed === 0 ? "≠" : "✓"}</Sign>
                {headline}
              </strong>
            </p>
            {mismatches.length > 0 && <Mismatches items={mismatches} />}
          </>
        )}
      </Answered>
    </div>
  );
}

function Mismatches({ items }: { items: Mismatch[] }) {
  const [shown, more] = useFirst(items, 200);
  return (
    <>
      <table class="list">
        <thead>
          <tr>
            <th>Resource</th>
            <th>Node</th>
            <th>whynode</th>
            <th>The cluster</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, node, promotion, ours, theirs, place }, index) => (
            <tr key={index}>
              <td>
                <NameLink name={name} node={node} /> {promotion && <small>promotion</small>}
              </td>
              <td>{node}</td>
              <td>{ours.join(", ") || "none"}</td>
              <td>
                {theirs.join(", ") || "none"} <SourceLink place={place} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
      <p class="remedy">Pacemaker prints a score at several stages, so each side lists its distinct values.</p>
      <p>
        First check that both were taken at the same moment, and that the{" "}
        <button type="button" class="link" onClick={() => openDialog("settings")}>
          release and time
        </button>{" "}
        are the cluster's. If they still differ,{" "}
        <button type="button" class="link" onClick={() => openDialog("share")}>
          Share
        </button>{" "}
        makes a test case without your secrets.
      </p>
    </>
  );
}
