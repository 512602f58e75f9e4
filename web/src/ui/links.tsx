// What leads from an answer to a source line, to another answer or to a what-if.

import type { ComponentChildren } from "preact";
import type { Change, Highlight, Place } from "whynode-report";
import { cluster } from "../state/cluster";
import { choose, openTab, showSource, type Tab } from "../state/view";
import type { InputFile } from "../workspace/files";
import { addChanges } from "../workspace/workspace";
import { once } from "./controls";
import { OUTCOMES } from "./looks";
import { Sign, useFirst, Words } from "./text";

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
      <Words text={label ?? name} />
    </button>
  );
}

interface TryProps {
  changes: Change[];
  /** The tab that shows what comes of them. */
  shownIn?: Tab;
  class?: string;
  children: ComponentChildren;
}

/** Adds what-ifs. */
export function TryButton({ changes, shownIn, class: className = "small", children }: TryProps) {
  const run = () => {
    addChanges(changes);
    if (shownIn) openTab(shownIn);
  };
  return (
    <button type="button" class={className} onClick={once(run)}>
      {children}
    </button>
  );
}

export function TryWithout({ undo }: { undo: Change | null }) {
  return (
    undo && (
      <TryButton changes={[undo]}>
        {undo.kind === "attribute" && undo.value !== null ? "Try setting it" : "Try without it"}
      </TryButton>
    )
  );
}

export function HighlightChip({ name, outcome, text }: Highlight) {
  const [tone, sign] = OUTCOMES[outcome];
  return (
    <button type="button" class={`chip ${tone}`} onClick={() => choose(name)}>
      <Sign>{sign}</Sign>
      <span>
        <strong>
          <Words text={name} />
        </strong>{" "}
        <Words text={text} />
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
