// The title, and the commands that are about the whole workspace.

import { useState } from "preact/hooks";
import type { Format, Scheduler } from "whynode-report";
import { textFileName } from "../base/names";
import { ask } from "../engine/client";
import { startEmpty } from "../input/admit";
import { EXAMPLES, openExample } from "../input/examples";
import { FileButton } from "../input/FileButton";
import { cluster, refusal } from "../state/cluster";
import { editorHidden, openDialog } from "../state/view";
import { Menu, MenuItem } from "../ui/Menu";
import { download, saveExport } from "../ui/output";
import { type InputFile, textOf } from "../workspace/files";
import { markSaved } from "../workspace/saved";
import { frontOf, isEmpty, written } from "../workspace/workspace";
import { UndoButton } from "./Undo";

const FORMATS: { format: Format; title: string; text: string; extension: string }[] = [
  { format: "html", title: "HTML report", text: "one file, to read or to attach", extension: "html" },
  { format: "markdown", title: "Markdown", text: "for a ticket or a wiki", extension: "md" },
  { format: "csv", title: "CSV", text: "the table, for a spreadsheet", extension: "csv" },
  { format: "json", title: "JSON", text: "for a script", extension: "json" },
];

const SCHEDULERS: { scheduler: Scheduler; title: string }[] = [
  { scheduler: "pacemaker", title: "Pacemaker" },
  { scheduler: "swarm", title: "Docker Swarm" },
];

/** Of a longer series, only the file in the editor is offered for saving. */
const MOST_OWN_FILES = 6;

function saveOwn(file: InputFile): void {
  download(textFileName({ name: file.name, text: textOf(file) }), textOf(file));
  markSaved(file.doc);
}

export function Header() {
  return (
    <header>
      <h1>
        why<span>node</span>
      </h1>
      <p class="title">{cluster.value?.summary.title ?? "Why it runs there, and what would move it"}</p>
      <div class="history">
        <UndoButton direction="undo" />
        <UndoButton direction="redo" />
      </div>
      <nav aria-label="Commands">
        <FileButton purpose="open" class="button quiet">
          Open
        </FileButton>
        <Menu label="Examples" align="end">
          <div class="menu-groups">
            {SCHEDULERS.map(({ scheduler, title }) => (
              <div class="menu-group" key={scheduler}>
                <h2>{title}</h2>
                {EXAMPLES[scheduler].map((example) => (
                  <MenuItem
                    key={example.title}
                    title={example.title}
                    text={example.point}
                    run={() => openExample(example)}
                  />
                ))}
                <MenuItem title={`Empty ${title} page`} text="Start from nothing" run={() => startEmpty(scheduler)} />
              </div>
            ))}
          </div>
        </Menu>
        <button type="button" class="quiet" onClick={() => openDialog("settings")}>
          Settings
        </button>
        <ExportMenu />
        <button type="button" class="quiet" disabled={isEmpty.value} onClick={() => openDialog("share")}>
          Share
        </button>
        <EditorButton />
        <ThemeButton />
      </nav>
    </header>
  );
}

function ExportMenu() {
  const isAnswered = cluster.value !== null && refusal.value === null;
  const front = frontOf(written.value);
  const own = written.value.length > MOST_OWN_FILES && front ? [front] : written.value;
  return (
    <Menu label="Export" align="end" disabled={isEmpty.value}>
      {isAnswered &&
        FORMATS.map(({ format, title, text, extension }) => (
          <MenuItem
            key={format}
            title={title}
            text={text}
            run={() => saveExport(`whynode.${extension}`, ask("export", [format]))}
          />
        ))}
      <MenuItem
        title="Redacted input"
        text="your files, without their private values"
        run={() => openDialog("redact")}
      />
      {own.map((file) => (
        <MenuItem
          key={file.id}
          title={`Save ${file.name}`}
          text="your own text, with any passwords in it"
          run={() => saveOwn(file)}
        />
      ))}
    </Menu>
  );
}

function EditorButton() {
  const label = editorHidden.value ? "Show the editor" : "Hide the editor";
  const toggle = () => {
    editorHidden.value = !editorHidden.value;
  };
  return (
    <button type="button" class="quiet wide-only" aria-label={label} title={label} onClick={toggle}>
      ◧
    </button>
  );
}

function ThemeButton() {
  const [chosen, setChosen] = useState<"light" | "dark">();
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const other = isDark ? "light" : "dark";
  const toggle = () => {
    document.documentElement.style.colorScheme = other;
    setChosen(other);
  };
  return (
    <button
      type="button"
      class="quiet"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={toggle}
    >
      ◐
    </button>
  );
}
