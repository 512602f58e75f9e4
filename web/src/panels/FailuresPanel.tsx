// The Failures tab: what the loss of each node, pair or site does to each service.

import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Aftermath, Conclusion, Impact, SweepOptions } from "whynode-report";
import { cluster } from "../state/cluster";
import { useSweep } from "../state/sweep";
import { choose, selection, sweepOptions } from "../state/view";
import { AssumeMenu } from "../ui/assumptions";
import { Check, Choice } from "../ui/controls";
import { Answered } from "../ui/findings";
import { Grid, type Position, widestName, widthFor } from "../ui/Grid";
import { NameLink, TryButton } from "../ui/links";
import { FATES } from "../ui/looks";
import { Empty, Prose, plural, Sign, useFirst, Words } from "../ui/text";
import { scheduler } from "../workspace/workspace";
import { Heading, headingLength } from "./cells";

const PROSPECTS = {
  "runs-twice": ["bad", "⧉"],
  loss: ["bad", "✕"],
  doubt: ["warn", "?"],
  "no-loss": ["good", "✓"],
} as const;

export function FailuresPanel() {
  const wanted = sweepOptions.value;
  // An edit may take the attribute away.
  const isOffered = wanted.by === undefined || groupings().includes(wanted.by);
  const options = useMemo(() => (isOffered ? wanted : { ...wanted, by: undefined }), [wanted, isOffered]);
  const [lossesOnly, setLossesOnly] = useState(false);
  const [cancelled, setCancelled] = useState(false);
  const { sweep, results, conclusion, refusal } = useSweep(options, cancelled ? "cancelled" : "running");
  const change = (part: Partial<SweepOptions>) => {
    sweepOptions.value = { ...options, ...part };
    setCancelled(false);
  };
  return (
    <div class="table-panel">
      <Options options={options} change={change} />
      <Answered answer={{ value: sweep, refusal }}>
        {({ scenarios, services, stopped, assumptions }) => (
          <>
            {results.length < scenarios.length ? (
              <div class="lead verdict">
                <progress aria-label="Failures tried" value={results.length} max={scenarios.length} />
                <p>
                  {cancelled ? "Cancelled after" : "Tried"} {results.length} of {plural(scenarios.length, "failure")}.
                </p>
                <button type="button" class="small" onClick={() => setCancelled(!cancelled)}>
                  {cancelled ? "Go on" : "Cancel"}
                </button>
              </div>
            ) : (
              conclusion &&
              (results.length > 0 || services.length === 0) && (
                <ConclusionView {...conclusion}>
                  <Check label="Show only losses" checked={lossesOnly} set={setLossesOnly} />
                </ConclusionView>
              )
            )}
            {stopped.length > 0 && <Stopped names={stopped} />}
            {scenarios.length === 0 && <Empty title="There is no such failure to try" />}
            {services.length > 0 && results.length > 0 && (
              <Results
                key={JSON.stringify([options, lossesOnly])}
                {...(lossesOnly ? onlyLosses({ services, results }) : { services, results })}
              />
            )}
            <div class="legend">
              <p>
                <Prose text={assumptions.map(({ text }) => text).join(" ")} />
              </p>
            </div>
          </>
        )}
      </Answered>
    </div>
  );
}

function groupings(): string[] {
  return cluster.value?.inventory.groupings ?? [];
}

function Options({ options, change }: { options: SweepOptions; change: (part: Partial<SweepOptions>) => void }) {
  const groups = groupings().map((name): [string, string] => [name, `each ${name}`]);
  return (
    <div class="toolbar">
      <Choice
        label="Fail"
        value={options.by ?? ""}
        options={[["", "each node"], ...groups]}
        set={(by) => change({ by: by || undefined })}
      />
      <Check label="and each pair" checked={options.pairs} set={(pairs) => change({ pairs })} />
      {scheduler.value === "pacemaker" && (
        <Check label="and splits" checked={options.splits} set={(splits) => change({ splits })} />
      )}
      <span class="spring" />
      <AssumeMenu />
    </div>
  );
}

function losses({ impacts }: Aftermath): Impact[] {
  return impacts.filter(({ fate }) => fate === "lost" || fate === "runs-twice" || fate === "leaves-data");
}

function isCostly(result: Aftermath): boolean {
  return losses(result).length > 0;
}

/** The children are shown if something is lost. */
function ConclusionView({ headline, prospect, children }: Conclusion & { children: ComponentChildren }) {
  if (prospect === "nothing-runs") return <Empty title={headline} />;
  const [tone, sign] = PROSPECTS[prospect];
  return (
    <div class="lead verdict">
      <strong class={tone}>
        <Sign>{sign}</Sign>
        {headline}
      </strong>
      {(prospect === "loss" || prospect === "runs-twice") && children}
    </div>
  );
}

