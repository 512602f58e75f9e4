// The examples that the page carries, and where each makes its point.

import type { Change, Scheduler } from "whynode-report";
import beforeUpgrade from "../../../examples/pacemaker/before-upgrade.xml";
import bundle from "../../../examples/pacemaker/bundle.xml";
import failedStart from "../../../examples/pacemaker/failed-start.xml";
import leftoverBan from "../../../examples/pacemaker/leftover-ban.xml";
import lostNode from "../../../examples/pacemaker/lost-node.tar.gz";
import noFailback from "../../../examples/pacemaker/no-failback.xml";
import noRoomToFail from "../../../examples/pacemaker/no-room-to-fail.xml";
import officeHours from "../../../examples/pacemaker/office-hours.xml";
import promotedDatabase from "../../../examples/pacemaker/promoted-database.xml";
import pair from "../../../examples/quorum/pair.txt";
import secondFailure from "../../../examples/second-failure/cluster.txt";
import secondFailureRequirements from "../../../examples/second-failure/requirements.txt";
import crowdedOutNodes from "../../../examples/swarm/crowded-out/nodes.json";
import crowdedOut from "../../../examples/swarm/crowded-out/stack.yml";
import forgottenPrefixNodes from "../../../examples/swarm/forgotten-prefix/nodes.json";
import forgottenPrefix from "../../../examples/swarm/forgotten-prefix/stack.yml";
import lostZoneNodes from "../../../examples/swarm/lost-zone/nodes.json";
import lostZone from "../../../examples/swarm/lost-zone/stack.yml";
import silentGlobalNodes from "../../../examples/swarm/silent-global/nodes.json";
import silentGlobal from "../../../examples/swarm/silent-global/stack.yml";
import skewedSpreadNodes from "../../../examples/swarm/skewed-spread/nodes.json";
import skewedSpread from "../../../examples/swarm/skewed-spread/stack.yml";
import stalledUpdateNodes from "../../../examples/swarm/stalled-update/nodes.json";
import stalledUpdate from "../../../examples/swarm/stalled-update/stack.yml";
import stalledUpdateTasks from "../../../examples/swarm/stalled-update/tasks.txt";
import { textFileName } from "../base/names";
import {
  type DialogName,
  dialog,
  type Selection,
  selection,
  side,
  sweepOptions,
  type Tab,
  tab,
  USUAL_SWEEP,
} from "../state/view";
import { type InputFile, newFile, type Slot } from "../workspace/files";
import type { Search, Settings } from "../workspace/history";
import { markSaved } from "../workspace/saved";
import { beginCluster } from "./admit";
import { openArchive } from "./archives";

interface Example {
  title: string;
  point: string;
  texts: Partial<Record<Slot, string>>;
  /** In the place of texts. */
  archive?: File;
  settings?: Settings;
  changes?: Change[];
  search?: Search;
  /** Where it makes its point. */
  dialog?: DialogName;
  chosen?: Selection;
  tab?: Tab;
  /** The attribute or label whose values fail together. */
  failing?: string;
}

