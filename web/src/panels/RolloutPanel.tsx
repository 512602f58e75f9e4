// The Rollout tab: a Swarm service's update as steps to walk through, with its old and new tasks on each node.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { NodeTasks, Rollout, RolloutStep, RolloutStepKind, Stall } from "whynode-report";
import { Facts } from "../details/Explanation";
import { useAnswer } from "../state/answer";
import { choose } from "../state/view";
import { Choice } from "../ui/controls";
import { Answered } from "../ui/findings";
import type { Tone } from "../ui/looks";
import { Empty, Prose, plural, Sign, useFirst } from "../ui/text";
import { draftChange } from "../whatif/ChangeDialog";

/** A node with more tasks shows only their number. */
const MOST_MARKS = 12;

const KINDS: Record<RolloutStepKind, [Tone, string]> = {
  before: ["plain", "○"],
  stop: ["warn", "■"],
  start: ["good", "▶"],
  wait: ["warn", "…"],
  stall: ["bad", "⊘"],
  done: ["good", "✓"],
};

const NO_TASKS: NodeTasks = { old: 0, new: 0 };

export function RolloutPanel() {
  const [wanted, setWanted] = useState<string | null>(null);
  const first = useAnswer("rollout", [null]);
  // After an edit, the service that was chosen may no longer be updated.
  const isOther = wanted !== null && wanted !== first.value?.service && first.value?.services.includes(wanted);
  const other = useAnswer("rollout", isOther ? [wanted] : null);
  return (
    <div class="sheet rollout">
      <Answered answer={(other.value ?? other.refusal) ? other : first}>
        {(rollout) =>
          rollout.service === null ? (
            <NoRollout headline={rollout.headline} />
          ) : (
            <Walk key={rollout.service} rollout={rollout} service={rollout.service} setService={setWanted} />
          )
        }
      </Answered>
    </div>
  );
}

function NoRollout({ headline }: { headline: string }) {
  return (
    <Empty title={headline.replaceAll("`", "")}>
      <p>
        <button type="button" onClick={() => draftChange("force-update")}>
          Try a forced update
        </button>
      </p>
    </Empty>
  );
}

function Walk(props: { rollout: Rollout; service: string; setService: (name: string) => void }) {
  const { rollout, service, setService } = props;
  const { services, headline, nodes, steps, omitted, stall } = rollout;
  const [wanted, go] = useState(0);
  const last = steps.length - 1;
  const at = Math.min(wanted, last);
  const step = steps[at];
  return (
    <>
      <p class="lead">
        <span>
          <Prose text={headline} />
        </span>
      </p>
      {services.length > 1 && (
        <Choice label="Service" value={service} options={services.map((name) => [name, name])} set={setService} />
      )}
      {step && (
        <>
          <div class="walk">
            <button type="button" aria-disabled={at === 0} onClick={() => go(Math.max(at - 1, 0))}>
              Back
            </button>
            <button type="button" aria-disabled={at === last} onClick={() => go(Math.min(at + 1, last))}>
              Next
            </button>
            <input
              type="range"
              name="step"
              aria-label="Step"
              aria-valuetext={step.text}
              max={last}
              value={at}
              onInput={(event) => go(event.currentTarget.valueAsNumber)}
            />
            <button type="button" class="quiet" onClick={() => go(last)}>
              {stall ? "To the stall" : "To the end"}
            </button>
          </div>
          <div class="rollout-stage">
            <div>
              <p class="now" aria-live="polite">
                <strong>
                  <Prose text={step.text} />
                </strong>{" "}
                <span>
                  {step.running} running, {step.pending} pending
                </span>
              </p>
              <Nodes service={service} names={nodes} step={step} before={steps[at - 1] ?? step} />
              {stall && <StallView stall={stall} service={service} isReached={at === last} />}
            </div>
            <StepList steps={steps} omitted={omitted} at={at} go={go} />
          </div>
        </>
      )}
    </>
  );
}

function Nodes(props: { service: string; names: string[]; step: RolloutStep; before: RolloutStep }) {
  const { service, names, step, before } = props;
  const [shown, more] = useFirst(names, 48);
  return (
    <>
      <ul class="hosts" aria-label="The tasks on each node">
        {shown.map((name, position) => {
          const [tasks, were] = [step.nodes[position] ?? NO_TASKS, before.nodes[position] ?? NO_TASKS];
          return (
            <li key={name} data-node={name} class={tasks.old === were.old && tasks.new === were.new ? "" : "changed"}>
              <button type="button" class="link" title={`Ask about ${name}`} onClick={() => choose(service, name)}>
                {name}
              </button>
              <Tasks count={tasks.old} age="old" />
              <Tasks count={tasks.new} age="new" />
              {tasks.old + tasks.new === 0 && <span class="none">no task</span>}
            </li>
          );
        })}
        {step.pending > 0 && (
          <li class={step.kind === "stall" ? "nowhere stalled" : "nowhere"}>
            <span>On no node</span>
            <Tasks count={step.pending} age="pending" />
          </li>
        )}
      </ul>
      {more}
    </>
  );
}

function Tasks({ count, age }: { count: number; age: "old" | "new" | "pending" }) {
  if (count === 0) return null;
  return (
    <span class={`tasks ${age}`}>
      {Array.from({ length: count > MOST_MARKS ? 1 : count }, (_, index) => (
        <i key={index} />
      ))}
      {count} {age}
    </span>
  );
}

function StallView({ stall, service, isReached }: { stall: Stall; service: string; isReached: boolean }) {
  return (
    <section class={isReached ? "stall reached" : "stall"} aria-label="Why it stalls">
      <p>
        <span class="badge bad">{isReached ? "stalled" : "will stall"}</span> <Prose text={stall.cause} />
      </p>
      <Facts facts={stall.evidence} about={service} />
    </section>
  );
}

function StepList(props: { steps: RolloutStep[]; omitted: number; at: number; go: (step: number) => void }) {
  const { steps, omitted, at, go } = props;
  const list = useRef<HTMLOListElement>(null);
  // Only the list scrolls, so that the buttons stay under the pointer.
  useLayoutEffect(() => {
    const item = list.current?.children[at];
    if (item instanceof HTMLElement) list.current?.scrollTo({ top: item.offsetTop - list.current.clientHeight / 2 });
  }, [at]);
  return (
    <ol class="moves" aria-label="Steps" ref={list}>
      {steps.map(({ kind, text }, position) => (
        <li key={position}>
          {omitted > 0 && position === steps.length - 1 && <small>{plural(omitted, "more step")}, and then:</small>}
          <button type="button" aria-current={position === at ? "step" : undefined} onClick={() => go(position)}>
            <span class={KINDS[kind][0]}>
              <Sign>{KINDS[kind][1]}</Sign>
            </span>
            <span>
              <Prose text={text} />
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}
