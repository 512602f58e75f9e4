// How far the search goes, and which events it tries.

import type { EventKind, Scheduler } from "whynode-report";
import { cluster } from "../../state/cluster";
import { AssumeMenu } from "../../ui/assumptions";
import { Choice } from "../../ui/controls";
import { Menu } from "../../ui/Menu";
import { plural } from "../../ui/text";
import { changeSearch, scheduler, search } from "../../workspace/workspace";

const DEPTHS = [0, 1, 2, 3, 4];

const TITLES: Record<Scheduler, Partial<Record<EventKind, string>>> = {
  pacemaker: {
    crash: "A node crashes",
    split: "A node is cut off",
    standby: "A node goes into standby",
    shutdown: "A node shuts down",
    return: "A node returns",
    fail: "A resource fails",
    "fail-start": "A resource fails to start",
    "fail-stop": "A resource fails to stop",
    "fence-device": "A fence device fails",
  },
  swarm: {
    crash: "A node crashes, is cut off or shuts down",
    standby: "A node is drained",
    return: "A node returns",
    fail: "A task fails",
  },
};

export function SearchChoices() {
  const { depth = 1, by = "", events = [] } = search.value;
  // A link may hold another depth, and an edit may take the attribute away. The list shows what is in force.
  const depths = [...new Set([...DEPTHS, depth])];
  const sites = [...new Set([...(cluster.value?.inventory.groupings ?? []), by].filter(Boolean))];
  const setSite = (name: string) =>
    changeSearch({ by: name || undefined, events: withSite(events, name !== "" && events.length > 0) });
  return (
    <div class="toolbar">
      <Choice
        label="Depth"
        value={String(depth)}
        options={depths.map((each) => [String(each), ["only the start", "1 event"][each] ?? `${each} events in a row`])}
        set={(chosen) => changeSearch({ depth: Number(chosen) })}
      />
      <Kinds />
      {sites.length > 0 && (
        <Choice
          label="Sites"
          value={by}
          options={[["", "none is lost"], ...sites.map((name): [string, string] => [name, `lose each ${name}`])]}
          set={setSite}
        />
      )}
      <span class="spring" />
      <AssumeMenu />
    </div>
  );
}

function withSite(kinds: EventKind[], isTried: boolean): EventKind[] {
  return [...kinds.filter((kind) => kind !== "site"), ...(isTried ? ["site" as const] : [])];
}

function Kinds() {
  const { events = [], by } = search.value;
  const titles = TITLES[scheduler.value];
  const offered = Object.keys(titles) as EventKind[];
  // The engine takes an empty list for the usual kinds, so the last one cannot be unticked.
  const usual = offered.filter((kind) => kind !== "fence-device");
  const tried = withSite(events.length > 0 ? events : usual, by !== undefined);
  const toggle = (kind: EventKind) =>
    changeSearch({ events: tried.includes(kind) ? tried.filter((other) => other !== kind) : [...tried, kind] });
  return (
    <Menu label={`${plural(tried.length, "kind")} of event`}>
      {offered.map((kind) => (
        <label key={kind} class="check menu-check">
          <input
            type="checkbox"
            checked={tried.includes(kind)}
            disabled={tried.length === 1 && tried[0] === kind}
            onChange={() => toggle(kind)}
          />
          {titles[kind]}
        </label>
      ))}
    </Menu>
  );
}
