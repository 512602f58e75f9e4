// How the engine's rows, columns and cells look in a grid.

import type { ComponentChildren } from "preact";
import type { Cell, Column, Row, RowKind, TableKind, Verdict } from "whynode-report";
import type { Excerpt } from "../engine/protocol";
import type { GridCell } from "../ui/Grid";
import { type Look, OUTCOMES, VERDICTS } from "../ui/looks";
import { Sign } from "../ui/text";

const KEPT_END = 6;
const LONGEST_ON_ONE_LINE = 14;

/** Outside the placement table, a verdict is about one test, one reservation or one group. */
const REWORDED: Partial<Record<TableKind, Partial<Record<Verdict, Partial<Look>>>>> = {
  filters: { eligible: { tone: "good", sign: "✓", label: "passes" }, banned: { label: "fails" } },
  reservations: { chosen: { label: "reserved here" }, "no-capacity": { label: "all reserved" } },
  spread: { chosen: { label: "gets tasks" }, banned: { label: "no usable node" } },
};

/** The heading of the rows' statuses. */
export const STATUS_TITLES: Record<TableKind, string> = {
  placement: "Outcome",
  filters: "Result",
  reservations: "Amount",
  spread: "Nodes",
};

const KINDS: Partial<Record<RowKind, string>> = { group: "group", clone: "clone", bundle: "bundle" };

export function lookOf(verdict: Verdict, table: TableKind): Look {
  return { ...VERDICTS[verdict], ...REWORDED[table]?.[verdict] };
}

function rangeOf({ range }: Cell): string {
  return range ? `(${range[0]}–${range[1]})` : "";
}

/** As Pacemaker's own tools let one write it. */
export function abbreviated(table: Excerpt): Excerpt {
  const shorten = (cell: Cell) => ({ ...cell, text: cell.text.replace(/^([+-]?INF)INITY$/, "$1") });
  return { ...table, rows: table.rows.map((row) => ({ ...row, cells: row.cells.map(shorten) })) };
}

/** About how many characters wide a cell is. */
export function lengthOf(cell: Cell): number {
  const extras = [cell.before, cell.reported && `≠ ${cell.reported}`, rangeOf(cell), cell.current && "(now)"];
  return 2 + cell.text.length + extras.reduce((sum, extra) => sum + (extra ? extra.length + 1 : 0), 0);
}

export function nameLength(row: Row): number {
  return (
    4 +
    2 * row.depth +
    row.name.length * (row.depth === 0 ? 1.08 : 1) +
    (KINDS[row.kind]?.length ?? 0) +
    (row.doubt ? 3 : 0)
  );
}

/** A long heading of several words takes two lines. A name is never broken. */
function headingLines(heading: string): string[] {
  const middle = heading.length / 2;
  const spaces = [...heading.matchAll(/ /g)].map(({ index }) => index + 1);
  const [at] = spaces.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  return at && heading.length > LONGEST_ON_ONE_LINE ? [heading.slice(0, at), heading.slice(at)] : [heading];
}

/** About how many characters wide a heading is, in its bold type. */
export function headingLength(name: string): number {
  return Math.max(...headingLines(name).map((line) => line.length)) * 1.15;
}

export function Heading({ name, below }: { name: string; below: string | null }) {
  return (
    <>
      <span class="name">
        {headingLines(name).map((line, index) => (
          <span key={index}>{line}</span>
        ))}
      </span>
      {below && <small>{below}</small>}
    </>
  );
}

export function headerCell(column: Column): GridCell {
  const kind = column.kind === "guest" || column.kind === "remote" ? column.kind : null;
  const below = [column.host ? `on ${column.host}` : kind, column.unavailable].filter(Boolean).join(", ");
  return {
    class: `${column.kind} ${column.unavailable ? "unavailable" : ""}`,
    title: below ? `${column.name}: ${below}` : column.name,
    content: <Heading name={column.name} below={below} />,
  };
}

export function nameCell(row: Row): GridCell {
  return {
    title: row.doubt ? `${row.name}: ${row.doubt}` : row.name,
    content: (
      <span class="row-name" style={{ paddingLeft: `${row.depth * 15}px` }}>
        <span class={row.fold === "leaf" ? "leaf" : `twisty ${row.fold}`} />
        {/* Names differ in their ends, so it is the middle that gives way. */}
        <span class="name">
          <span>{[...row.name].slice(0, -KEPT_END).join("")}</span>
          {[...row.name].slice(-KEPT_END).join("")}
        </span>
        {KINDS[row.kind] && <small>{KINDS[row.kind]}</small>}
        {row.doubt && (
          <span class="badge warn" role="img" aria-label={`In doubt: ${row.doubt}`}>
            ?
          </span>
        )}
      </span>
    ),
  };
}

/** A move has its own arrow. */
function statusOf({ outcome, status }: Row): ComponentChildren {
  return [outcome !== "moves" && <Sign key="sign">{OUTCOMES[outcome][1]}</Sign>, status];
}

/** For a table with no room for a column of outcomes. */
export function nameAndOutcomeCell(row: Row): GridCell {
  const { title, content } = nameCell(row);
  return {
    title: `${title}\n${row.status}`,
    class: row.before === null ? "both" : "both changed",
    content: (
      <>
        {content}
        <small class={OUTCOMES[row.outcome][0]}>{statusOf(row)}</small>
      </>
    ),
  };
}

export function statusCell(row: Row): GridCell {
  const [tone] = OUTCOMES[row.outcome];
  return {
    class: `status ${tone} ${row.before === null ? "" : "changed"}`,
    title: row.before === null ? row.status : `${row.status}; without the what-ifs: ${row.before}`,
    content: (
      <>
        {statusOf(row)}
        {row.before !== null && <del>{row.before}</del>}
      </>
    ),
  };
}

export function valueCell(cell: Cell, table: TableKind): GridCell {
  const { tone, sign, label } = lookOf(cell.verdict, table);
  const range = rangeOf(cell);
  const marks = [cell.before !== null && "changed", cell.reported !== null && "disputed"];
  const notes = [
    cell.text === label ? label : [cell.text, label].filter(Boolean).join(": "),
    cell.note,
    cell.current && "it runs here now",
    range && `random tie-breaks can give ${cell.range?.join(" to ")}`,
    cell.before !== null && `without the what-ifs: ${cell.before}`,
    cell.reported !== null && `the cluster reports ${cell.reported}`,
  ];
  return {
    class: ["value", cell.verdict, tone, ...marks].filter(Boolean).join(" "),
    title: notes.filter(Boolean).join("\n"),
    content: (
      <>
        {cell.before !== null && cell.before !== cell.text && <del>{cell.before}</del>}
        {sign && <Sign>{sign}</Sign>}
        {cell.text}
        {cell.text !== label && <span class="unseen">{` ${label}`}</span>}
        {cell.verdict === "lost-tie" && <small aria-hidden="true"> tie</small>}
        {range && <small> {range}</small>}
        {cell.current && <small class="current"> now</small>}
        {cell.reported !== null && <small class="reported"> ≠ {cell.reported}</small>}
      </>
    ),
  };
}