function Stopped({ names }: { names: string[] }) {
  const [shown, more] = useFirst(names, 6);
  return (
    <div class="lead verdict">
      <span class="bad">Down even before a failure:</span>
      {shown.map((name) => (
        <NameLink key={name} name={name} />
      ))}
      {more}
    </div>
  );
}

interface Outcomes {
  services: string[];
  results: Aftermath[];
}

/** Leaves all as it is if nothing is lost. */
function onlyLosses({ services, results }: Outcomes): Outcomes {
  const lost = new Set(results.flatMap(losses).map(({ name }) => name));
  if (lost.size === 0) return { services, results };
  return { services: services.filter((name) => lost.has(name)), results: results.filter(isCostly) };
}

function Results({ services, results }: Outcomes) {
  const [chosen, setChosen] = useState<Position>();
  const impactOf = (result: Aftermath | undefined, row: number) =>
    result?.impacts.find((impact) => impact.name === services[row]);
  const nameLengths = services.map((name) => name.length + 1);
  const widths = [
    widthFor(nameLengths, 120, Math.min(340, widestName())),
    ...results.map(({ scenario, note }) =>
      widthFor([headingLength(scenario.name), (note?.length ?? 0) * 0.8], 104, 340),
    ),
  ];

  const header = (column: number) => {
    const result = results[column - 1];
    if (!result) return { content: "If this fails:", class: "leading" };
    const below = result.note ?? (isCostly(result) ? `loses ${losses(result).length}` : null);
    const content = <Heading name={result.scenario.name} below={below} />;
    return { content, title: result.note ?? undefined, selected: chosen?.row === -1 && chosen.column === column };
  };

  const cell = (row: number, column: number) => {
    if (column === 0) return { content: <span class="row-name name">{services[row]}</span> };
    const { fate = "stays", reason = undefined } = impactOf(results[column - 1], row) ?? {};
    const [tone, sign] = FATES[fate];
    return {
      content: [<Sign key="sign">{sign}</Sign>, fate.replace("-", " ")],
      class: `fate ${tone}`,
      title: reason,
      selected: chosen?.row === row && chosen.column === column,
    };
  };

  // There is room for the reasons or the details, and not for both.
  const activate = (position: Position) => {
    setChosen(position);
    void choose(null);
  };

  const result = chosen && results[chosen.column - 1];
  return (
    <div class="beside">
      <Grid
        label="What each failure does to each service"
        rowCount={services.length}
        widths={widths}
        yielding={1}
        header={header}
        row={(row) => ({ cell: (column) => cell(row, column) })}
        goTo={chosen}
        onActivate={activate}
      />
      {result && !selection.value && <Reasons result={result} service={services[chosen.row]} />}
    </div>
  );
}

function Reasons({ result, service }: { result: Aftermath; service: string | undefined }) {
  const { scenario, note, impacts, outcomes, replay, by_chance } = result;
  const isSplit = scenario.kind === "split";
  const rank = (impact: Impact) => Object.keys(FATES).indexOf(impact.fate);
  const about = impacts.filter(({ name }) => name === (service ?? name)).toSorted((a, b) => rank(a) - rank(b));
  const [shown, more] = useFirst(about, 20);
  const { nodes } = scenario;
  const event = isSplit ? `the network cuts off ${nodes.join(", ")}` : `${scenario.name} fails`;
  return (
    <div class="reasons" aria-live="polite">
      <div class="lead">
        <h2>
          <Words text={`If ${event}${note ? `: ${note}` : ""}`} />{" "}
        </h2>
        <TryButton changes={replay} shownIn={isSplit ? "split" : "placement"}>
          Try it as a what-if
        </TryButton>
      </div>
      {outcomes.length > 0 && (
        <ol class="facts" aria-label="What chance can decide">
          {outcomes.map((outcome) => (
            <li key={outcome}>
              <Prose text={outcome} />
            </li>
          ))}
        </ol>
      )}
      {about.length === 0 && <p>{service ?? "Everything"} stays as it is.</p>}
      {shown.map(({ name, fate, reason }) => (
        <p key={name}>
          <span class={`badge ${FATES[fate][0]}`}>{fate.replace("-", " ")}</span> <NameLink name={name} />:{" "}
          <Prose text={reason} />
          {by_chance.includes(name) && (
            <span class="remedy">
              {" "}
              (the worst that chance can give; the what-if shows one outcome, which may be milder)
            </span>
          )}
        </p>
      ))}
      {more}
    </div>
  );
}
