// A field for each variable that the files use and do not set.

import { cluster, refusal } from "../state/cluster";
import { changeSettings, settings } from "../workspace/workspace";

export function Variables() {
  const names = [
    ...new Set([cluster.value?.inventory.variables, refusal.value?.variables].flatMap((each) => each ?? [])),
  ];
  const values = new Map(Object.entries(settings.value.variables ?? {}));
  const set = (name: string, value: string) => {
    if (value === "") values.delete(name);
    else values.set(name, value);
    changeSettings({ variables: Object.fromEntries(values) }, `$${name}`);
  };
  if (names.length === 0) return null;
  return (
    <fieldset class="variables">
      <legend>Variables</legend>
      {names.map((name) => (
        <label key={name}>
          <code>{name}</code>
          <input
            name={name}
            data-setting
            value={values.get(name) ?? ""}
            placeholder="not set"
            autocomplete="off"
            spellcheck={false}
            onInput={(event) => set(name, event.currentTarget.value)}
          />
        </label>
      ))}
    </fieldset>
  );
}
