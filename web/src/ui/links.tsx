// What leads from an answer to a source line, to another answer or to a what-if.

import type { ComponentChildren } from "preact";
import type { Change, Highlight, Place } from "whynode-report";
import { cluster } from "../state/cluster";
import { choose, showSource } from "../state/view";
import type { InputFile } from "../workspace/files";
import { addChanges } from "../workspace/workspace";
import { OUTCOMES } from "./looks";
import { Sign, useFirst } from "./text";

export function SourceLink({ place, among }: { place: Place | null; among?: InputFile[] }) {
  const known = among ?? cluster.value?.files ?? [];
  if (!place) return null;
  const file = known.length > 1 ? `${known[place.file]?.name}:` : "line ";
  return (
    <button type="button" class="link source" title="Show it in the editor" onClick={() => showSource(place, known)}>
      {file}
      {place.line}
    </button>
  );
}

export function NameLink({ name, node, label }: { name: string; node?: string | null; label?: string }) {
  return (
    <button type="button" class="link" title={`Ask about ${name}`} onClick={() => choose(name, node)}>
      {label ?? name}
    </button>
  );
}

export function TryWithout({ undo }: { undo: Change | null }) {
  return (
    undo && (
      <button type="button" class="small" onClick={() => addChanges([undo])}>
        {undo.kind === "attribute" && undo.value !== null ? "Try setting it" : "Try without it"}
      </button>
    )
  );
}

export function HighlightChip({ name, outcome, text }: Highlight) {
  const [tone, sign] = OUTCOMES[outcome];
  return (
    <button type="button" class={`chip ${tone}`} onClick={() => choose(name)}>
      <Sign>{sign}</Sign>
      <span>
        <strong>{name}</strong> {text}
      </span>
    </button>
  );
}

export function Highlights(props: { items: Highlight[]; first?: number; children?: ComponentChildren }) {
  const [shown, more] = useFirst(props.items, props.first ?? 8);
  return (
    <div class="chips">
      {shown.map((item, index) => (
        <HighlightChip key={index} {...item} />
      ))}
      {more}
      {props.children}
    </div>
  );
}
