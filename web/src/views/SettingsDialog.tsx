// What the input cannot say: the release, the clock and the stack's name.

import type { Release } from "whynode-report";
import { cluster, refusal } from "../state/cluster";
import { closeDialog } from "../state/view";
import { RuleChoices } from "../ui/assumptions";
import { Check, Choice } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { FindingList } from "../ui/findings";
import { download } from "../ui/output";
import { Prose } from "../ui/text";
import { changeSettings, scheduler, settings } from "../workspace/workspace";

export function SettingsDialog() {
  return (
    <Dialog title="Settings">
      <div class="form">
        {scheduler.value === "pacemaker" ? (
          <>
            <Choice<Release>
              label="Release"
              value={settings.value.release ?? ""}
              options={releaseOptions()}
              set={(release) => changeSettings({ release: release || undefined })}
            />
            <Text name="time" label="Time" unset="the CIB's execution-date, else now" />
            <Text name="time_zone" label="Time zone" unset="UTC; or such as Europe/Berlin, +02:00" list="zones" />
            <datalist id="zones">
              {Intl.supportedValuesOf("timeZone").map((zone) => (
                <option key={zone} value={zone} />
              ))}
            </datalist>
            <RuleChoices
              scheduler="pacemaker"
              rules={{ quorum: settings.value.quorum ?? "auto", fencing: settings.value.fencing ?? "works" }}
              change={changeSettings}
            />
            <div class="field">
              <span />
              <div>
                <Check
                  label="Answer as crm_simulate would"
                  checked={settings.value.as_simulator ?? false}
                  set={(checked) => changeSettings({ as_simulator: checked || undefined })}
                />
                <p class="remedy">For comparing with its output. Where the two differ, the cluster does not act so.</p>
              </div>
            </div>
          </>
        ) : (
          <Text name="stack" label="Stack name" unset="the name given to docker stack deploy" />
        )}
      </div>
      {refusal.value ? (
        <FindingList findings={refusal.value.findings} among={refusal.value.files} />
      ) : (
        <ul class="facts">
          {cluster.value?.summary.assumptions.map(({ text }) => (
            <li key={text}>
              <Prose text={text} />
            </li>
          ))}
        </ul>
      )}
      <div class="actions">
        <button type="button" class="quiet" onClick={() => download("whynode-licences.txt", LICENCES)}>
          Licences
        </button>
        <span class="spring" />
        <button type="button" class="primary" onClick={closeDialog}>
          Done
        </button>
      </div>
    </Dialog>
  );
}

/** The input's own release, then each series and its releases, newest first. A link may hold yet another. */
function releaseOptions(): [Release, string][] {
  const { releases = [], own_release } = cluster.value?.inventory ?? {};
  const options = new Map([["", own_release ? `Pacemaker ${own_release}, as the input says` : "as the input says"]]);
  for (const release of releases.toReversed()) {
    const series = release.slice(0, release.lastIndexOf("."));
    if (!options.has(series)) options.set(series, `the newest ${series}`);
    options.set(release, `Pacemaker ${release}`);
  }
  const chosen = settings.value.release ?? "";
  if (!options.has(chosen)) options.set(chosen, `Pacemaker ${chosen}`);
  return [...options];
}

function Text(props: { name: "time" | "time_zone" | "stack"; label: string; unset: string; list?: string }) {
  const { name, label, unset, list } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <input
        name={name}
        data-setting
        value={settings.value[name] ?? ""}
        placeholder={unset}
        list={list}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => changeSettings({ [name]: event.currentTarget.value || undefined }, name)}
      />
    </label>
  );
}
