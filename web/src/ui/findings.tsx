// Findings and cautions, and the refusal that stands in for an answer.

import type { ComponentChildren } from "preact";
import type { Finding } from "whynode-report";
import type { Answer } from "../state/answer";
import type { InputFile } from "../workspace/files";
import { SourceLink } from "./links";
import { SEVERITIES } from "./looks";
import { Prose, useFirst } from "./text";

export function FindingList(props: { findings: Finding[]; among?: InputFile[]; first?: number }) {
  const [shown, more] = useFirst(props.findings, props.first ?? 100);
  if (shown.length === 0) return null;
  return (
    <div class="findings">
      <ul>
        {shown.map(({ severity, message, remedy, place, code }, index) => (
          <li key={index}>
            <span class={`badge ${SEVERITIES[severity]}`}>{severity}</span>
            <div>
              <p>
                <Prose text={message} /> <SourceLink place={place} among={props.among} />{" "}
                <span class="code">{code}</span>
              </p>
              {remedy && (
                <p class="remedy">
                  <Prose text={remedy} />
                </p>
              )}
            </div>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

/** Draws an answer, or why there is none. */
export function Answered<Value>(props: { answer: Answer<Value>; children: (value: Value) => ComponentChildren }) {
  const { value, refusal } = props.answer;
  if (refusal) return <FindingList findings={refusal} />;
  return value === undefined ? <p class="waiting">Working…</p> : props.children(value);
}

/** Harm that changes may do beyond placement. */
export function Cautions({ items }: { items: string[] }) {
  return items.map((caution) => (
    <p key={caution} class="caution">
      <span class="badge warn">caution</span> <Prose text={caution} />
    </p>
  ));
}
