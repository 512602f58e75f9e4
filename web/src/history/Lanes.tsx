// A lane for each node and service: what it was at each time, and what befell it.

import type { Happening, HappeningKind, Lane, LaneStretch, LocalTime } from "whynode-report";
import { CONDITIONS, HAPPENINGS } from "./looks";
import { clockOf, holds, type Span, shareOf } from "./span";

/** A lane is drawn in this many slots. Of all that falls in one slot, only the gravest shows. */
const SLOTS = 200;
const NODE_MARKS: HappeningKind[] = ["split", "node-lost", "fencing-failed", "fencing"];
const SERVICE_MARKS: HappeningKind[] = ["command", "promotion", "failure"];

export function percent(share: number): string {
  return `${Math.min(Math.max(share, 0), 1) * 100}%`;
}

export function between(span: Span, from: LocalTime, to: LocalTime): { left: string; right: string } {
  return { left: percent(shareOf(span, from.unix)), right: percent(1 - shareOf(span, to.unix)) };
}

function gravestBySlot<Item>(items: Item[], share: (item: Item) => number, gravity: (item: Item) => number): Item[] {
  const slots = new Map<number, Item>();
  for (const item of items) {
    const slot = Math.floor(share(item) * SLOTS);
    const rival = slots.get(slot);
    if (!rival || gravity(item) >= gravity(rival)) slots.set(slot, item);
  }
  return [...slots.values()];
}

function visibleStretches({ stretches }: Lane, span: Span): LaneStretch[] {
  const shown = stretches.filter(({ from, to }) => to.unix >= span.from && from.unix <= span.to);
  const isWide = ({ from, to }: LaneStretch) => (to.unix - from.unix) * SLOTS > span.to - span.from;
  const narrow = gravestBySlot(
    shown.filter((stretch) => !isWide(stretch)),
    ({ from }) => shareOf(span, from.unix),
    ({ condition }) => Object.keys(CONDITIONS).indexOf(condition),
  );
  return [...shown.filter(isWide), ...narrow];
}

/** What is marked on each lane, by the lane's name. A fencing also names the node that did it, after its target. */
export function marksByLane(happenings: Happening[], side: "nodes" | "resources"): Map<string, Happening[]> {
  const marks = new Map<string, Happening[]>();
  const kinds = side === "nodes" ? NODE_MARKS : SERVICE_MARKS;
  for (const happening of happenings.filter(({ kind }) => kinds.includes(kind))) {
    for (const name of happening.kind.startsWith("fencing") ? happening[side].slice(0, 1) : happening[side]) {
      if (!marks.get(name)?.push(happening)) marks.set(name, [happening]);
    }
  }
  return marks;
}

interface Props {
  lane: Lane;
  marks: Happening[];
  span: Span;
  choose: (happening: Happening) => void;
}

export function LaneView({ lane, marks, span, choose }: Props) {
  const shownMarks = gravestBySlot(
    marks.filter(({ time }) => holds(span, time.unix)),
    ({ time }) => shareOf(span, time.unix) / 2,
    ({ kind }) => [...NODE_MARKS, ...SERVICE_MARKS].indexOf(kind),
  );
  return (
    <div class={lane.is_node ? "lane node" : "lane service"}>
      <span class="name" title={lane.name}>
        {lane.name}
      </span>
      <div class="track">
        {visibleStretches(lane, span).map(({ from, to, condition, text }, index) => (
          <span
            key={index}
            class={`stretch ${condition} ${CONDITIONS[condition]}`}
            style={between(span, from, to)}
            title={`${lane.name}: ${text}, ${from.local} to ${to.local}`}
          >
            <span>{text}</span>
          </span>
        ))}
        {shownMarks.map((happening, index) => (
          <span
            key={index}
            class={`mark ${HAPPENINGS[happening.kind][0]}`}
            data-kind={happening.kind}
            style={{ left: percent(shareOf(span, happening.time.unix)) }}
            title={`${clockOf(happening.time)} ${happening.text}`}
            onPointerDown={(event) => {
              event.stopPropagation();
              choose(happening);
            }}
          >
            {HAPPENINGS[happening.kind][1]}
          </span>
        ))}
      </div>
    </div>
  );
}
