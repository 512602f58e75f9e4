// The stack that a file is deployed as, where there can be several.

import type { InputFile } from "../workspace/files";
import { record } from "../workspace/history";
import { adoptedFiles, files, settings } from "../workspace/workspace";

export function StackName({ file }: { file: InputFile }) {
  const isOneOfSeveral = files.value.filter(({ slot }) => slot === "services").length > 1;
  if (file.slot !== "services" || !(isOneOfSeveral || file.stack !== undefined)) return null;
  return (
    <label class="stack-name">
      Stack
      <input
        name="file-stack"
        data-setting
        title="Files of one stack are laid over one another"
        value={file.stack ?? ""}
        placeholder={settings.value.stack ?? "its name"}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => nameStack(file, event.currentTarget.value.trim())}
      />
    </label>
  );
}

function nameStack({ id }: InputFile, name: string): void {
  const named = adoptedFiles().map((file) => (file.id === id ? { ...file, stack: name || undefined } : file));
  record("the stack's name", { files: named }, `naming the stack of file ${id}`);
}
