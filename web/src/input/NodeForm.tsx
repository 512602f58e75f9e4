// A small form that writes what `docker node inspect` would print, so that constraints can be tried with no cluster.

import { useMemo, useState } from "preact/hooks";
import { announce, closeDialog } from "../state/view";
import { Dialog } from "../ui/Dialog";
import { isBlank, newFile, textOf } from "../workspace/files";
import { files, frontOf, replaceFile } from "../workspace/workspace";
import { type Entry, type Field, isRepeated, readEntries, withNewEntry, writeEntries } from "./nodeEntries";

const COLUMNS: Record<Field, string> = {
  hostname: "Hostname",
  role: "Role",
  availability: "Availability",
  labels: "Labels",
  os: "OS",
  architecture: "Architecture",
  cpus: "CPUs",
  memory: "GiB of RAM",
};
const CHOICES: Partial<Record<Field, string[]>> = {
  role: ["worker", "manager"],
  availability: ["active", "pause", "drain"],
};

export function NodeForm() {
  const file = frontOf(files.value.filter(({ slot }) => slot === "nodes"));
  const read = useMemo(() => (file ? readEntries(textOf(file)) : null), [file]);
  const first = useMemo(() => read ?? [1, 2, 3].reduce<Entry[]>(withNewEntry, []), [read]);
  const [entries, setEntries] = useState(first);
  if (!file) return null;
  const apply = (event: Event) => {
    event.preventDefault();
    replaceFile("the node form", file, { ...newFile("nodes", writeEntries(entries)), isSupplement: file.isSupplement });
    if (!isBlank(file)) announce(`The form's nodes took the place of ${file.name}.`);
    closeDialog();
  };
  return (
    <Dialog title="Nodes" wide isEdited={writeEntries(entries) !== writeEntries(first)}>
      <form onSubmit={apply}>
        <p>
          These are written to the nodes editor as <code>docker node inspect</code> would print them. Give labels as{" "}
          <code>zone=east, team=a,b, note="one, two"</code>. A platform or size that is left empty is unknown.
        </p>
        {!read && !isBlank(file) && (
          <p class="warn">The form cannot show the nodes that the editor holds now. These would take their place.</p>
        )}
        <div class="scroll">
          <table class="form-table">
            <thead>
              <tr>
                {Object.values(COLUMNS).map((title) => (
                  <th key={title}>{title}</th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {entries.map((entry, index) => (
                <tr key={index}>
                  {(Object.keys(COLUMNS) as Field[]).map((field) => (
                    <td key={field}>
                      <Control
                        field={field}
                        label={`${COLUMNS[field]} of node ${index + 1}`}
                        value={entry[field]}
                        fault={field === "hostname" && isRepeated(entry, entries) ? "Another node has this name." : ""}
                        set={(value) => setEntries(entries.with(index, { ...entry, [field]: value }))}
                      />
                    </td>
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
              ))}
            </tbody>
          </table>
        </div>
        <div class="actions">
          <button type="button" onClick={() => setEntries(withNewEntry(entries))}>
            Add a node
          </button>
          <span class="spring" />
          <button type="submit" class="primary">
            Use these nodes
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Control(props: { field: Field; label: string; value: string; fault: string; set: (value: string) => void }) {
  const { field, label, value, fault, set } = props;
  const common = {
    "aria-label": label,
    name: field,
    value,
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
  if (field === "cpus" || field === "memory") return <input {...common} type="number" min="0" step="any" />;
  return (
    <input
      {...common}
      ref={(input) => input?.setCustomValidity(fault)}
      required={field === "hostname"}
      autocomplete="off"
      spellcheck={false}
    />
  );
}
