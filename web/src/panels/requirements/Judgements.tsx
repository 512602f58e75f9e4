// Each requirement with what came of it: the shortest ways to break it and a tested fix, or why it is undecided.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Counterexample, Evidence, Judgement, Ruling } from "whynode-report";
import { Facts } from "../../details/Explanation";
import { FixView } from "../../details/Fixes";
import type { Line, Trial } from "../../state/requirements";
import { openTab, showSource } from "../../state/view";
import { once } from "../../ui/controls";
import { RULINGS } from "../../ui/looks";
import { Command } from "../../ui/output";
import { Prose, plural, Sign, useFirst, Words } from "../../ui/text";
import { replaceChanges, requirementFiles } from "../../workspace/workspace";

const WORST_FIRST: Ruling[] = ["broken", "undecided", "holds"];

export function Refused({ refused }: Pick<Trial, "refused">) {
  const [shown, more] = useFirst(refused, 10);
  return (
    <>
      {shown.map(({ line, finding: { message, remedy } }) => (
        <Entry key={`${line.file.id} ${line.number}`} ruling="refused" text={line.text.trim()} line={line}>
          <p>
            <Prose text={message} />
          </p>
          {remedy && (
            <p class="remedy">
              <Prose text={remedy} />
            </p>
          )}
        </Entry>
      ))}
      {more}
    </>
  );
}

export function Judgements({ judgements, lines }: { judgements: Judgement[]; lines: Line[] }) {
  const rank = ({ ruling }: Judgement) => WORST_FIRST.indexOf(ruling);
  const [shown, more] = useFirst(
    judgements.toSorted((a, b) => rank(a) - rank(b)),
    40,
  );
  return (
    <>
      {shown.map((judgement) => (
        <Entry key={`${judgement.position} ${judgement.text}`} {...judgement} line={lines[judgement.position ?? -1]}>
          <Grounds {...judgement} />
        </Entry>
      ))}
      {more}
    </>
  );
}

interface EntryProps {
  ruling: keyof typeof RULINGS;
  text: string;
  line: Line | undefined;
  children: ComponentChildren;
}

function Entry({ ruling, text, line, children }: EntryProps) {
  const [tone, sign] = RULINGS[ruling];
  return (
    <section class="requirement" data-ruling={ruling}>
      <h3>
        <span class={`badge ${tone}`}>
          <Sign>{sign}</Sign>
          {ruling}
        </span>{" "}
        <code>
          <Words text={text} />
        </code>{" "}
        {line && <LineLink {...line} />}
      </h3>
      {children}
    </section>
  );
}

function LineLink({ file, number }: Line) {
  const { from, to } = file.doc.line(number);
  const show = () => showSource({ file: 0, line: number, column: 1, from, to }, [file]);
  return (
    <button type="button" class="link source" title="Show it in the editor" onClick={show}>
      {requirementFiles.value.length > 1 ? `${file.name}:` : "line "}
      {number}
    </button>
  );
}

function Grounds({ doubts, counterexamples, omitted, fix }: Judgement) {
  const [first, ...others] = counterexamples;
  const [isUnfolded, setUnfolded] = useState(false);
  return (
    <>
      {doubts.map((doubt) => (
        <p key={doubt} class="warn">
          <Prose text={doubt} />
        </p>
      ))}
      {first && <CounterexampleView {...first} />}
      {fix && <FixView {...fix} badge="tested fix" />}
      {others.length + omitted > 0 && (
        <details onToggle={({ currentTarget }) => setUnfolded(currentTarget.open)}>
          <summary>{plural(others.length + omitted, "other way")} to break it, as short</summary>
          {isUnfolded && others.map((other) => <CounterexampleView key={other.flags} {...other} />)}
          {omitted > 0 && <p class="remedy">Of these, {omitted} are not listed.</p>}
        </details>
      )}
    </>
  );
}

/** The page does not hold the cluster as it is after the events, so a fact leads only to its line. */
function withLinesOnly(facts: Evidence[]): Evidence[] {
  return facts.map(({ because, detail, ...fact }) => ({
    ...fact,
    subject: null,
    undo: null,
    because: withLinesOnly(because),
    detail: withLinesOnly(detail),
  }));
}

function CounterexampleView({ headline, events, cause, changes, flags, alike }: Counterexample) {
  const load = () => {
    replaceChanges("loading the counterexample", changes);
    openTab("placement");
  };
  return (
    <div class="counterexample">
      <div class="lead">
        <p>
          <strong>
            <Prose text={headline} />
          </strong>
        </p>
        {events.length > 0 && (
          <button type="button" class="primary small" onClick={once(load)}>
            Load as what-ifs
          </button>
        )}
      </div>
      {alike.length > 0 && (
        <p class="remedy">
          <Words text={`Likewise with ${alike.join("; ")}.`} />
        </p>
      )}
      <p>
        <Prose text={cause.headline} />
      </p>
      <Facts facts={withLinesOnly(cause.evidence)} about="" />
      {flags && <Command text={flags} />}
    </div>
  );
}
