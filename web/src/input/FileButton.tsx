// A button that opens the browser's file chooser.

import type { ComponentChildren } from "preact";
import { type Purpose, receiveFiles } from "./receive";

export function FileButton(props: { purpose: Purpose; class: string; children: ComponentChildren }) {
  const take = async (input: HTMLInputElement) => {
    await receiveFiles([...(input.files ?? [])], props.purpose);
    // Else choosing the same file again would go unnoticed.
    input.value = "";
  };
  return (
    <label class={`file-button ${props.class}`}>
      <input type="file" multiple name={props.purpose} onChange={(event) => take(event.currentTarget)} />
      {props.children}
    </label>
  );
}
