// The stretch of time that the chart shows: zooming, panning, and the marks on its axis.

import type { LocalTime } from "whynode-report";

/** In seconds since 1970. */
export interface Span {
  from: number;
  to: number;
}

const SHORTEST = 10;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 14, 28, 91, 364].map((count) => count * DAY),
].sort((a, b) => a - b);

/** With a margin, so that a mark at either end is whole. */
export function around({ from, to }: { from: LocalTime; to: LocalTime }): Span {
  const margin = Math.max((to.unix - from.unix) / 25, (SHORTEST - (to.unix - from.unix)) / 2, 1);
  return { from: from.unix - margin, to: to.unix + margin };
}

export function within({ from, to }: Span, whole: Span): Span {
  const length = Math.min(to - from, whole.to - whole.from);
  const start = Math.min(Math.max(from, whole.from), whole.to - length);
  return { from: start, to: start + length };
}

/** The time `fixed` stays where it is, if it is in view. */
export function scaled(span: Span, factor: number, fixed?: number): Span {
  const pivot = fixed !== undefined && holds(span, fixed) ? fixed : (span.from + span.to) / 2;
  const allowed = Math.max(factor, SHORTEST / (span.to - span.from));
  return { from: pivot - (pivot - span.from) * allowed, to: pivot + (span.to - pivot) * allowed };
}

/** By a share of its length. */
export function shifted({ from, to }: Span, share: number): Span {
  return { from: from + (to - from) * share, to: to + (to - from) * share };
}

export function holds({ from, to }: Span, time: number): boolean {
  return from <= time && time <= to;
}

/** 0 at its start, and 1 at its end. */
export function shareOf({ from, to }: Span, time: number): number {
  return (time - from) / (to - from);
}

/** How far the cluster's clocks were ahead of UTC. The engine gives it with every time, so no zone is looked up here. */
function offsetAt(time: number, known: LocalTime[]): number {
  const near = known.findLast(({ unix }) => unix <= time) ?? known[0];
  return near ? Date.parse(`${near.local.replace(" ", "T")}Z`) / 1000 - near.unix : 0;
}

export function localTime(unix: number, known: LocalTime[]): LocalTime {
  const text = new Date((unix + offsetAt(unix, known)) * 1000).toISOString();
  return { unix, local: text.slice(0, 19).replace("T", " ") };
}

export function clockOf({ local }: LocalTime): string {
  return local.slice(11);
}

/** At most `most` round local times. */
export function ticks(span: Span, most: number, known: LocalTime[]): { unix: number; label: string }[] {
  const least = (span.to - span.from) / most;
  const step = STEPS.find((each) => each >= least) ?? Math.ceil(least / DAY) * DAY;
  const offset = offsetAt(span.from, known);
  const first = Math.ceil((span.from + offset) / step) * step - offset;
  return Array.from({ length: Math.floor((span.to - first) / step) + 1 }, (_, index) => {
    const { unix, local } = localTime(first + index * step, known);
    const isDay = step >= DAY || local.endsWith("00:00:00");
    return { unix, label: isDay ? local.slice(0, 10) : local.slice(11, step < MINUTE ? 19 : 16) };
  });
}
