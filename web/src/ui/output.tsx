// Ways for text to leave the page, each at the user's click.

import { useState } from "preact/hooks";
import type { Commands } from "whynode-report";
import { isCancellation } from "../engine/archiveHost";
import { findingsOf } from "../engine/client";
import { notice } from "../state/view";
import { Words } from "./text";

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function saveExport(name: string, content: Promise<string>): Promise<void> {
  try {
    download(name, await content);
  } catch (error) {
    if (!isCancellation(error)) notice.value = { text: `The export failed: ${findingsOf(error)[0]?.message}` };
  }
}

export function CopyButton({ text, label = "Copy", primary }: { text: string; label?: string; primary?: boolean }) {
  const [result, setResult] = useState<string | null>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setResult("Copied");
    } catch {
      setResult("Select it and copy");
    }
    setTimeout(() => setResult(null), 2000);
  };
  return (
    <button type="button" class={primary ? "primary" : "small"} aria-live="polite" onClick={copy}>
      {result ?? label}
    </button>
  );
}

export function Command({ text }: { text: string }) {
  return (
    <div class="command">
      <pre>
        <Words text={text} />
      </pre>
      <CopyButton text={text} />
    </div>
  );
}

/** The same changes in each tool's words. */
export function CommandList({ commands }: { commands: Commands[] }) {
  const [tool, setTool] = useState<string>();
  const offered = commands.filter(({ lines }) => lines.length > 0);
  const shown = offered.find((other) => other.tool === tool) ?? offered[0];
  if (!shown) return null;
  return (
    <div class="commands">
      {offered.length > 1 && (
        <div class="segments">
          {offered.map((other) => (
            <button key={other.tool} type="button" aria-pressed={other === shown} onClick={() => setTool(other.tool)}>
              {other.tool}
            </button>
          ))}
        </div>
      )}
      <Command text={shown.lines.join("\n")} />
    </div>
  );
}
