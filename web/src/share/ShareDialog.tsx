// Redacting and sharing. Both show what will leave the page before it does.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Document, Redaction } from "whynode-report";
import { findingsOf } from "../engine/client";
import type { Answer } from "../state/answer";
import { Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Answered } from "../ui/findings";
import { CopyButton, download, textFileName } from "../ui/output";
import { Prose } from "../ui/text";
import { toFile } from "./format";
import { type Prepared, prepare } from "./prepare";

/** A text box slows down well before the limit on a file. The saved file is whole. */
const LONGEST_PREVIEW = 300_000;

export function ShareDialog({ purpose }: { purpose: "share" | "redact" }) {
  const [renaming, setRenaming] = useState(false);
  const [answer, setAnswer] = useState<Answer<Prepared>>({});
  useLayoutEffect(() => {
    let wanted = true;
    setAnswer({});
    prepare(renaming).then(
      (value) => wanted && setAnswer({ value }),
      (error) => wanted && setAnswer({ refusal: findingsOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [renaming]);
  return (
    <Dialog title={purpose === "share" ? "Share" : "The input without its secrets"} wide>
      <p>Nothing is uploaded. Secrets are found by their names and places, so read the text before you pass it on.</p>
      <Check label="Also rename hosts and addresses" checked={renaming} set={setRenaming} />
      <Answered answer={answer}>
        {(prepared) => (
          <>
            <Removed {...prepared} />
            {prepared.files.map((file) => (
              <Preview key={file.name} file={file} saveable={purpose === "redact"} />
            ))}
            {purpose === "share" && <Link {...prepared} />}
          </>
        )}
      </Answered>
    </Dialog>
  );
}

function Removed({ removed, renamed, caveats }: Redaction) {
  return (
    <>
      <p>
        <strong>{removed.length > 0 ? "Removed: " : "No secrets were found."}</strong>
        <Prose text={removed.map(({ name }) => name).join("; ")} />
      </p>
      {caveats.map((caveat) => (
        <p key={caveat} class="warn">
          <Prose text={caveat} />
        </p>
      ))}
      {renamed.length > 0 && (
        <details>
          <summary>The new names, for you alone</summary>
          <p>{renamed.map(([old, name]) => `${old} → ${name}`).join(", ")}</p>
        </details>
      )}
    </>
  );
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
          <button type="button" class="small" onClick={() => download(textFileName(name, "redacted"), text)}>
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
  const values = [...Object.entries(others), ...Object.entries(variables ?? {})].filter(([, value]) => value);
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
