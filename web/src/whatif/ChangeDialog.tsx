// The dialog in which any what-if can be put together.

import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import type { Change, Inventory } from "whynode-report";
import { cluster } from "../state/cluster";
import { closeDialog, openDialog } from "../state/view";
import { Choice } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { addChanges } from "../workspace/workspace";
import { type Field, FORMS, toChange } from "./forms";

const draft = signal<{ kind?: Change["kind"]; values: Record<string, string> }>({ values: {} });

/** Opens the form for a what-if, partly filled in. */
export function draftChange(kind?: Change["kind"], values: Record<string, string> = {}): void {
  draft.value = { kind, values };
  openDialog("change");
}

export function ChangeDialog() {
  const [isEdited, setEdited] = useState(false);
  if (!cluster.value) return null;
  const { inventory, summary } = cluster.value;
  const { kind, values } = draft.value;
  // One that needs a fence device, say, is not offered where there is none.
  const forms = FORMS[summary.scheduler].filter(({ fields }) =>
    fields.every(({ choices, empty }) => empty || choices?.(inventory).length !== 0),
  );
  const form = forms.find((other) => other.kind === kind) ?? forms[0];
  if (!form) return null;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    addChanges([toChange(form, new FormData(event.currentTarget as HTMLFormElement))]);
    closeDialog();
  };
  // What was entered outlives a change of kind.
  const remember = ({ target }: Event) => {
    const field = target as HTMLInputElement | HTMLSelectElement;
    if (!form.fields.some(({ name }) => name === field.name)) return;
    values[field.name] = field.value;
    setEdited(true);
  };
  return (
    <Dialog title="What if…" isEdited={isEdited}>
      <form class="form" onSubmit={submit} onInput={remember}>
        <Choice
          label="Change"
          value={form.kind}
          options={forms.map((other) => [other.kind, other.title])}
          set={(next) => draftChange(next, values)}
        />
        {form.fields.map((field) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: `Control` is one
          <label class="field" key={`${kind} ${field.name}`}>
            <span>{field.label}</span>
            <Control field={field} inventory={inventory} first={values[field.name]} />
          </label>
        ))}
        <div class="actions">
          <p class="remedy">Your text stays as it is.</p>
          <span class="spring" />
          <button type="submit" class="primary">
            Try it
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Control({ field, inventory, first }: { field: Field; inventory: Inventory; first: string | undefined }) {
  const { name, choices, suggestions, empty, example, read } = field;
  if (choices) {
    return (
      <select name={name} required={!empty}>
        {empty && <option value="">{empty}</option>}
        {choices(inventory).map((choice) => (
          <option key={choice} value={choice} selected={choice === first}>
            {choice}
          </option>
        ))}
      </select>
    );
  }
  return (
    <>
      <input
        name={name}
        defaultValue={first}
        required={!empty}
        pattern={read === Number ? "[0-9]{1,15}" : undefined}
        placeholder={empty ? `empty: ${empty}` : example && `such as ${example}`}
        list={`${name}-suggestions`}
        autocomplete="off"
        spellcheck={false}
      />
      <datalist id={`${name}-suggestions`}>
        {suggestions?.(inventory).map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}
