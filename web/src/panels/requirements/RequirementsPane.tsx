// The requirements' own editor. It stands under the input's, so that an edit of either is seen to change the verdicts.

import { useEffect, useRef } from "preact/hooks";
import { Editor } from "../../editor/Editor";
import { receiveInEditor } from "../../input/receive";
import { cluster } from "../../state/cluster";
import { isOutdated, suggest, trial, unmetCount } from "../../state/requirements";
import { openTab, side } from "../../state/view";
import { once } from "../../ui/controls";
import { Sign } from "../../ui/text";
import { isBlank } from "../../workspace/files";
import { frontOf, requirementFiles } from "../../workspace/workspace";
import { lookOf, SearchStatus, useIsSearchShown } from "./Status";

export function RequirementsPane() {
  const front = frontOf(requirementFiles.value);
  const isSearchShown = useIsSearchShown();
  const pane = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (front && isBlank(front)) pane.current?.querySelector<HTMLElement>(".cm-content")?.focus();
  }, [front?.id]);
  if (!front) return null;
  return (
    <div class="pane requirements-pane" ref={pane} tabIndex={-1}>
      <div class="pane-bar">
        <h2>{requirementFiles.value.length > 1 ? front.name : "Requirements"}</h2>
        {isSearchShown ? <SearchStatus isBrief /> : !isBlank(front) && <Tally />}
        <span class="spring" />
        <button
          type="button"
          class="quiet"
          title="Add the requirements that hold today"
          disabled={!cluster.value}
          onClick={once(suggest)}
        >
          Suggest
        </button>
      </div>
      <Editor file={front} onPaste={receiveInEditor} />
    </div>
  );
}

function Tally() {
  const latest = trial.value;
  if (!latest || isOutdated.value || latest.report?.is_built_in) return null;
  const [tone, sign] = lookOf(latest);
  const show = () => {
    openTab("requirements");
    side.value = "answer";
  };
  const unmet = latest.refusal ? "refused" : `${unmetCount.value} to look at`;
  return (
    <button type="button" class={`chip ${tone}`} title="See why" onClick={show}>
      <Sign>{sign}</Sign>
      {tone === "good" ? "all hold" : unmet}
    </button>
  );
}
