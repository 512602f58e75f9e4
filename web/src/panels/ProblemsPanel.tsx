// The Problems tab: what the checks found.

import { problems } from "../state/cluster";
import { Answered, FindingList } from "../ui/findings";
import { Empty } from "../ui/text";

export function ProblemsPanel() {
  return (
    <div class="sheet">
      <Answered answer={{ value: problems.value ?? undefined }}>
        {({ headline = "", findings, files }) =>
          findings.length > 0 ? (
            <>
              <p class="lead">
                <strong>{headline}</strong>
              </p>
              <FindingList findings={findings} among={files} />
            </>
          ) : (
            <Empty title={headline}>
              <p>The checks look for leftovers, contradictions, misspelt options and references that lead nowhere.</p>
            </Empty>
          )
        }
      </Answered>
    </div>
  );
}
