// A checkbox and a list, each with its label.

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
