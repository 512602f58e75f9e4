// What the search is doing, or what it came to.

import type { TestProgress } from "whynode-report";
import { activity, cancelSearch, searchAgain, type Trial } from "../../state/requirements";
import { once } from "../../ui/controls";
import { RULINGS } from "../../ui/looks";
import { plural } from "../../ui/text";
import { useLongWait } from "../../ui/wait";

/** A refused line is never passed over, however well the others do. */
export function lookOf({ refused, refusal, report }: Trial): (typeof RULINGS)["holds"] {
  return RULINGS[refused.length > 0 || refusal || !report ? "refused" : report.ruling];
}

/** Whether there is a search to tell of. One that ends at once would only flicker. */
export function useIsSearchShown(): boolean {
  const { kind } = activity.value;
  return useLongWait(kind === "testing") || kind === "cancelled" || kind === "suggesting";
}

function inWords(progress: TestProgress | undefined): string {
  return progress ? `Trying sequences of ${plural(progress.depth, "event")}: ${progress.percent}%` : "Starting…";
}

export function SearchStatus({ isBrief }: { isBrief?: boolean }) {
  const { kind, progress } = activity.value;
  const isCancelled = kind === "cancelled";
  return (
    <>
      {!isCancelled && (
        <progress aria-label="Sequences tried" title={inWords(progress)} value={progress?.percent ?? 0} max={100} />
      )}
      {!isBrief && <p>{isCancelled ? "The search was cancelled, so nothing is decided." : inWords(progress)}</p>}
      <button type="button" class="small" onClick={once(isCancelled ? searchAgain : cancelSearch)}>
        {isCancelled ? "Search again" : "Cancel"}
      </button>
    </>
  );
}
