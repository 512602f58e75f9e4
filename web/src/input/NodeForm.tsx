// A small form that writes what `docker node inspect` would print, so that constraints can be tried with no cluster.

import { Fragment } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ask } from "../engine/client";
import { sources } from "../state/cluster";
import { announce, closeDialog } from "../state/view";
import { Check } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { type InputFile, isBlank, newFile, textOf } from "../workspace/files";
import { files, replaceFiles } from "../workspace/workspace";
import { listed } from "./admit";
import { type Entry, type Field, isRepeated, isUnknown, readEntries, withNewEntry, writeEntries } from "./nodeEntries";

const TITLES: Record<Field, string> = {
  hostname: "Hostname",
  role: "Role",
  availability: "Availability",
  labels: "Labels",
  os: "OS",
  architecture: "Architecture",
  cpus: "CPUs",
  memory: "GiB of RAM",
  address: "Address",
  engineLabels: "Engine labels",
  logDrivers: "Log drivers",
  volumeDrivers: "Volume drivers",
};
/** These stand on a second line, when they are asked for. */
const RARE: Field[] = ["address", "engineLabels", "logDrivers", "volumeDrivers"];
const COLUMNS = (Object.keys(TITLES) as Field[]).filter((field) => !RARE.includes(field));
const CHOICES: Partial<Record<Field, string[]>> = {
  role: ["worker", "manager"],
  availability: ["active", "pause", "drain"],
};

export function NodeForm() {
  const held = files.value.filter(({ slot }) => slot === "nodes");
  const [read, setRead] = useState<Entry[] | null>();
  useLayoutEffect(() => void entriesOf(held.filter((file) => !isBlank(file))).then(setRead), []);
  return read === undefined ? null : <Form held={held} read={read} />;
}

/** One list from `docker node inspect` is edited as it is. The engine turns any other form, or several, into one. */
async function entriesOf(texts: InputFile[]): Promise<Entry[] | null> {
  const [only, second] = texts;
  if (!only) return null;
  const asGiven = second ? null : readEntries(textOf(only));
  return asGiven ?? ask("inspectNodes", [sources(texts)]).then(readEntries, () => null);
}

function Form({ held, read }: { held: InputFile[]; read: Entry[] | null }) {
  const [first] = useState(() => read ?? [1, 2, 3].reduce<Entry[]>(withNewEntry, []));
  const [entries, setEntries] = useState(first);
  const [showsRare, setShowsRare] = useState(false);
  const names = listed(held.filter((file) => !isBlank(file)).map(({ name }) => name));
  const apply = (event: Event) => {
    event.preventDefault();
    replaceFiles("the node form", held, newFile("nodes", writeEntries(entries)));
    if (names) announce(`The form's nodes took the place of ${names}.`);
    closeDialog();
  };
  const control = (field: Field, entry: Entry, index: number) => (
    <Control
      field={field}
      entry={entry}
      label={`${TITLES[field]} of node ${index + 1}`}
      fault={field === "hostname" && isRepeated(entry, entries) ? "Another node has this name." : ""}
      set={(value) => setEntries(entries.with(index, { ...entry, [field]: value }))}
    />
  );
  return (
    <Dialog title="Nodes" wide isEdited={writeEntries(entries) !== writeEntries(first)}>
      <form onSubmit={apply}>
        <p>
          These become a file as <code>docker node inspect</code> would print it. Give labels as{" "}
          <code>zone=east, team=a,b, note="one, two"</code>.
        </p>
        {!read && names && <p class="warn">No node can be read from {names}. These would take its place.</p>}
        <div class="scroll">
          <table class="form-table">
            <thead>
              <tr>
                {COLUMNS.map((field) => (
                  <th key={field}>{TITLES[field]}</th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {entries.map((entry, index) => (
                <Fragment key={index}>
                  <tr>
                    {COLUMNS.map((field) => (
                      <td key={field}>{control(field, entry, index)}</td>
                    ))}
                    <td>
                      <button
                        type="button"
                        class="quiet"
                        aria-label={`Remove node ${index + 1}`}
                        onClick={() => setEntries(entries.toSpliced(index, 1))}
                      >
                        ✕
                      </button>
                    </td>
                  </tr>
                  {showsRare && (
                    <tr>
                      <td colSpan={COLUMNS.length}>
                        <div class="rare-fields">
                          {RARE.map((field) => (
                            <div key={field}>
                              <small aria-hidden="true">{TITLES[field]}</small>
                              {control(field, entry, index)}
                            </div>
                          ))}
                        </div>
                      </td>
                    </tr>
                  )}
                </Fragment>
              ))}
            </tbody>
          </table>
        </div>
        <div class="actions">
          <button type="button" onClick={() => setEntries(withNewEntry(entries))}>
            Add a node
          </button>
          <Check label="Address, engine labels and plugins" checked={showsRare} set={setShowsRare} />
          <span class="spring" />
          <button type="submit" class="primary">
            Use these nodes
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Control(props: { field: Field; entry: Entry; label: string; fault: string; set: (value: string) => void }) {
  const { field, entry, label, fault, set } = props;
  const common = {
    "aria-label": label,
    name: field,
    value: entry[field],
    onInput: (event: { currentTarget: { value: string } }) => set(event.currentTarget.value),
  };
  const choices = CHOICES[field];
  if (choices) {
    return (
      <select {...common}>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  const placeholder = isUnknown(field, entry) ? "unknown" : undefined;
  if (field === "cpus" || field === "memory") {
    return <input {...common} placeholder={placeholder} type="number" min="0" step="any" />;
  }
  return (
    <input
      {...common}
      placeholder={placeholder}
      ref={(input) => input?.setCustomValidity(fault)}
      required={field === "hostname"}
      autocomplete="off"
      spellcheck={false}
    />
  );
}
