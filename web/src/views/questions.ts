// The tabs, by the question that they answer, and which of them apply to a cluster.

import type { Feature, Scheduler } from "whynode-report";
import type { Cluster } from "../state/cluster";
import type { Tab } from "../state/view";
import { isWhole } from "../workspace/files";
import { archive } from "../workspace/workspace";

export interface View {
  tab: Tab;
  title: string;
  /** The one scheduler that has it. */
  only?: Scheduler;
  /** Whether the input gives it something to say. One that is open stays while it is. */
  applies?: (cluster: Cluster) => boolean;
  /** It cannot be drawn where it does not apply. */
  isStrict?: boolean;
}

export interface Question {
  question: string;
  views: View[];
}

const hasServices = ({ inventory }: Cluster) => inventory.resources.length > 0;
const hasSeries = ({ files }: Cluster) =>
  (archive.value?.states.length ?? 0) > 1 ||
  files.filter((file) => file.slot === "configuration" && isWhole(file)).length > 1;
const has = (feature: Feature) => (cluster: Cluster) => cluster.inventory.features.includes(feature);

const QUESTIONS: Question[] = [
  {
    question: "What is so now",
    views: [
      { tab: "placement", title: "Scores", only: "pacemaker" },
      { tab: "placement", title: "Placement", only: "swarm" },
      { tab: "plan", title: "Plan", only: "pacemaker", applies: hasServices },
      { tab: "filters", title: "Filters", only: "swarm", applies: hasServices },
      { tab: "reservations", title: "Reservations", only: "swarm", applies: has("reservations") },
      { tab: "spread", title: "Spread", only: "swarm", applies: has("spread") },
      { tab: "problems", title: "Problems" },
      { tab: "graph", title: "Graph", only: "pacemaker", applies: has("relations") },
      { tab: "verify", title: "Verify", only: "pacemaker", applies: has("own-scores") },
    ],
  },
  {
    question: "What if",
    views: [
      { tab: "split", title: "Split", applies: ({ summary }) => summary.split !== null, isStrict: true },
      { tab: "failures", title: "Failures", applies: hasServices },
      { tab: "rollout", title: "Rollout", only: "swarm", applies: has("updates") },
      { tab: "timeline", title: "Timeline", only: "pacemaker", applies: has("deadlines") },
      { tab: "upgrade", title: "Upgrade", only: "pacemaker", applies: hasServices },
    ],
  },
  {
    question: "What happened",
    views: [
      { tab: "history", title: "History", applies: () => archive.value !== undefined, isStrict: true },
      { tab: "compare", title: "Compare", only: "pacemaker", applies: hasSeries },
    ],
  },
  { question: "What must hold", views: [{ tab: "requirements", title: "Requirements", applies: hasServices }] },
];

export function questionsFor(cluster: Cluster, wanted: Tab | null): Question[] {
  const isShown = ({ tab, only, applies, isStrict }: View) =>
    (only ?? cluster.summary.scheduler) === cluster.summary.scheduler &&
    ((tab === wanted && !isStrict) || (applies?.(cluster) ?? true));
  const narrowed = QUESTIONS.map(({ question, views }) => ({ question, views: views.filter(isShown) }));
  return narrowed.filter(({ views }) => views.length > 0);
}
