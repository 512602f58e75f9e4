// The lists in which quorum and fencing are assumed, whatever the input says.

import type { FencingRule, QuorumRule, Scheduler } from "whynode-report";
import { changeSettings, scheduler, settings } from "../workspace/workspace";
import { Choice } from "./controls";
import { Menu } from "./Menu";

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

/** The settings for quorum and fencing, beside the answers that rest most on them. */
export function AssumeMenu() {
  const { quorum = "auto", fencing = "works" } = settings.value;
  const unusual = [quorum !== "auto" && "quorum", fencing !== "works" && "fencing"].filter(Boolean);
  return (
    <Menu label={unusual.length > 0 ? `Assuming other ${unusual.join(" and ")}` : "Assume"} align="end">
      <div class="form menu-form">
        <RuleChoices scheduler={scheduler.value} rules={{ quorum, fencing }} change={changeSettings} />
        <p class="remedy">This holds for every answer.</p>
      </div>
    </Menu>
  );
}
