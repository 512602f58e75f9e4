// Redacting and sharing. Both show what will leave the page before it does.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Document } from "whynode-report";
import { textFileName } from "../base/names";
import { findingsOf } from "../engine/client";
import type { Answer } from "../state/answer";
import { Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Answered } from "../ui/findings";
import { CopyButton, download } from "../ui/output";
import { archive } from "../workspace/workspace";
import { toFile } from "./format";
import { type Choices, type Prepared, prepare } from "./prepare";
import { Remarks, ValueLists } from "./Values";
import { WholeArchive } from "./WholeArchive";

/** A text box slows down well before the limit on a file. The saved file is whole. */
const LONGEST_PREVIEW = 300_000;

export function ShareDialog({ purpose }: { purpose: "share" | "redact" }) {
  const [choices, setChoices] = useState<Choices>({ rename: false, keep: [] });
  const [answer, setAnswer] = useState<Answer<Prepared> & { to?: Choices }>({});
  useLayoutEffect(() => {
    let wanted = true;
    prepare(choices).then(
      (value) => wanted && setAnswer({ value, to: choices }),
      (error) => wanted && setAnswer({ refusal: findingsOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [choices]);
  return (
    <Dialog title={purpose === "share" ? "Share" : "The input without its private values"} wide>
      <p>
        Nothing is uploaded. Every value that placement does not read is removed from this copy. The editor keeps your
        text as it is.
      </p>
      <Check
        label="Also rename hosts and addresses"
        checked={choices.rename}
        set={(rename) => setChoices({ ...choices, rename })}
      />
      <Answered answer={answer}>
        {(prepared) => (
          <>
            <ValueLists {...prepared} keep={choices.keep} setKeep={(keep) => setChoices({ ...choices, keep })} />
            {/* What was made for other choices may hold a value that is no longer meant to be kept. */}
            <div class="result" inert={answer.to !== choices}>
              <Remarks {...prepared} />
              {archive.value && <WholeArchive choices={choices} />}
              {purpose === "share" && <Link {...prepared} />}
              {textsOf(prepared).map((file) => (
                <Preview key={file.name} file={file} saveable={purpose === "redact"} />
              ))}
            </div>
          </>
        )}
      </Answered>
    </Dialog>
  );
}

function textsOf({ shared: { files, requirements } }: Prepared): Document[] {
  return requirements ? [...files, { name: "Requirements", text: requirements }] : files;
}

function Preview({ file: { name, text }, saveable }: { file: Document; saveable: boolean }) {
  return (
    <div class="preview">
      <div class="actions">
        <h3>{name}</h3>
        {text.length > LONGEST_PREVIEW && <small>Only the start is shown.</small>}
        <span class="spring" />
        {saveable && <CopyButton text={text} />}
        {saveable && (
          <button type="button" class="small" onClick={() => download(textFileName({ name, text }, "redacted"), text)}>
            Save
          </button>
        )}
      </div>
      <textarea readOnly wrap="off" aria-label={`${name}, redacted`} value={text.slice(0, LONGEST_PREVIEW)} />
    </div>
  );
}

function Link({ shared, link }: Prepared) {
  const { variables, ...others } = shared.settings;
  const values = [
    ...Object.entries(others),
    ...Object.entries(variables ?? {}),
    ...Object.entries(shared.search ?? {}),
  ].filter(([, value]) => value);
  const extras = [
    ...shared.changes.map((change) => Object.values(change).join(" ").trim()),
    ...values.map(([name, value]) => `${name}=${value}`),
  ];
  const save = () => download("whynode-share.json", toFile(shared));
  return (
    <>
      {extras.length > 0 && (
        <p>
          <strong>With these what-ifs and settings:</strong> {extras.join("; ")}
        </p>
      )}
      {link ? (
        <input
          class="share-link"
          readOnly
          aria-label="The link"
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
      ) : (
        <p class="warn">This is too long for a link. Send the file, which opens by dropping it on the page.</p>
      )}
      {link?.startsWith("file:") && (
        <p class="remedy">
          The link names this page's place on your disk. Others open it by pasting it into their copy.
        </p>
      )}
      <div class="actions">
        <span class="spring" />
        <button type="button" class={link ? "" : "primary"} onClick={save}>
          Save as a file
        </button>
        {link && <CopyButton text={link} label="Copy the link" primary />}
      </div>
    </>
  );
}
