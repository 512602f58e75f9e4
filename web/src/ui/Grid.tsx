// An ARIA tree grid that draws only the rows and columns in view.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

const ROW_HEIGHT = 27;
const HEADER_HEIGHT = 43;
/** The table keeps room for this many rows, and for a scroll bar, whatever else wants it. */
const FEWEST_ROWS = 8;
const SCROLL_BAR = 12;
/** What is drawn moves in steps of this many rows or columns, and reaches a step beyond the view. */
const ROW_STEP = 4;
const COLUMN_STEP = 2;

/** Row -1 is the header. */
export interface Position {
  row: number;
  column: number;
}

/** Some rows or columns, without `to`. */
export interface Stretch {
  from: number;
  to: number;
}

export interface GridCell {
  content: ComponentChildren;
  class?: string;
  title?: string;
  selected?: boolean;
}

export interface GridRow {
  level?: number;
  expanded?: boolean;
  class?: string;
  cell(column: number): GridCell;
}

interface Props {
  label: string;
  rowCount: number;
  /** In pixels. The first column holds the rows' names, and stays in view. */
  widths: number[];
  /** How many of the first columns may give up some width, so that the others fit. */
  yielding: number;
  header(column: number): GridCell;
  /** `undefined` while the row has not arrived. */
  row(index: number): GridRow | undefined;
  onActivate(position: Position): void;
  onFold?(row: number): void;
  /** Tells what there is room to draw, whether or not the table is that large. */
  onWindow?(rows: Stretch, columns: Stretch): void;
  /** A new object moves the cursor there. */
  goTo?: Position | null;
}

/** The width in pixels that suits some texts. */
export function widthFor(lengths: number[], least: number, most: number): number {
  const longest = lengths.reduce((a, b) => Math.max(a, b), 0);
  return clamp(Math.ceil(longest * 7.4) + 20, least, most);
}

/** The names stay in view, so they must leave room for the rest. */
export function widestName(): number {
  return Math.round(innerWidth * 0.36);
}

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(to - from, 0) }, (_, index) => from + index);
}

function stepped(first: number, last: number, step: number): Stretch {
  return { from: Math.max(Math.floor(first / step) - 1, 0) * step, to: (Math.ceil(last / step) + 1) * step };
}

function clamp(number: number, least: number, most: number): number {
  return Math.min(Math.max(number, least), most);
}

function fit(widths: number[], yielding: number, room: number): number[] {
  const spare = widths.slice(0, yielding).map((width) => Math.max(Math.min(width * 0.27, width - 130), 0));
  const needed = (sum(widths) - room) / (sum(spare) || 1);
  // A table that is far too wide scrolls anyway, and may as well show whole names.
  const share = needed > 3 ? 0 : clamp(needed, 0, 1);
  return widths.map((width, column) => Math.floor(width - (spare[column] ?? 0) * share));
}

function columnAt(widths: number[], x: number): number {
  let edge = 0;
  const column = widths.findIndex((width) => {
    edge += width;
    return edge > x;
  });
  return column < 0 ? widths.length : column;
}

interface View {
  top: number;
  left: number;
  height: number;
  width: number;
}

function viewOf(box: Element): View {
  return { top: box.scrollTop, left: box.scrollLeft, height: box.clientHeight, width: box.clientWidth };
}

function windowOf({ top, left, height, width }: View, widths: number[]): [Stretch, Stretch] {
  return [
    stepped(top / ROW_HEIGHT, (top + height) / ROW_HEIGHT, ROW_STEP),
    stepped(columnAt(widths, left), columnAt(widths, left + width), COLUMN_STEP),
  ];
}