export const EXAMPLES: Record<Scheduler, Example[]> = {
  pacemaker: [
    {
      title: "A leftover ban",
      point: "An old move keeps a group off the node that it prefers",
      texts: { configuration: leftoverBan },
      chosen: { row: "shop", node: "web1" },
    },
    {
      title: "No failback",
      point: "Stickiness adds up over a group's members",
      texts: { configuration: noFailback },
      chosen: { row: "share-fs", node: "nas1" },
    },
    {
      title: "The wrong primary",
      point: "An address decides which database is promoted",
      texts: { configuration: promotedDatabase },
      chosen: { row: "postgres-clone", node: "db2" },
    },
    {
      title: "Maintenance",
      point: "What moves if a node goes into standby",
      texts: { configuration: noFailback },
      changes: [{ kind: "standby", node: "nas2" }],
      chosen: { row: "share", node: null },
    },
    {
      title: "A failed start",
      point: "A ban that no constraint shows, and when it ends",
      texts: { configuration: failedStart },
      chosen: { row: "queue", node: "mq1" },
    },
    {
      title: "Office hours",
      point: "A date rule moves a resource twice a day",
      texts: { configuration: officeHours },
      tab: "timeline",
    },
    {
      title: "No room to fail",
      point: "Everything fits, until a host is lost",
      texts: { configuration: noRoomToFail },
      tab: "failures",
    },
    {
      title: "The second failure",
      point: "Requirements, and the shortest way to break one",
      texts: { configuration: secondFailure, requirements: secondFailureRequirements },
      search: { depth: 2, events: ["crash", "split", "standby", "return"] },
      tab: "requirements",
    },
    {
      title: "A fence race",
      point: "The network splits, and a pair shoots each other",
      texts: { configuration: pair },
      changes: [{ kind: "split", nodes: ["alder"] }],
      tab: "split",
    },
    {
      title: "A post-mortem",
      point: "A report archive, and why elm was fenced",
      texts: {},
      archive: new File([lostNode], "lost-node.tar.gz"),
    },
    {
      title: "Containers",
      point: "A bundle, its guest nodes and the order in which they start",
      texts: { configuration: bundle },
    },
    {
      title: "Before an upgrade",
      point: "What Pacemaker 3.0 would drop and move",
      texts: { configuration: beforeUpgrade },
      tab: "upgrade",
    },
    {
      title: "Asking for help",
      point: "A link that holds the cluster, and none of its private values",
      texts: { configuration: noFailback },
      dialog: "share",
    },
  ],
  swarm: [
    {
      title: "A forgotten prefix",
      point: "A constraint that lacks node.labels. matches nothing",
      texts: { nodes: forgottenPrefixNodes, services: forgottenPrefix },
      settings: { stack: "shop" },
      chosen: { row: "shop_db", node: "birch" },
    },
    {
      title: "Crowded out",
      point: "A stack that fits in one order of deployment only",
      texts: { nodes: crowdedOutNodes, services: crowdedOut },
      settings: { stack: "shop" },
      chosen: { row: "shop_db", node: null },
    },
    {
      title: "Two zones, 3 and 1",
      point: "A node with no label skews the spread",
      texts: { nodes: skewedSpreadNodes, services: skewedSpread },
      settings: { stack: "shop" },
      tab: "spread",
    },
    {
      title: "A silent 0/0",
      point: "A global service that matches no node, and says nothing",
      texts: { nodes: silentGlobalNodes, services: silentGlobal },
      settings: { stack: "shop" },
      chosen: { row: "shop_exporter", node: null },
    },
    {
      title: "An update that will hang",
      point: "start-first needs the same host port twice",
      texts: { nodes: stalledUpdateNodes, services: stalledUpdate, tasks: stalledUpdateTasks },
      tab: "problems",
    },
    {
      title: "Losing a zone",
      point: "Fail each zone, and the managers lose their majority",
      texts: { nodes: lostZoneNodes, services: lostZone },
      settings: { stack: "shop" },
      tab: "failures",
      failing: "node.labels.zone",
    },
  ],
};

/** What people come to do, and the title of the example that shows it. */
const TITLES: Record<string, string> = {
  "Find out why": "A leftover ban",
  "Try a change": "Maintenance",
  "Survive failures": "No room to fail",
  "Read an incident": "A post-mortem",
  "Plan an upgrade": "Before an upgrade",
  "Guard a design": "The second failure",
  "Share safely": "Asking for help",
  "Deploy a stack": "A forgotten prefix",
};

export const JOBS = Object.entries(TITLES).flatMap(([job, title]) =>
  [...EXAMPLES.pacemaker, ...EXAMPLES.swarm]
    .filter((each) => each.title === title)
    .map((example) => ({ job, example })),
);

const STEMS: Partial<Record<Slot, string>> = { configuration: "cib", services: "stack" };

function exampleFile(slot: Slot, text: string): InputFile {
  return { ...newFile(slot, text, textFileName({ name: STEMS[slot] ?? slot, text })), isExample: true };
}

export function openExample(example: Example): void {
  const { title, texts, settings = {}, changes = [], search = {} } = example;
  const origin = { title, stack: settings.stack };
  if (example.archive) {
    void openArchive([{ file: example.archive }], origin);
    return;
  }
  const files = Object.entries(texts).map(([slot, text]) => exampleFile(slot as Slot, text));
  markSaved(...files.map(({ doc }) => doc), settings, changes, search);
  beginCluster("The example", "opening the example", { files, settings, changes, search, example: origin });
  selection.value = example.chosen ?? null;
  tab.value = example.tab ?? null;
  dialog.value = example.dialog ?? null;
  sweepOptions.value = { ...USUAL_SWEEP, by: example.failing };
  side.value = "answer";
}
