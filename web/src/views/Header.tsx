// The title, and the commands that are about the whole workspace.

import { useState } from "preact/hooks";
import type { Format, Scheduler } from "whynode-report";
import { ask, findingsOf } from "../engine/client";
import { beginCluster } from "../input/admit";
import { EXAMPLES, openExample } from "../input/examples";
import { FileButton } from "../input/FileButton";
import { cluster, refusal } from "../state/cluster";
import { editorHidden, notice, openDialog, side } from "../state/view";
import { Menu, MenuItem } from "../ui/Menu";
import { download, textFileName } from "../ui/output";
import { type InputFile, newFile, type Slot, textOf } from "../workspace/files";
import { markSaved } from "../workspace/saved";
import { filled, frontOf, isEmpty } from "../workspace/workspace";
import { UndoButton } from "./Undo";

const FORMATS: { format: Format; title: string; text: string; extension: string }[] = [
  { format: "html", title: "HTML report", text: "one file, to read or to attach", extension: "html" },
  { format: "markdown", title: "Markdown", text: "for a ticket or a wiki", extension: "md" },
  { format: "csv", title: "CSV", text: "the table, for a spreadsheet", extension: "csv" },
  { format: "json", title: "JSON", text: "for a script", extension: "json" },
];

const SCHEDULERS: { scheduler: Scheduler; title: string; slot: Slot }[] = [
  { scheduler: "pacemaker", title: "Pacemaker", slot: "configuration" },
  { scheduler: "swarm", title: "Docker Swarm", slot: "nodes" },
];

/** Of a longer series, only the file in the editor is offered for saving. */
const MOST_OWN_FILES = 6;

async function save(format: Format, extension: string): Promise<void> {
  try {
    download(`whynode.${extension}`, await ask("export", [format]));
  } catch (error) {
    notice.value = { text: `The export failed: ${findingsOf(error)[0]?.message}` };
  }
}

function saveOwn(file: InputFile): void {
  download(textFileName(file.name), textOf(file));
  markSaved(file.doc);
}

function startEmpty(slot: Slot): void {
  beginCluster("An empty page", "emptying the page", { files: [newFile(slot)] });
  side.value = "input";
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
            {SCHEDULERS.map(({ scheduler, title, slot }) => (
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
                <MenuItem title={`Empty ${title} page`} text="Start from nothing" run={() => startEmpty(slot)} />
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
  const front = frontOf(filled.value);
  const own = filled.value.length > MOST_OWN_FILES && front ? [front] : filled.value;
  return (
    <Menu label="Export" align="end" disabled={isEmpty.value}>
      {isAnswered &&
        FORMATS.map(({ format, title, text, extension }) => (
          <MenuItem key={format} title={title} text={text} run={() => save(format, extension)} />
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
