// The Plan tab: the cluster's actions, in the order in which they can happen.

import type { Action, Plan } from "whynode-report";
import { useAnswer } from "../state/answer";
import { choose } from "../state/view";
import { Answered, FindingList } from "../ui/findings";
import { SourceLink, TryButton } from "../ui/links";
import type { Tone } from "../ui/looks";
import { Empty, Prose, useFirst, Words } from "../ui/text";

export function PlanPanel() {
  return (
    <div class="sheet">
      <Answered answer={useAnswer("plan", [])}>
        {({ headline, actions, stop_order, findings }) => (
          <>
            {actions.length > 0 ? (
              <Actions headline={headline} actions={actions} stop_order={stop_order} />
            ) : (
              <Empty title={headline}>
                <p>Edit the configuration or add a what-if, and the actions that would follow appear here.</p>
              </Empty>
            )}
            <FindingList findings={findings} />
          </>
        )}
      </Answered>
    </div>
  );
}

function Actions({ headline, actions, stop_order }: Omit<Plan, "findings">) {
  const runnable = actions.filter((action) => !action.blocked);
  const blocked = actions.filter((action) => action.blocked);
  const waves = [...new Set(runnable.map((action) => action.wave))];
  const [shown, more] = useFirst([...runnable, ...blocked], 200);
  const stepOf = (action: Action | undefined) => action && (action.blocked ? "–" : waves.indexOf(action.wave) + 1);
  return (
    <>
      <div class="lead">
        <p>
          <strong>{headline}</strong> Those of one step can finish together.
        </p>
        <TryButton changes={[{ kind: "then" }]}>Carry it out, and go on from there</TryButton>
      </div>
      {stop_order && (
        <p class="warn stop-order">
          <Prose text={stop_order} />
        </p>
      )}
      <table class="list plan">
        <thead>
          <tr>
            <th>Step</th>
            <th>Action</th>
            <th>Of</th>
            <th>Where</th>
            <th>Why</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((action, index) => {
            const opensStep = stepOf(action) !== stepOf(shown[index - 1]);
            return <ActionRow key={index} action={action} step={opensStep ? stepOf(action) : undefined} />;
          })}
        </tbody>
      </table>
      {more}
    </>
  );
}

function ActionRow({ action, step }: { action: Action; step: string | number | undefined }) {
  const { verb, name, nodes, reason, blocked, interrupts, place } = action;
  const isAboutNode = verb === "fence" || verb === "shutdown";
  const tone: Tone = blocked || verb === "fence" ? "bad" : interrupts ? "warn" : "change";
  return (
    <tr class={step === undefined ? undefined : "opens"}>
      <td class="step">{step}</td>
      <td>
        <span class={`badge verb ${tone}`}>{verb}</span>{" "}
        {(blocked || interrupts) && <small class={tone}>{blocked ? "blocked" : "interrupts"}</small>}
      </td>
      <td>
        <button type="button" class="link" onClick={() => (isAboutNode ? choose(null, name) : choose(name))}>
          <Words text={name} />
        </button>
      </td>
      <td>
        <Words text={nodes.replaceAll("->", "→")} />
      </td>
      <td>
        {reason && <Prose text={reason} />} <SourceLink place={place} />
      </td>
    </tr>
  );
}
