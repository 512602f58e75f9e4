// Redacts all of an archive, into a small one that tells the same story.

import { useLayoutEffect, useState } from "preact/hooks";
import { askArchive, cancelArchive, isCancellation } from "../engine/archiveHost";
import { findingsOf } from "../engine/client";
import type { ArchiveCalls, ArchiveSource } from "../engine/protocol";
import type { Answer } from "../state/answer";
import { FindingList } from "../ui/findings";
import { download } from "../ui/output";
import { plural } from "../ui/text";
import type { Choices } from "./prepare";
import { Remarks } from "./Values";

type Made = Answer<ReturnType<ArchiveCalls["redactArchive"]>>;

export function WholeArchive({ source, choices }: { source: ArchiveSource; choices: Choices }) {
  const [asked, setAsked] = useState<Choices>();
  const [made, setMade] = useState<Made>({});
  useLayoutEffect(() => {
    setMade({});
    if (asked !== choices) return;
    let wanted = true;
    askArchive(source, "redactArchive", [choices]).then(
      (value) => wanted && setMade({ value }),
      (error) => wanted && (isCancellation(error) ? setAsked(undefined) : setMade({ refusal: findingsOf(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [asked, choices]);
  const { value, refusal } = made;
  if (refusal) return <FindingList findings={refusal} />;
  if (!value) {
    const isWorking = asked === choices;
    return (
      <div class="actions">
        <p>{isWorking ? "Redacting the archive…" : "What follows holds only the state in the editor."}</p>
        <button type="button" class="small" onClick={() => (isWorking ? cancelArchive() : setAsked(choices))}>
          {isWorking ? "Cancel" : "Redact the whole archive"}
        </button>
      </div>
    );
  }
  const { bytes, members, account } = value;
  return (
    <div class="whole-archive">
      <div class="actions">
        <p>
          The redacted archive has {plural(members.length, "file")}, in {Math.ceil(bytes.length / 1000)} kB. Of its
          logs, only what whynode understood is kept.
        </p>
        <button type="button" class="small" onClick={() => download("redacted-report.tar.gz", bytes)}>
          Save the archive
        </button>
      </div>
      <Remarks {...account} />
    </div>
  );
}
