// A checkbox and a list, each with its label, and a guard for buttons.

/** The first click of a double click may put another button under the second, or leave this one to act twice. */
export function once(run: () => void): (event: MouseEvent) => void {
  return ({ detail }) => {
    if (detail < 2) run();
  };
}

export function Check({ label, checked, set }: { label: string; checked: boolean; set: (checked: boolean) => void }) {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={(event) => set(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: [Value, string][];
  set: (value: Value) => void;
}

export function Choice<Value extends string>({ label, value, options, set }: ChoiceProps<Value>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select name={label} value={value} onChange={(event) => set(event.currentTarget.value as Value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
