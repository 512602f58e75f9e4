// The lanes along a time axis, which can be zoomed, dragged, and walked by keyboard.

import { useMemo, useRef } from "preact/hooks";
import type { Chronicle, Happening } from "whynode-report";
import { isNarrow } from "../state/view";
import { widthFor } from "../ui/Grid";
import { useFirst } from "../ui/text";
import { chooseHappening, chooseTime, chosen, zoom } from "./chosen";
import { between, LaneView, marksByLane, percent } from "./Lanes";
import { around, holds, localTime, type Span, scaled, shareOf, shifted, ticks, within } from "./span";

/** A press that moves fewer pixels than this is a click. */
const DRAG = 4;
const FIRST_LANES = 24;

function shownSpan(story: Chronicle): Span {
  return within(zoom.value ?? around(story), around(story));
}

export function zoomBy(factor: number, story: Chronicle, fixed = chosen.value?.time.unix): void {
  zoom.value = scaled(shownSpan(story), factor, fixed);
}

function neighbour(happenings: Happening[], direction: 1 | -1): Happening | undefined {
  const { time, happening } = chosen.value ?? {};
  const position = happening ? happenings.indexOf(happening) : -1;
  if (position >= 0) return happenings[position + direction];
  return direction > 0
    ? happenings.find((each) => !time || each.time.unix >= time.unix)
    : happenings.findLast((each) => !time || each.time.unix <= time.unix);
}

export function Chart({ story }: { story: Chronicle }) {
  const happenings = useMemo(() => story.incidents.flatMap((incident) => incident.happenings), [story]);
  const times = useMemo(() => [story.from, ...story.states.map(({ time }) => time)], [story]);
  const axis = useRef<HTMLDivElement>(null);
  const press = useRef<{ x: number; span: Span; hasMoved: boolean } | null>(null);
  const span = shownSpan(story);
  const now = chosen.value;

  const shareAt = (x: number) => {
    const { left = 0, width = 1 } = axis.current?.getBoundingClientRect() ?? {};
    return (x - left) / width;
  };
  const timeAt = (x: number) => span.from + shareAt(x) * (span.to - span.from);
  const goTo = (happening: Happening | undefined) => {
    if (!happening) return;
    chooseHappening(happening, story);
    if (!holds(span, happening.time.unix)) zoom.value = shifted(span, shareOf(span, happening.time.unix) - 0.5);
  };
  const show = (next: Span | null) => {
    zoom.value = next;
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const step = (direction: 1 | -1) =>
      event.shiftKey ? show(shifted(span, direction / 4)) : goTo(neighbour(happenings, direction));
    const actions: Record<string, () => void> = {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      Home: () => goTo(happenings[0]),
      End: () => goTo(happenings.at(-1)),
      "+": () => zoomBy(0.5, story),
      "=": () => zoomBy(0.5, story),
      "-": () => zoomBy(2, story),
      "0": () => show(null),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  const pointer = {
    onPointerDown({ clientX, currentTarget, pointerId, button }: PointerEvent & { currentTarget: HTMLElement }) {
      if (button !== 0 || shareAt(clientX) < 0 || shareAt(clientX) > 1) return;
      currentTarget.setPointerCapture(pointerId);
      press.current = { x: clientX, span, hasMoved: false };
    },
    onPointerMove({ clientX }: PointerEvent) {
      const start = press.current;
      if (!start) return;
      start.hasMoved ||= Math.abs(clientX - start.x) >= DRAG;
      if (start.hasMoved) show(shifted(start.span, shareAt(start.x) - shareAt(clientX)));
    },
    onPointerUp({ clientX }: PointerEvent) {
      if (press.current?.hasMoved === false) chooseTime(localTime(Math.round(timeAt(clientX)), times), story);
    },
    onLostPointerCapture() {
      press.current = null;
    },
    // A pinch comes as a wheel with Ctrl. The plain wheel scrolls the lanes.
    onWheel(event: WheelEvent) {
      if (!event.ctrlKey) return;
      event.preventDefault();
      zoomBy(event.deltaY > 0 ? 1.25 : 0.8, story, timeAt(event.clientX));
    },
  };

  const [lanes, more] = useFirst(
    useMemo(() => eventfulFirst(story), [story]),
    FIRST_LANES,
  );
  const marks = useMemo(() => [marksByLane(happenings, "resources"), marksByLane(happenings, "nodes")], [happenings]);
  // A step to another moment leaves the lanes as they are.
  const drawn = useMemo(
    () =>
      lanes.map((lane) => (
        <LaneView
          key={`${lane.is_node} ${lane.name}`}
          lane={lane}
          marks={marks[Number(lane.is_node)]?.get(lane.name) ?? []}
          span={span}
          choose={goTo}
        />
      )),
    [story, lanes.length, span.from, span.to],
  );

  // The date stands above the names.
  const namesWidth = widthFor(
    lanes.map(({ name }) => name.length),
    94,
    240,
  );

  return (
    <div class="chart" style={{ "--names": `min(${namesWidth}px, 40%)` }}>
      <div
        class="lanes"
        role="slider"
        tabIndex={0}
        aria-label="The moment in the history"
        aria-valuemin={story.from.unix}
        aria-valuemax={story.to.unix}
        aria-valuenow={(now?.time ?? story.to).unix}
        aria-valuetext={now ? `${now.time.local} ${now.happening?.text ?? ""}` : "the end of the record"}
        onKeyDown={onKeyDown}
        {...pointer}
      >
        <div class="lane axis">
          <span class="name">{localTime(Math.max(span.from, story.from.unix), times).local.slice(0, 10)}</span>
          <div class="track" ref={axis}>
            {ticks(span, isNarrow.value ? 3 : 7, times).map(({ unix, label }) => (
              <span key={unix} class="tick" style={{ left: percent(shareOf(span, unix)) }}>
                <span>{label}</span>
              </span>
            ))}
          </div>
        </div>
        {drawn}
        <div class="overlay">
          {story.gaps
            .flatMap((gap) => (gap.span ? [gap.span] : []))
            .map(([from, to], index) => (
              <span key={index} class="gap" style={between(span, from, to)} />
            ))}
          {now && holds(span, now.time.unix) && (
            <span class="cursor" style={{ left: percent(shareOf(span, now.time.unix)) }} />
          )}
        </div>
      </div>
      {more}
    </div>
  );
}

/** Of more lanes than fit, those in which something changed come first. */
function eventfulFirst({ lanes }: Chronicle): Chronicle["lanes"] {
  if (lanes.length <= FIRST_LANES) return lanes;
  return lanes.toSorted((a, b) => Number(a.stretches.length < 2) - Number(b.stretches.length < 2));
}
