// What a newcomer reads: what can be pasted or dropped, and an example for each job.

import { computed } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import { JOBS, openExample } from "../input/examples";
import { FileButton } from "../input/FileButton";
import { side } from "../state/view";
import { Command } from "../ui/output";
import { HINTS } from "../workspace/hints";
import { example, files, isExample } from "../workspace/workspace";

/** Unlike the files, this does not change with every key. */
const fileIds = computed(() => files.value.map(({ id }) => id).join());

/** Stands above an example's files. It stays while they are edited, so that the editor does not jump under the cursor. */
export function Start() {
  const [isClosed, setClosed] = useState(false);
  const examples = useRef<string | null>(null);
  if (isExample.value) examples.current = fileIds.value;
  if (isClosed || examples.current !== fileIds.value) return null;
  return (
    <section class="intro" aria-label="How to begin">
      <h2>Paste or drop your cluster anywhere</h2>
      <p>
        A CIB, <code>pcs config</code>, crmsh text or a report archive; or <code>docker node inspect</code> and a stack
        file. Nothing leaves this machine.
      </p>
      <Jobs />
      <button type="button" class="quiet" aria-label="Hide this introduction" onClick={() => setClosed(true)}>
        ✕
      </button>
    </section>
  );
}

/** On a narrow screen, where the answer hides the input, says that it is not about the user's cluster. */
export function ExampleNote() {
  if (!isExample.value) return null;
  const showInput = () => {
    side.value = "input";
  };
  return (
    <p class="example-note">
      This is an example.{" "}
      <button type="button" class="link" onClick={showInput}>
        Paste your own, or choose another
      </button>
    </p>
  );
}

function Jobs() {
  return (
    <div class="jobs">
      <h3>Examples</h3>
      {JOBS.map(({ job, example: each }) => (
        <button
          key={job}
          type="button"
          class="small"
          title={each.point}
          aria-pressed={isExample.value && each.title === example.value?.title}
          onClick={() => openExample(each)}
        >
          {job}
        </button>
      ))}
    </div>
  );
}

/** Stands in for the answer of an empty page. */
export function Welcome() {
  return (
    <div class="empty welcome">
      <h2>Paste a cluster, or drop its files here</h2>
      <h3>Pacemaker</h3>
      <Command text={HINTS.configuration.command} />
      <p class="remedy">{HINTS.configuration.others}</p>
      <h3>Docker Swarm</h3>
      <Command text={HINTS.nodes.command} />
      <p class="remedy">Then add your stack file, or just some constraints.</p>
      <h3>After an incident</h3>
      <p class="remedy">The archive of crm_report, crm report, sosreport or supportconfig, or the pengine folder.</p>
      <div class="actions">
        <FileButton purpose="open" class="button primary">
          Open files…
        </FileButton>
        <FileButton purpose="open" takes="folder" class="button">
          Open a folder…
        </FileButton>
        <small>It all stays on this machine: the page sends and stores nothing.</small>
      </div>
      <Jobs />
    </div>
  );
}
