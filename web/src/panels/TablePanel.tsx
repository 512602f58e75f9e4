// The tabs that are tables of the engine's: Scores, Placement, Filters, Reservations and Spread.

import { useMemo, useRef, useState } from "preact/hooks";
import type { Row, TableKind } from "whynode-report";
import type { Excerpt } from "../engine/protocol";
import { useExcerpt } from "../state/answer";
import { cluster } from "../state/cluster";
import { chooseFound, destination, filter, isNarrow, selection, setFilter, toggleFold } from "../state/view";
import { Check, Choice } from "../ui/controls";
import { Answered } from "../ui/findings";
import { Grid, type GridRow, type Position, type Stretch, widestName, widthFor } from "../ui/Grid";
import { Empty, Prose, plural, Sign } from "../ui/text";
import {
  abbreviated,
  headerCell,
  headingLength,
  lengthOf,
  lookOf,
  nameAndOutcomeCell,
  nameCell,
  nameLength,
  STATUS_TITLES,
  statusCell,
  valueCell,
} from "./cells";

const ROOMY_COLUMNS = 4;
/** Rows and columns are fetched in blocks of this many, so that most scrolling asks nothing. */
const BLOCK = 16;

function inBlocks({ from, to }: Stretch): Stretch {
  return { from: Math.max(Math.floor(from / BLOCK), 0) * BLOCK, to: Math.ceil(to / BLOCK) * BLOCK };
}

export function TablePanel({ kind }: { kind: TableKind }) {
  const [window, setWindow] = useState({ rows: { from: 0, to: 2 * BLOCK }, columns: { from: 0, to: BLOCK } });
  const services = cluster.value?.inventory.resources ?? [];
  const isAboutOne = kind === "filters" || kind === "spread";
  const [picked, setPicked] = useState<string>();
  const service = isAboutOne ? [selection.value?.row, picked, ...services].find(isAmong(services)) : undefined;
  const part = { offset: window.rows.from, limit: window.rows.to - window.rows.from };
  const rows = { kind, service, ...part, ...(kind === "placement" ? filter.value : { toggled: filter.value.toggled }) };
  const answer = useExcerpt({ rows, columns: window.columns });
  const onWindow = (rows: Stretch, columns: Stretch) => {
    const next = { rows: inBlocks(rows), columns: inBlocks(columns) };
    if (JSON.stringify(next) !== JSON.stringify(window)) setWindow(next);
  };
  const pick = (name: string) => {
    setPicked(name);
    selection.value = null;
  };
  return (
    <div class="table-panel">
      {kind === "placement" && <Filters hiddenColumns={answer.value?.hidden_columns ?? 0} />}
      {service !== undefined && services.length > 1 && (
        <div class="toolbar">
          <Choice label="Service" value={service} options={services.map((name) => [name, name])} set={pick} />
        </div>
      )}
      <Answered answer={answer}>
        {(table) => (
          <>
            {table.total > 0 ? (
              <TableGrid key={service} table={table} service={service} onWindow={onWindow} />
            ) : (
              <NoRows kind={kind} />
            )}
            <Legend table={table} />
          </>
        )}
      </Answered>
    </div>
  );
}

function isAmong(names: string[]) {
  return (name: string | null | undefined): name is string => names.includes(name ?? "");
}

function NoRows({ kind }: { kind: TableKind }) {
  const { search, problems_only } = filter.value;
  if (kind !== "placement") return <Empty title="There is nothing to show here" />;
  if (search) return <Empty title={`Nothing is named like “${search}”`} />;
  return <Empty title={problems_only ? "Everything stays as it is" : "There is nothing to place"} />;
}

function Filters({ hiddenColumns }: { hiddenColumns: number }) {
  const { search, problems_only, unfold, all_columns } = filter.value;
  return (
    <div class="toolbar">
      <input
        type="search"
        aria-label="Search the rows"
        placeholder="Search"
        value={search}
        onInput={(event) => setFilter({ search: event.currentTarget.value })}
        onKeyDown={({ key }) => key === "Enter" && chooseFound()}
      />
      <Check label="Problems only" checked={problems_only} set={(problems_only) => setFilter({ problems_only })} />
      {cluster.value?.summary.scheduler === "pacemaker" && (
        <Check label="Unfold all" checked={unfold} set={(unfold) => setFilter({ unfold, toggled: [] })} />
      )}
      {(hiddenColumns > 0 || all_columns) && (
        <Check
          label={all_columns ? "All guest nodes" : `Show ${plural(hiddenColumns, "more guest node")}`}
          checked={all_columns}
          set={(all_columns) => setFilter({ all_columns })}
        />
      )}
    </div>
  );
}

