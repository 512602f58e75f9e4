// The Verify tab: our scores and plan against those that the cluster printed.

import type { ActionMismatch, Mismatch, Verification } from "whynode-report";
import { useAnswer } from "../state/answer";
import { cluster } from "../state/cluster";
import { openDialog } from "../state/view";
import { Answered } from "../ui/findings";
import { NameLink, SourceLink } from "../ui/links";
import { Command } from "../ui/output";
import { Empty, Prose, Sign, useFirst, Words } from "../ui/text";
import { HINTS } from "../workspace/hints";
import { changeSettings } from "../workspace/workspace";

export function VerifyPanel() {
  const { features = [], resources = [] } = cluster.value?.inventory ?? {};
  const missing = !features.includes("own-scores") ? "scores" : resources.length === 0 && "configuration";
  const answer = useAnswer("verify", missing ? null : []);
  if (missing) {
    return (
      <Empty title="Test our word on your own cluster">
        <p>Run this on a cluster node, and paste its output anywhere on this page:</p>
        <Command text={HINTS[missing].command} />
        <p>Pacemaker's own scores and plan are then compared with ours, and the cells that differ are marked.</p>
      </Empty>
    );
  }
  return (
    <div class="sheet">
      <Answered answer={answer}>{(verification) => <Comparison {...verification} />}</Answered>
    </div>
  );
}

function Comparison(verification: Verification) {
  const { headline, agreed, agreed_actions, mismatches, action_mismatches, explanation, fitting_release } =
    verification;
  const differs = mismatches.length + action_mismatches.length > 0;
  const isConfirmed = !differs && (agreed > 0 || agreed_actions !== null);
  return (
    <>
      <p class={`lead ${isConfirmed ? "good" : "bad"}`}>
        <strong>
          <Sign>{isConfirmed ? "✓" : "≠"}</Sign>
          {headline}
        </strong>
      </p>
      {explanation && (
        <p>
          <Prose text={explanation} />{" "}
          {fitting_release && (
            <button type="button" class="small" onClick={() => changeSettings({ release: fitting_release })}>
              Answer as {fitting_release}
            </button>
          )}
        </p>
      )}
      {mismatches.length > 0 && <Mismatches items={mismatches} />}
      {action_mismatches.length > 0 && <Actions items={action_mismatches} />}
      {differs && <Advice />}
    </>
  );
}

function Actions({ items }: { items: ActionMismatch[] }) {
  const [shown, more] = useFirst(items, 200);
  return (
    <>
      <table class="list">
        <thead>
          <tr>
            <th>Action</th>
            <th>Planned only by</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ action, is_ours, place }, index) => (
            <tr key={index}>
              <td>
                <Words text={action} />
              </td>
              <td>
                {is_ours ? "whynode" : "the cluster"} <SourceLink place={place} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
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
              <td>
                <Words text={node} />
              </td>
              <td>
                <Words text={ours.join(", ") || "none"} />
              </td>
              <td>
                <Words text={theirs.join(", ") || "none"} /> <SourceLink place={place} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
      <p class="remedy">Pacemaker prints a score at several stages, so each side lists its distinct values.</p>
    </>
  );
}

function Advice() {
  return (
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
  );
}
