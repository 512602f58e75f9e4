// The answer about the chosen row, node or cell.

import { useEffect, useRef } from "preact/hooks";
import type { Cell, Column, Row } from "whynode-report";
import { useAnswer } from "../state/answer";
import { cluster } from "../state/cluster";
import { choose, openTab, type Selection, tab } from "../state/view";
import { Answered } from "../ui/findings";
import { SourceLink, TryButton } from "../ui/links";
import { OUTCOMES, VERDICTS } from "../ui/looks";
import { Sign, Words } from "../ui/text";
import { draftChange } from "../whatif/ChangeDialog";
import { scheduler } from "../workspace/workspace";
import { ExplanationView } from "./Explanation";
import { FixFinder } from "./Fixes";
import { StepList } from "./Steps";

export function Details({ chosen }: { chosen: Selection }) {
  const { node } = chosen;
  const query = chosen.row === null ? { limit: 0 } : { find: chosen.row, unfold: true };
  const table = useAnswer("table", [{ ...query, all_columns: true }]).value;
  const bar = useRef<HTMLDivElement>(null);
  // On a small screen the answer to a click would lie out of sight.
  useEffect(() => {
    if (document.activeElement?.closest(".answers")) bar.current?.scrollIntoView({ block: "nearest" });
  }, [chosen.row, node, !table]);
  if (!table) return <section class="details" aria-label="Why" tabIndex={-1} />;
  const row = chosen.row === null ? undefined : table.rows[0];
  const position = table.columns.findIndex((column) => column.name === node);
  const [column, cell] = [table.columns[position], row?.cells[position]];
  const subject = row ? row.subject : chosen.row;
  return (
    <section class="details" aria-label="Why" tabIndex={-1}>
      <div class="details-bar" ref={bar}>
        <h2>
          <Words text={[row ? titleOf(row) : chosen.row, node].filter(Boolean).join(" on ")} />
        </h2>
        <Standing row={row} column={column} cell={cell} />
        <SourceLink place={(row ?? column)?.place ?? null} />
        <button
          type="button"
          class="quiet"
          aria-label="Close the details"
          title="Close (Esc)"
          onClick={() => choose(null)}
        >
          ✕
        </button>
      </div>
      <div class="details-body" key={`${chosen.row}\n${node}`}>
        <div>
          {row?.doubt && <p class="warn">This row may be wrong: {row.doubt}</p>}
          {subject && <Why subject={subject} node={node} />}
          {!subject && node && scheduler.value === "pacemaker" && <Why subject={node} node={node} />}
          {subject && node && cell && <FixFinder subject={subject} node={node} cell={cell} />}
          {subject && <OtherViews />}
        </div>
        {row && column && cell && <StepList row={row.key} column={column.name} cell={cell} />}
        {(subject || !row) && <Offers subject={subject} node={node} />}
      </div>
    </section>
  );
}

function titleOf(row: Row): string {
  return row.kind === "promotion" && row.subject ? `Promotion of ${row.subject}` : row.name;
}

function Standing({ row, column, cell }: { row?: Row; column?: Column; cell?: Cell }) {
  if (cell) {
    const { tone, label } = VERDICTS[cell.verdict];
    return label ? <span class={`badge ${tone}`}>{label}</span> : null;
  }
  if (row) {
    const [tone, sign] = OUTCOMES[row.outcome];
    return (
      <span class={`badge ${tone}`}>
        <Sign>{sign}</Sign>
        {row.status}
      </span>
    );
  }
  const state = column?.unavailable ?? cluster.value?.inventory.nodes.find(({ name }) => name === column?.name)?.state;
  return state ? <span class={`badge ${column?.unavailable ? "warn" : "plain"}`}>{state}</span> : null;
}

function OtherViews() {
  const isSwarm = cluster.value?.summary.scheduler === "swarm";
  const view = isSwarm ? "filters" : "graph";
  if (tab.value === view) return null;
  return (
    <p>
      <button type="button" class="link more" onClick={() => openTab(view)}>
        Its {view}
      </button>
    </p>
  );
}

function Why({ subject, node }: { subject: string; node: string | null }) {
  const answer = useAnswer("explain", [subject, node]);
  return (
    <div aria-live="polite">
      <Answered answer={answer}>{(why) => <ExplanationView explanation={why} about={subject} />}</Answered>
    </div>
  );
}

function Offers({ subject, node }: { subject: string | null; node: string | null }) {
  const offers = useAnswer("offers", [subject, node]).value ?? [];
  const isSwarm = cluster.value?.summary.scheduler === "swarm";
  return (
    <div class="offers">
      <h3>What if</h3>
      {offers.map(({ label, changes }) => (
        <TryButton key={label} changes={changes}>
          {label}
        </TryButton>
      ))}
      {node && (
        <button type="button" class="small" onClick={() => draftChange("attribute", { node })}>
          {isSwarm ? "Label the node…" : "Set a node attribute…"}
        </button>
      )}
      {subject && cluster.value?.inventory.scalable.includes(subject) && (
        <button type="button" class="small" onClick={() => draftChange("scale", { service: subject })}>
          Scale it…
        </button>
      )}
    </div>
  );
}
