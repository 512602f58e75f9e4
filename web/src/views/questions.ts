// The tabs, by the question that they answer, and which of them apply to a cluster.

import type { Scheduler } from "whynode-report";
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
const hasScores = ({ files }: Cluster) => files.some(({ slot }) => slot === "scores");

const QUESTIONS: Question[] = [
  {
    question: "What is so now",
    views: [
      { tab: "placement", title: "Scores", only: "pacemaker" },
      { tab: "placement", title: "Placement", only: "swarm" },
      { tab: "plan", title: "Plan", only: "pacemaker", applies: hasServices },
      { tab: "filters", title: "Filters", only: "swarm", applies: hasServices },
      { tab: "reservations", title: "Reservations", only: "swarm" },
      { tab: "spread", title: "Spread", only: "swarm" },
      { tab: "problems", title: "Problems" },
      { tab: "graph", title: "Graph", only: "pacemaker" },
      { tab: "verify", title: "Verify", only: "pacemaker", applies: hasScores },
    ],
  },
  {
    question: "What if",
    views: [
      { tab: "split", title: "Split", applies: ({ summary }) => summary.split !== null, isStrict: true },
      { tab: "failures", title: "Failures", applies: hasServices },
      { tab: "rollout", title: "Rollout", only: "swarm" },
      { tab: "timeline", title: "Timeline", only: "pacemaker" },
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
];

export function questionsFor(cluster: Cluster, wanted: Tab | null): Question[] {
  const isShown = ({ tab, only, applies, isStrict }: View) =>
    (only ?? cluster.summary.scheduler) === cluster.summary.scheduler &&
    ((tab === wanted && !isStrict) || (applies?.(cluster) ?? true));
  const narrowed = QUESTIONS.map(({ question, views }) => ({ question, views: views.filter(isShown) }));
  return narrowed.filter(({ views }) => views.length > 0);
}
