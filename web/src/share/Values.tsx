// The list of what redaction removed and what stays, in which values are chosen to be kept.

import type { ComponentChildren } from "preact";
import type { Redaction, Treatment, ValueKind, Values } from "whynode-report";
import { Prose, useFirst } from "../ui/text";

const KINDS: Record<ValueKind, string> = {
  parameter: "Parameters",
  "meta-attribute": "Meta-attributes",
  "cluster-option": "Cluster options",
  "node-attribute": "Node attributes",
  label: "Labels",
  variable: "Variables",
  field: "Other fields",
  text: "Text",
};

const NOTES: Partial<Record<Treatment, string>> = { "stand-in": "by a stand-in", requested: "kept" };

interface Props extends Pick<Redaction, "removed" | "kept"> {
  keep: string[];
  setKeep: (names: string[]) => void;
}

export function ValueLists({ removed, kept, keep, setKeep }: Props) {
  // A value that is ticked stays in its place, where it can be unticked.
  const requested = kept.filter(({ treatment }) => treatment === "requested");
  const read = kept.filter(({ treatment }) => treatment !== "requested");
  const choice = (values: Values) => (
    <label class={`check ${values.treatment === "requested" ? "warn" : ""}`}>
      <input
        type="checkbox"
        aria-label={`Keep ${values.name}`}
        checked={keep.includes(values.name)}
        onChange={({ currentTarget: { checked } }) =>
          setKeep(checked ? [...keep, values.name] : keep.filter((name) => name !== values.name))
        }
      />
      <Name {...values} />
    </label>
  );
  return (
    <div class="values">
      <section class="removed" aria-labelledby="removed-title">
        <h3 id="removed-title">Removed</h3>
        <p class="remedy">
          {removed.length + requested.length > 0
            ? "Tick a name to keep its values, if your helper needs them."
            : "Nothing: the input holds only what placement reads."}
        </p>
        <ByKind items={[...removed, ...requested]} show={choice} />
      </section>
      <section class="stays" aria-labelledby="stays-title">
        <h3 id="stays-title">Stays</h3>
        <p class="remedy">
          Ids, names, agents, scores and times{read.length > 0 && ", and these, which placement reads"}.
        </p>
        <ByKind items={read} show={(values) => <Name {...values} />} />
      </section>
    </div>
  );
}

export function Remarks({ renamed, caveats }: Redaction) {
  return (
    <>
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

type Show = (values: Values) => ComponentChildren;

function ByKind({ items, show }: { items: Values[]; show: Show }) {
  const groups = Object.entries(KINDS).map(([kind, title]) => ({
    title,
    items: items.filter((it) => it.kind === kind),
  }));
  return <dl>{groups.map((group) => group.items.length > 0 && <Group key={group.title} {...group} show={show} />)}</dl>;
}

function Group({ title, items, show }: { title: string; items: Values[]; show: Show }) {
  const sorted = items.toSorted((a, b) => a.name.localeCompare(b.name));
  const [shown, more] = useFirst(sorted, 40);
  // A name can be listed twice, if its values were treated in two ways.
  const keyOf = (values: Values, index: number) => `${values.name} ${sorted[index - 1]?.name === values.name && index}`;
  return (
    <>
      <dt>{title}</dt>
      <dd>
        {shown.map((values, index) => (
          <span key={keyOf(values, index)}>{show(values)}</span>
        ))}
        {more}
      </dd>
    </>
  );
}

function Name({ name, count, treatment }: Values) {
  const note = [count > 1 && `×${count}`, NOTES[treatment]].filter(Boolean).join(", ");
  return (
    <span>
      <code>{name}</code> {note && <small>{note}</small>}
    </span>
  );
}
