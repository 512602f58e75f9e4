// "I want it on NODE": the search for changes that get it there, and what it found.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Cell, Fix, Fixes } from "whynode-report";
import { useAnswer } from "../state/answer";
import { once } from "../ui/controls";
import { Answered, Cautions } from "../ui/findings";
import { Highlights, TryButton } from "../ui/links";
import { CommandList } from "../ui/output";
import { Prose } from "../ui/text";

/** A longer name would push the button out of the details, which name the node already. */
const LONGEST_NAME = 24;

export function FixFinder({ subject, node, cell }: { subject: string; node: string; cell: Cell }) {
  const [wanted, setWanted] = useState(false);
  const isThere = cell.verdict === "chosen" || cell.verdict === "promoted" || cell.verdict === "blank";
  const answer = useAnswer("fixes", wanted && !isThere ? [subject, node] : null);
  if (isThere) return null;
  if (answer.value || answer.refusal) return <Answered answer={answer}>{(fixes) => <FixList {...fixes} />}</Answered>;
  return (
    <button type="button" class={wanted ? "small" : "primary small"} onClick={once(() => setWanted(!wanted))}>
      {wanted ? "Trying changes… Cancel" : `I want it ${node.length > LONGEST_NAME ? "here" : `on ${node}`}`}
    </button>
  );
}

function FixList({ headline, fixes }: Fixes) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => void list.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div class="fixes" ref={list}>
      <h3>{headline}</h3>
      {fixes.map((fix) => (
        <FixView key={fix.text} {...fix} />
      ))}
    </div>
  );
}

export function FixView({ text, changes, cautions, effects, commands, notes, badge }: Fix & { badge?: string }) {
  return (
    <div class="fix">
      <div class="lead">
        <p>
          {badge && <span class="badge good">{badge}</span>}{" "}
          <strong>
            <Prose text={text} />
          </strong>
        </p>
        <TryButton class="primary small" changes={changes}>
          Try it
        </TryButton>
      </div>
      <Cautions items={cautions} />
      <p class="remedy">{effects.length > 0 ? "It also has these effects:" : "Nothing else moves."}</p>
      <Highlights items={effects} first={4} />
      <CommandList commands={commands} />
      {notes.map((note) => (
        <p class="remedy" key={note}>
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}
