// The Split tab: the sides of a split next to each other, and each way in which it can end.

import type { ComponentChildren } from "preact";
import type { Running, Side, SplitOutcome } from "whynode-report";
import { cluster } from "../state/cluster";
import { Highlights, TryButton } from "../ui/links";
import { Prose, Sign, useFirst, Words } from "../ui/text";

export function SplitPanel() {
  const { sides = [], outcomes = [] } = cluster.value?.summary.split ?? {};
  const [shown, more] = useFirst(outcomes, 8);
  return (
    <div class="sheet split">
      {sides.length > 0 && (
        <section aria-label="The sides">
          <div class="lead">
            <h2>Each side decides for itself</h2>
            <TryButton changes={[{ kind: "then" }, { kind: "heal" }]}>Then the network is whole again</TryButton>
          </div>
          <div class="split-sides">
            {sides.map((side) => (
              <SideView key={side.nodes[0]} side={side} twice={[]}>
                <TryButton changes={[{ kind: "side", node: side.nodes[0] ?? "" }]} shownIn="placement">
                  Its scores
                </TryButton>
              </SideView>
            ))}
          </div>
        </section>
      )}
      {outcomes.length > 0 && <h2>{outcomes.length > 1 ? "Chance decides how it ends" : "How it ends"}</h2>}
      {shown.map((outcome, index) => (
        <OutcomeView key={index} outcome={outcome} number={index + 1} isOnly={outcomes.length === 1} />
      ))}
      {more}
    </div>
  );
}

/** A side keeps its place from one outcome to the next. */
function positionOf(node: string | undefined): number {
  return cluster.value?.inventory.nodes.findIndex(({ name }) => name === node) ?? 0;
}

function OutcomeView({ outcome, number, isOnly }: { outcome: SplitOutcome; number: number; isOnly: boolean }) {
  const { headline, sides, casualties, runs_twice } = outcome;
  return (
    <section class="split-outcome" aria-label={`Outcome ${number}`}>
      <div class="lead">
        <h3 class={runs_twice.length > 0 || sides.length === 0 ? "bad" : undefined}>
          {!isOnly && `${number}. `}
          <Prose text={headline} />
        </h3>
        <TryButton changes={[{ kind: "outcome", number }]} shownIn="placement">
          Go on from here
        </TryButton>
      </div>
      <div class="split-sides">
        {sides.map((side) => (
          <SideView key={side.nodes[0]} side={{ ...side, headline: "", highlights: [] }} twice={runs_twice} />
        ))}
        {casualties.length > 0 && (
          <div class="split-side down" style={{ order: positionOf(casualties[0]?.node) }}>
            {casualties.map(({ node, text }) => (
              <p key={node}>
                <Sign>↯</Sign>
                <strong>{node}</strong> <Prose text={text} />
              </p>
            ))}
          </div>
        )}
      </div>
    </section>
  );
}

function SideView({ side, twice, children }: { side: Side; twice: string[]; children?: ComponentChildren }) {
  const { nodes, has_quorum, headline, highlights, running } = side;
  const gravestFirst = running.toSorted((a, b) => Number(twice.includes(b.name)) - Number(twice.includes(a.name)));
  const [shown, more] = useFirst(gravestFirst, 8);
  return (
    <div class="split-side" style={{ order: positionOf(nodes[0]) }}>
      <div class="actions">
        <strong>
          <Words text={nodes.join(", ")} />
        </strong>
        <span class={`badge ${has_quorum ? "good" : "warn"}`}>{has_quorum ? "has quorum" : "no quorum"}</span>
        <span class="spring" />
        {children}
      </div>
      <ul>
        {shown.length === 0 && <li class="remedy">Nothing runs here.</li>}
        {shown.map((each) => (
          <li key={each.name}>
            <Words text={each.name} />{" "}
            <span class="remedy">
              <Words text={whereabouts(each)} />
            </span>{" "}
            {twice.includes(each.name) && <span class="badge bad">runs twice</span>}
          </li>
        ))}
      </ul>
      {more}
      {headline && (
        <p>
          <strong>
            <Prose text={headline} />
          </strong>
        </p>
      )}
      {highlights.length > 0 && <Highlights items={highlights} first={6} />}
    </div>
  );
}

function whereabouts({ nodes, promoted }: Running): string {
  return `on ${nodes.map((node) => (promoted.includes(node) ? `${node} (promoted)` : node)).join(", ")}`;
}
