// Redacts all of an archive, into a small one that tells the same story.

import { useState } from "preact/hooks";
import { cancelArchive } from "../engine/archiveHost";
import { useArchiveAnswer } from "../state/archive";
import { FindingList } from "../ui/findings";
import { download } from "../ui/output";
import { plural } from "../ui/text";
import type { Choices } from "./prepare";
import { Remarks } from "./Values";

export function WholeArchive({ choices }: { choices: Choices }) {
  const [asked, setAsked] = useState<Choices>();
  const { value, refusal } = useArchiveAnswer("redactArchive", asked === choices ? [choices] : null);
  const cancel = () => {
    cancelArchive();
    setAsked(undefined);
  };
  if (refusal) return <FindingList findings={refusal} />;
  if (!value) {
    const isWorking = asked === choices;
    return (
      <div class="actions">
        <p>{isWorking ? "Redacting the archive…" : "What follows holds only the state in the editor."}</p>
        <button type="button" class="small" onClick={() => (isWorking ? cancel() : setAsked(choices))}>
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