/** Widths only grow, so that the columns hold still while rows come and go. */
function useWidths({ rows, columns, corner, firstColumn }: Excerpt): number[] {
  const widest = useRef(new Map<string | number, number>()).current;
  const keep = (key: string | number, width: number) => {
    widest.set(key, Math.max(widest.get(key) ?? 0, width));
    return widest.get(key) ?? width;
  };
  const statuses = rows.map((row) => Math.max(row.status.length + 2, row.before?.length ?? 0));
  return [
    Math.min(keep(0, widthFor([corner.length, ...rows.map(nameLength)], 120, 380)), widestName()),
    ...(isNarrow.value ? [] : [keep(1, widthFor(statuses, 84, 260))]),
    ...columns.map((column, index) => {
      const cells = rows[0]?.cells[index - firstColumn]
        ? rows.flatMap((row) => row.cells[index - firstColumn] ?? [])
        : [];
      return keep(column.name, widthFor([headingLength(column.name), ...cells.map(lengthOf)], 88, 340));
    }),
  ];
}

interface TableGridProps {
  table: Excerpt;
  /** The service that every row is about, if there is one. */
  service: string | undefined;
  /** The columns are the table's own, without those that lead. */
  onWindow(rows: Stretch, columns: Stretch): void;
}

function TableGrid({ table: given, service, onWindow }: TableGridProps) {
  // The name comes before the nodes, and the outcome too if there is room.
  const leading = isNarrow.value ? 1 : 2;
  const isTight = isNarrow.value || given.columns.length > ROOMY_COLUMNS;
  const table = useMemo(() => (isTight ? abbreviated(given) : given), [given, isTight]);
  const { kind, columns } = table;
  const widths = useWidths(table);
  const chosen = selection.value;
  const [lastKey, setLastKey] = useState<string>();
  const rowAt = (index: number) => table.rows[index - table.offset];
  const nodeAt = (column: number) => {
    const found = columns[column - leading];
    return found && found.kind !== "figure" ? found.name : null;
  };
  const target = (row: Row) => (kind === "placement" ? row.key : (service ?? row.subject));

  const row = (index: number): GridRow | undefined => {
    const found = rowAt(index);
    if (!found) return undefined;
    const isChosen = chosen?.row === target(found) && (kind === "placement" || found.key === lastKey);
    return {
      level: found.depth + 1,
      expanded: found.fold === "leaf" ? undefined : found.fold === "open",
      class: `${found.kind} ${found.depth === 0 ? "top" : ""} ${isChosen ? "chosen-row" : ""}`,
      cell(column) {
        if (column === 0) {
          return {
            ...(leading > 1 ? nameCell : nameAndOutcomeCell)(found),
            selected: isChosen && chosen.node === null,
          };
        }
        if (column < leading) return statusCell(found);
        const cell = found.cells[column - leading - table.firstColumn];
        if (!cell) return { content: null };
        return { ...valueCell(cell, kind), selected: isChosen && chosen.node === columns[column - leading]?.name };
      },
    };
  };

  const header = (column: number) => {
    const found = columns[column - leading];
    if (!found) return { content: column === 0 ? table.corner || "Name" : STATUS_TITLES[kind], class: "leading" };
    return { ...headerCell(found), selected: chosen?.row === null && chosen.node === found.name };
  };

  const activate = (position: Position) => {
    const found = position.row < 0 ? undefined : rowAt(position.row);
    const next = { row: found ? target(found) : null, node: nodeAt(position.column) };
    setLastKey(found?.key);
    selection.value = (next.row ?? next.node) === null ? null : next;
    // The details take room from the table, which must not hide what was chosen.
    if (kind === "placement") destination.value = found ? { position: position.row, node: next.node } : null;
  };

  const sought = kind === "placement" ? destination.value : null;
  const soughtColumn = columns.findIndex((column) => column.name === sought?.node);
  const goTo = useMemo(
    () => sought && { row: sought.position, column: soughtColumn < 0 ? 0 : soughtColumn + leading },
    [sought, soughtColumn, leading],
  );

  return (
    <Grid
      label={table.title || table.corner}
      rowCount={table.total}
      widths={widths}
      yielding={leading}
      header={header}
      row={row}
      goTo={goTo}
      onActivate={activate}
      onFold={(index) => toggleFold(rowAt(index)?.key ?? "")}
      onWindow={(rows, { from, to }) => onWindow(rows, { from: from - leading, to: to - leading })}
    />
  );
}

function Legend({ table }: { table: Excerpt }) {
  const cells = table.rows.flatMap((row) => row.cells);
  const looks = [...new Set(cells.map((cell) => cell.verdict))].sort().map((verdict) => lookOf(verdict, table.kind));
  return (
    <div class="legend">
      {looks.map(
        ({ tone, sign, label }) =>
          sign && (
            <span key={label} class={tone}>
              <Sign>{sign}</Sign>
              {label}
            </span>
          ),
      )}
      {cells.some((cell) => cell.current) && (
        <span>
          <small class="current">now</small> runs there now
        </span>
      )}
      {cells.some((cell) => cell.range) && <span>(1–2) what random tie-breaks can give</span>}
      {!selection.value && table.total > 0 && <span class="hint">Choose a cell, a row or a node to see why.</span>}
      {table.notes.map((note) => (
        <p key={note}>
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}
