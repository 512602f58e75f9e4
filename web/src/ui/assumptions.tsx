// The lists in which quorum and fencing are assumed, whatever the input says.

import type { FencingRule, QuorumRule, Scheduler } from "whynode-report";
import { Choice } from "./controls";

export interface Rules {
  quorum: QuorumRule;
  fencing: FencingRule;
}

const QUORUM_RULES: [QuorumRule, string][] = [
  ["auto", "as the input says, or as is usual"],
  ["majority", "needs a majority"],
  ["two-node", "one of two is enough"],
  ["device", "with a quorum device"],
  ["always", "is never lost"],
];

const FENCING_RULES: [FencingRule, string][] = [
  ["works", "works as configured"],
  ["fails", "fails"],
];

export function RuleChoices(props: { scheduler: Scheduler; rules: Rules; change: (part: Partial<Rules>) => void }) {
  const { scheduler, rules, change } = props;
  const isPacemaker = scheduler === "pacemaker";
  return (
    <>
      <Choice
        label="Quorum"
        value={rules.quorum}
        options={QUORUM_RULES.filter(([rule]) => isPacemaker || rule === "auto" || rule === "always")}
        set={(quorum) => change({ quorum })}
      />
      {isPacemaker && (
        <Choice label="Fencing" value={rules.fencing} options={FENCING_RULES} set={(fencing) => change({ fencing })} />
      )}
    </>
  );
}
