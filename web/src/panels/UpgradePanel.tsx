// The Upgrade tab: what another release would refuse, drop, move or restart.

import type { Concern, ConcernKind, Release, Upgrade, UpgradeEffect } from "whynode-report";
import { useAnswer } from "../state/answer";
import { cluster } from "../state/cluster";
import { upgradeTarget } from "../state/view";
import { Choice } from "../ui/controls";
import { Answered } from "../ui/findings";
import { HighlightChip, SourceLink } from "../ui/links";
import { CommandList } from "../ui/output";
import { Prose, Sign, useFirst } from "../ui/text";
import { changeSettings, settings } from "../workspace/workspace";

const KINDS: Record<ConcernKind, [tone: string, label: string]> = {
  refused: ["bad", "refused"],
  dropped: ["bad", "dropped"],
  "read-otherwise": ["warn", "read otherwise"],
  "scheduled-otherwise": ["warn", "scheduled otherwise"],
  note: ["plain", "note"],
};

export function UpgradePanel() {
  const releases = cluster.value?.inventory.releases.toReversed() ?? [];
  const options = releases.map((release): [Release, string] => [release, `Pacemaker ${release}`]);
  const to = upgradeTarget.value ?? releases[0];
  const answer = useAnswer("upgrade", to ? [to] : null);
  return (
    <>
      <div class="toolbar">
        {!cluster.value?.inventory.own_release && (
          <Choice<Release>
            label="Runs today"
            value={settings.value.release ?? ""}
            options={[["", "not known"], ...options]}
            set={(release) => changeSettings({ release: release || undefined })}
          />
        )}
        <Choice<Release>
          label="Upgrade to"
          value={to ?? ""}
          options={options}
          set={(release) => (upgradeTarget.value = release)}
        />
      </div>
      <div class="sheet">
        <Answered answer={answer}>{(upgrade) => <Preview {...upgrade} />}</Answered>
      </div>
    </>
  );
}

function Preview({ headline, changes_anything, concerns, scope }: Upgrade) {
  const [shown, more] = useFirst(concerns, 30);
  return (
    <>
      <p class={`lead ${changes_anything ? "bad" : "good"}`}>
        <strong>
          <Sign>{changes_anything ? "≠" : "✓"}</Sign>
          {headline}
        </strong>
      </p>
      {shown.map((concern, index) => (
        <ConcernView key={index} {...concern} />
      ))}
      {more}
      <p class="remedy">
        <Prose text={scope.join(" ")} />
      </p>
    </>
  );
}

function ConcernView({ kind, text, place, behaviours, effects, rewrite, advice }: Concern) {
  const [tone, label] = KINDS[kind];
  return (
    <section class="concern">
      <p>
        <span class={`badge ${tone}`}>{label}</span> <Prose text={text} /> <SourceLink place={place} />
      </p>
      {behaviours.map((behaviour) => (
        <p class="remedy" key={behaviour.name} title={behaviour.name}>
          <Prose text={behaviour.text} />
        </p>
      ))}
      {effects.length > 0 && <Effects items={effects} />}
      {rewrite && (
        <div class="fix">
          <p>
            <span class="badge good">tested rewrite</span> <Prose text={rewrite.text} />
          </p>
          <CommandList commands={rewrite.commands} />
        </div>
      )}
      {!rewrite && effects.length > 0 && <p class="remedy">No rewrite that was tried keeps today's placement.</p>}
      {advice && (
        <p>
          <Prose text={advice} />
        </p>
      )}
    </section>
  );
}

function Effects({ items }: { items: UpgradeEffect[] }) {
  const [shown, more] = useFirst(items, 8);
  return (
    <>
      {shown.map(({ without, name, outcome, text }, index) => (
        <p key={index}>
          {without === null ? "At once" : `Without ${without}`}:{" "}
          <HighlightChip name={name} outcome={outcome} text={text} />
        </p>
      ))}
      {more}
    </>
  );
}