export function Grid(props: Props) {
  const { label, rowCount, header, row, onActivate, onFold, onWindow, goTo } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<View>({ top: 0, left: 0, height: innerHeight, width: innerWidth });
  const widths = fit(props.widths, props.yielding, view.width);
  const [wanted, setCursor] = useState<Position>({ row: 0, column: 0 });
  const cursor = { row: Math.min(wanted.row, rowCount - 1), column: Math.min(wanted.column, widths.length - 1) };

  const [rowWindow, columnWindow] = windowOf(view, widths);
  const windowKey = JSON.stringify([rowWindow, columnWindow]);
  const [endRow, endColumn] = [Math.min(rowWindow.to, rowCount), Math.min(columnWindow.to, widths.length)];
  const firstColumn = clamp(columnWindow.from, 1, endColumn);

  const measure = () => {
    const box = scroller.current;
    if (box) setView(viewOf(box));
  };

  const onScroll = ({ currentTarget }: { currentTarget: Element }) => {
    if (JSON.stringify(windowOf(viewOf(currentTarget), widths)) !== windowKey) measure();
  };

  const moveTo = (to: Position) => {
    const row = clamp(to.row, -1, rowCount - 1);
    const column = clamp(to.column, 0, widths.length - 1);
    setCursor({ row, column });
    const box = scroller.current;
    if (!box) return;
    const [top, start] = [row * ROW_HEIGHT, sum(widths.slice(0, column))];
    if (row >= 0) box.scrollTop = clamp(box.scrollTop, top + ROW_HEIGHT + HEADER_HEIGHT - box.clientHeight, top);
    if (column > 0) {
      const least = start + (widths[column] ?? 0) - box.clientWidth;
      box.scrollLeft = clamp(box.scrollLeft, least, start - (widths[0] ?? 0));
    }
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => onWindow?.(rowWindow, columnWindow), [windowKey]);

  // It may take a new row count or height to get there.
  useLayoutEffect(() => void (goTo && moveTo(goTo)), [goTo, rowCount, view.height]);

  const onKeyDown = (event: KeyboardEvent) => {
    const page = Math.max(Math.floor(view.height / ROW_HEIGHT) - 2, 1);
    const expanded = cursor.column === 0 ? row(cursor.row)?.expanded : undefined;
    const moves: Record<string, Partial<Position>> = {
      ArrowUp: { row: cursor.row - 1 },
      ArrowDown: { row: cursor.row + 1 },
      ArrowLeft: { column: cursor.column - 1 },
      ArrowRight: { column: cursor.column + 1 },
      PageUp: { row: Math.max(cursor.row - page, 0) },
      PageDown: { row: cursor.row + page },
      Home: event.ctrlKey ? { row: 0 } : { column: 0 },
      End: event.ctrlKey ? { row: rowCount } : { column: widths.length },
    };
    if (expanded !== undefined && event.key === (expanded ? "ArrowLeft" : "ArrowRight")) onFold?.(cursor.row);
    else if (event.key === "Enter" || event.key === " ") onActivate(cursor);
    else if (moves[event.key]) moveTo({ ...cursor, ...moves[event.key] });
    else return;
    event.preventDefault();
  };

  const onClick = (event: MouseEvent) => {
    const target = event.target as Element;
    const [cell, line] = [target.closest("[aria-colindex]"), target.closest("[aria-rowindex]")];
    if (!cell || !line) return;
    const index = (of: Element, name: string) => Number(of.getAttribute(name)) - 1;
    const position = { row: index(line, "aria-rowindex") - 1, column: index(cell, "aria-colindex") };
    setCursor(position);
    if (target.closest(".twisty")) onFold?.(position.row);
    else onActivate(position);
  };

  const cells = (index: number, cellAt: (column: number) => GridCell) => {
    const draw = (column: number) => {
      const { content, class: className = "", title, selected } = cellAt(column);
      const atCursor = index === cursor.row && column === cursor.column;
      const Tag = index < 0 || column === 0 ? "th" : "td";
      return (
        <Tag
          key={column}
          id={atCursor ? id : undefined}
          class={atCursor ? `${className} cursor` : className}
          scope={Tag === "td" ? undefined : index < 0 ? "col" : "row"}
          title={title}
          aria-colindex={column + 1}
          aria-selected={selected || undefined}
        >
          {content}
        </Tag>
      );
    };
    const gap = firstColumn > 1 && <td key="gap" class="gap" />;
    return [draw(0), gap, ...range(firstColumn, endColumn).map(draw)];
  };

  const rows = range(rowWindow.from, endRow).flatMap((index) => {
    const line = row(index);
    return line ? { index, line } : [];
  });
  const [above, below] = [rows[0]?.index ?? 0, rowCount - 1 - (rows.at(-1)?.index ?? -1)];
  const cursorIsDrawn =
    (cursor.row < 0 || rows.some(({ index }) => index === cursor.row)) &&
    (cursor.column === 0 || (cursor.column >= firstColumn && cursor.column < endColumn));
  const gap = sum(widths.slice(1, firstColumn));
  const drawnWidths = [widths[0] ?? 0, ...(gap ? [gap] : []), ...widths.slice(firstColumn, endColumn)];
  const leastHeight = HEADER_HEIGHT + Math.min(rowCount, FEWEST_ROWS) * ROW_HEIGHT + SCROLL_BAR;
  const spacer = (count: number) =>
    count > 0 && (
      // biome-ignore lint/a11y/noAriaHiddenOnFocusable: it only holds the place of rows that are not drawn
      <tr aria-hidden="true" class="spacer" style={{ height: `${count * ROW_HEIGHT}px` }} />
    );

  return (
    <div class="grid" style={{ minHeight: `${leastHeight}px` }} ref={scroller} onScroll={onScroll}>
      <div style={{ width: `${sum(widths)}px` }}>
        <table
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table is what ARIA builds a tree grid on
          role="treegrid"
          tabIndex={0}
          style={{ width: `${sum(drawnWidths)}px` }}
          aria-label={label}
          aria-rowcount={rowCount + 1}
          aria-colcount={widths.length}
          aria-activedescendant={cursorIsDrawn ? id : undefined}
          onKeyDown={onKeyDown}
          onClick={onClick}
        >
          <colgroup>
            {drawnWidths.map((width, index) => (
              <col key={index} style={{ width: `${width}px` }} />
            ))}
          </colgroup>
          <thead>
            <tr aria-rowindex={1} style={{ height: `${HEADER_HEIGHT}px` }}>
              {cells(-1, header)}
            </tr>
          </thead>
          <tbody>
            {spacer(above)}
            {rows.map(({ index, line }) => (
              <tr
                key={index}
                class={line.class}
                style={{ height: `${ROW_HEIGHT}px` }}
                aria-rowindex={index + 2}
                aria-level={line.level ?? 1}
                aria-expanded={line.expanded}
              >
                {cells(index, line.cell)}
              </tr>
            ))}
            {spacer(below)}
          </tbody>
        </table>
      </div>
    </div>
  );
}
