// The Requirements tab: what must hold, and the shortest way to break what does not.

import { cluster } from "../../state/cluster";
import { isOutdated, suggest, type Trial, trial } from "../../state/requirements";
import { editorHidden, side } from "../../state/view";
import { once } from "../../ui/controls";
import { FindingList } from "../../ui/findings";
import { Prose, plural, Sign } from "../../ui/text";
import { newFile } from "../../workspace/files";
import { addFile, requirementFiles } from "../../workspace/workspace";
import { Judgements, Refused } from "./Judgements";
import { SearchChoices } from "./SearchChoices";
import { lookOf, SearchStatus, useIsSearchShown } from "./Status";

export function RequirementsPanel() {
  const latest = trial.value;
  const isSearchShown = useIsSearchShown();
  const isOld = isOutdated.value;
  return (
    <>
      <SearchChoices />
      <div class="lead verdict ruling" aria-live={isSearchShown ? undefined : "polite"}>
        {isSearchShown ? <SearchStatus /> : latest?.report || !isOld ? latest && <Headline {...latest} /> : "Working…"}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no control */}
      <section class="sheet requirements" aria-label="The requirements" tabIndex={0}>
        {requirementFiles.value.length === 0 && <Invitation />}
        {latest?.refusal && <FindingList findings={latest.refusal} />}
        {latest && <Refused refused={latest.refused} />}
        {latest?.report && (
          <div class="report" inert={isOld}>
            <Judgements judgements={latest.report.requirements} lines={latest.lines} />
            <section class="coverage">
              <h3>What was covered</h3>
              <p>
                <Prose text={latest.report.coverage.text} />
              </p>
              <ul class="facts">
                {latest.report.assumptions.map(({ text }) => (
                  <li key={text}>
                    <Prose text={text} />
                  </li>
                ))}
              </ul>
            </section>
          </div>
        )}
      </section>
    </>
  );
}

function Headline(latest: Trial) {
  const { refused, refusal, report } = latest;
  const [tone, sign] = isOutdated.value ? ["plain", "…"] : lookOf(latest);
  const mistakes = `${plural(refused.length, "line")} ${refused.length > 1 ? "are" : "is"} refused.`;
  const sentences = [
    refusal && "The search is refused.",
    refused.length > 0 && `${mistakes}${report ? " As for the rest:" : ""}`,
    report?.headline,
  ];
  return (
    <>
      <strong class={tone}>
        <Sign>{sign}</Sign>
        <Prose text={sentences.filter(Boolean).join(" ")} />
      </strong>
      {report && (cluster.value?.changes.length ?? 0) > 0 && <span class="remedy">It starts from the what-ifs.</span>}
    </>
  );
}

function showEditor(): void {
  editorHidden.value = false;
  side.value = "input";
}

function Invitation() {
  const write = () => {
    addFile(newFile("requirements"));
    showEditor();
  };
  return (
    <div class="actions invitation">
      <p>These are the built-in requirements.</p>
      <button type="button" class="primary small" onClick={once(write)}>
        Write your own
      </button>
      <button type="button" class="small" onClick={once(suggest)}>
        Suggest what holds today
      </button>
    </div>
  );
}
