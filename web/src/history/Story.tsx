// The story in words: each incident from its root, then the outages, what is left behind and the gaps.

import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Basis, Chronicle, Citation, Happening, Incident } from "whynode-report";
import { archiveOptions, useArchiveAnswer } from "../state/archive";
import { choose, openTab, type Tab } from "../state/view";
import { Answered } from "../ui/findings";
import { Prose, Sign, useFirst } from "../ui/text";
import { type Chosen, chooseHappening, chosen, zoom } from "./chosen";
import { HAPPENINGS } from "./looks";
import { around, clockOf } from "./span";

/** The seconds before and after a moment whose log lines are shown with it. */
const LOG_REACH = 10;
const INCIDENTS_AROUND = 20;

export function Story({ story }: { story: Chronicle }) {
  const { incidents, downtimes, left_behind, gaps, sources } = story;
  const now = chosen.value;
  // Of thousands of incidents, those around the chosen one are drawn.
  const position = incidents.findIndex(({ happenings }) => now?.happening && happenings.includes(now.happening));
  const first = Math.max(Math.floor(position / INCIDENTS_AROUND) - 1, 0) * INCIDENTS_AROUND;
  const [shown, more] = useFirst(incidents.slice(first), 3 * INCIDENTS_AROUND);
  const earlier = incidents[first - 1]?.happenings[0];
  return (
    <div class="sheet story">
      {now && !now.happening && (
        <section>
          <h2>At {now.time.local}</h2>
          <MomentView {...now} />
        </section>
      )}
      {earlier && (
        <button type="button" class="link more" onClick={() => chooseHappening(earlier, story)}>
          {first} earlier
        </button>
      )}
      <ol class="timeline">
        {shown.map((incident, index) => (
          <IncidentView key={first + index} incident={incident} story={story} />
        ))}
      </ol>
      {more}
      <Listed title="How long services were down" items={downtimes}>
        {({ text, basis }) => (
          <>
            <Prose text={text} /> <Inferred basis={basis} />
          </>
        )}
      </Listed>
      <Listed title="Left behind" items={left_behind}>
        {({ text, remedy, citation }) => (
          <>
            <Prose text={text} /> <Cited {...citation} />
            {remedy && (
              <p class="remedy">
                <Prose text={remedy} />
              </p>
            )}
          </>
        )}
      </Listed>
      <Listed title="Gaps in the record" items={gaps}>
        {({ text }) => <Prose text={text} />}
      </Listed>
      <p class="remedy">
        <Prose text={sources} /> What is not marked as inferred is on record.
      </p>
    </div>
  );
}

function Listed<Item>(props: { title: string; items: Item[]; children: (item: Item) => ComponentChildren }) {
  const [shown, more] = useFirst(props.items, 12);
  if (shown.length === 0) return null;
  return (
    <section>
      <h2>{props.title}</h2>
      <ul class="facts">
        {shown.map((item, index) => (
          <li key={index}>{props.children(item)}</li>
        ))}
      </ul>
      {more}
    </section>
  );
}

function IncidentView({ incident, story }: { incident: Incident; story: Chronicle }) {
  const { from, title, happenings, outages } = incident;
  const position = chosen.value?.happening ? happenings.indexOf(chosen.value.happening) : -1;
  const [shown, more] = useFirst(happenings, 30);
  const zoomIn = () => {
    zoom.value = around(incident);
  };
  return (
    <li>
      <h2>
        {from.local} <Prose text={title} />
        <button type="button" class="small" onClick={zoomIn}>
          Zoom to it
        </button>
      </h2>
      {(position < shown.length ? shown : happenings).map((happening, index) => (
        <HappeningView key={index} happening={happening} story={story} />
      ))}
      {position < shown.length && more}
      {outages.length > 0 && <p class="bad">Down: {outages.map(({ text }) => text).join("; ")}.</p>}
    </li>
  );
}

function HappeningView({ happening, story }: { happening: Happening; story: Chronicle }) {
  const { time, kind, basis, text, cause, decided_by, remarks, citations } = happening;
  const [tone, sign] = HAPPENINGS[kind];
  const isChosen = chosen.value?.happening === happening;
  const row = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isChosen]);
  return (
    <div class={isChosen ? "happening chosen" : "happening"} ref={row}>
      <button
        type="button"
        class="link"
        title="Open the cluster at this moment"
        aria-label={`${clockOf(time)}: ${text}`}
        aria-expanded={isChosen}
        onClick={() => chooseHappening(happening, story)}
      >
        {clockOf(time)}
      </button>
      <span class={tone}>
        <Sign>{sign}</Sign>
      </span>
      <div>
        <p>
          <strong>
            <Prose text={text} />
          </strong>{" "}
          <Inferred basis={basis} />{" "}
          {citations.map((citation, index) => (
            <Cited key={index} {...citation} />
          ))}
        </p>
        {cause && (
          <p>
            <Prose text={`because ${cause}`} /> <Inferred basis="inferred" /> {decided_by && <Cited {...decided_by} />}
          </p>
        )}
        {remarks.map((remark, index) => (
          <p key={index} class="remedy">
            <Prose text={remark.text} /> <Inferred basis={remark.basis} />{" "}
            {remark.citation && <Cited {...remark.citation} />}
          </p>
        ))}
        {isChosen && <MomentView time={time} happening={happening} />}
      </div>
    </div>
  );
}

function MomentView({ time, happening }: Chosen) {
  const lines = useArchiveAnswer("logLines", [time.unix - LOG_REACH, time.unix + LOG_REACH, archiveOptions.value]);
  const [shown, more] = useFirst(lines.value ?? [], 12);
  const open = (tab: Tab) => () => {
    openTab(tab);
    const resource = happening?.kind.startsWith("fencing") ? undefined : happening?.resources[0];
    if (tab === "placement") void choose(resource ?? null, resource ? null : happening?.nodes[0]);
  };
  return (
    <div class="moment">
      <div class="actions">
        <button type="button" class="small" onClick={open("placement")}>
          Its scores
        </button>
        <button type="button" class="small" onClick={open("plan")}>
          Its plan
        </button>
      </div>
      {!lines.isCancelled && (
        <Answered answer={lines}>
          {() => (
            <ul class="log" aria-label="Log lines">
              {shown.length === 0 && <li>No log has a line that bears on placement within {LOG_REACH} seconds.</li>}
              {shown.map(({ citation }, index) => (
                <li key={index}>
                  {citation.understood} <Cited {...citation} />
                </li>
              ))}
            </ul>
          )}
        </Answered>
      )}
      {more}
    </div>
  );
}

function Inferred({ basis }: { basis: Basis }) {
  return basis === "inferred" ? <span class="badge plain">inferred</span> : null;
}

function Cited({ member, label, line, understood }: Citation) {
  return <cite title={[member, understood].filter(Boolean).join("\n")}>{line ? `${label}:${line}` : label}</cite>;
}
