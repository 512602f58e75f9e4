// A button that opens the browser's file chooser.

import type { ComponentChildren } from "preact";
import { type Purpose, receiveFiles } from "./receive";

interface Props {
  purpose: Purpose;
  takes?: "files" | "folder";
  class: string;
  children: ComponentChildren;
}

export function FileButton(props: Props) {
  const folder = props.takes === "folder" && { webkitdirectory: true, name: "folder" };
  const take = async (input: HTMLInputElement) => {
    await receiveFiles([...(input.files ?? [])], props.purpose);
    // Else choosing the same file again would go unnoticed.
    input.value = "";
  };
  return (
    <label class={`file-button ${props.class}`}>
      <input type="file" multiple name={props.purpose} {...folder} onChange={(event) => take(event.currentTarget)} />
      {props.children}
    </label>
  );
}
