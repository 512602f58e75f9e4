// How a cell came to be: a waterfall of scores, or the tests that a node passed and failed.

import { useState } from "preact/hooks";
import type { Cell, Step, StepKind } from "whynode-report";
import { useAnswer } from "../state/answer";
import { Check } from "../ui/controls";
import { Answered } from "../ui/findings";
import { NameLink, SourceLink, TryWithout } from "../ui/links";
import type { Tone } from "../ui/looks";
import { Prose, useFirst } from "../ui/text";

const INFINITY = 1_000_000;

const TESTS: Partial<Record<StepKind, [Tone, string]>> = {
  pass: ["good", "passes"],
  fail: ["bad", "fails"],
  unknown: ["warn", "unknown"],
};

function format(score: number, plus = ""): string {
  const size = Math.abs(score) >= INFINITY ? "INFINITY" : Math.abs(score);
  return `${score < 0 ? "-" : plus}${size}`;
}

/** Maps scores to per cent. Finite ones keep their proportions; INFINITY runs off the end. */
function scale(totals: number[]): (score: number) => number {
  const finite = totals.filter((total) => Math.abs(total) < INFINITY);
  const [low, high] = [finite.reduce((a, b) => Math.min(a, b), 0), finite.reduce((a, b) => Math.max(a, b), 0)];
  const [start, end] = [totals.includes(-INFINITY) ? 35 : 0, totals.includes(INFINITY) ? 65 : 100];
  return (score) => {
    if (Math.abs(score) >= INFINITY) return score < 0 ? 0 : 100;
    return high === low ? (start + end) / 2 : start + ((score - low) / (high - low)) * (end - start);
  };
}

export function StepList({ row, column, cell }: { row: string; column: string; cell: Cell }) {
  const answer = useAnswer("steps", [row, column]);
  return (
    <div class="steps">
      <Answered answer={answer}>{({ steps }) => <Waterfall steps={steps} node={column} />}</Answered>
      {cell.reported !== null && <p class="bad">The cluster itself reports {cell.reported} here.</p>}
    </div>
  );
}

function Waterfall({ steps, node }: { steps: Step[]; node: string }) {
  const [withStages, setWithStages] = useState(false);
  const totals = steps.flatMap((step) => step.total ?? []);
  const position = scale(totals);
  let total = 0;
  const moves = steps.map((step) => {
    const before = total;
    total = step.total ?? total;
    return { step, before };
  });
  const [shown, more] = useFirst(
    moves.filter(({ step }) => withStages || step.kind !== "stage"),
    60,
  );
  return (
    <>
      <div class="lead">
        <h3>{totals.length > 0 ? "How the score adds up" : "Step by step"}</h3>
        {steps.some((step) => step.kind === "stage") && (
          <Check label="Pacemaker's stages" checked={withStages} set={setWithStages} />
        )}
      </div>
      {shown.length === 0 && <p class="remedy">Nothing adds to this cell or takes from it.</p>}
      <ol class="waterfall">
        {shown.map(({ step, before }, index) => (
          <li key={index} class={`${step.kind}-step`}>
            <span class="why">
              <Prose text={step.text} /> <SourceLink place={step.place} />{" "}
              {step.subject && <NameLink name={step.subject} node={node} label={`see ${step.subject}`} />}{" "}
              <TryWithout undo={step.undo} />
            </span>
            <Amount step={step} />
            {step.total !== null && <Bar from={before} to={step.total} position={position} />}
            {step.total !== null && <span class="total">{format(step.total)}</span>}
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}

function Amount({ step }: { step: Step }) {
  const test = TESTS[step.kind];
  if (test) return <span class={`amount badge ${test[0]}`}>{test[1]}</span>;
  if (step.amount === null) return <span class="amount">{step.kind === "set" ? "set to" : ""}</span>;
  return <span class={`amount ${step.amount < 0 ? "bad" : "good"}`}>{format(step.amount, "+")}</span>;
}

function Bar({ from, to, position }: { from: number; to: number; position: (score: number) => number }) {
  const [left, right] = [position(Math.min(from, to)), position(Math.max(from, to))];
  const direction = to === from ? "level" : to > from ? "up" : "down";
  const endless = to !== from && Math.abs(to) >= INFINITY ? "endless" : "";
  return (
    <span class="track" aria-hidden="true">
      <span class="zero" style={{ left: `${position(0)}%` }} />
      <span class={`bar ${direction} ${endless}`} style={{ left: `${left}%`, width: `${right - left}%` }} />
    </span>
  );
}
