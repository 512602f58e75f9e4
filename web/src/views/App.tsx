// The frame: the two sides and the bar between them, the open dialog and the toast.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { InputSide } from "../input/InputSide";
import { NodeForm } from "../input/NodeForm";
import { RequirementsPane } from "../panels/requirements/RequirementsPane";
import { ShareDialog } from "../share/ShareDialog";
import { busy } from "../state/cluster";
import { type DialogName, dialog, editorHidden, notice, side } from "../state/view";
import { Prose } from "../ui/text";
import { useLongWait } from "../ui/wait";
import { ChangeDialog } from "../whatif/ChangeDialog";
import { SplitDialog } from "../whatif/SplitDialog";
import { TakeawayDialog } from "../whatif/TakeawayDialog";
import { AnswerSide } from "./AnswerSide";
import { ArchiveBar, ArchiveProgress } from "./ArchiveBar";
import { Header } from "./Header";
import { SettingsDialog } from "./SettingsDialog";
import { ExampleNote, Start } from "./Start";

const DIALOGS: Record<DialogName, ComponentChild> = {
  settings: <SettingsDialog />,
  change: <ChangeDialog />,
  split: <SplitDialog />,
  takeaway: <TakeawayDialog />,
  share: <ShareDialog purpose="share" />,
  redact: <ShareDialog purpose="redact" />,
  nodes: <NodeForm />,
};

/** The editor's share of the width, in per cent. */
const SPLIT = { first: 29, least: 15, most: 70 };

export function App() {
  const [split, setSplit] = useState(SPLIT.first);
  const share = editorHidden.value ? 0 : split;
  const resize = (to: number) => {
    editorHidden.value = to < SPLIT.least;
    if (to >= SPLIT.least) setSplit(Math.min(Math.round(to * 10) / 10, SPLIT.most));
  };
  return (
    <>
      <Header />
      <main tabIndex={-1} data-side={side.value} style={{ "--split": `${share}%` }}>
        <Busy />
        <div class="sides segments">
          {(["input", "answer"] as const).map((name) => (
            <button
              key={name}
              type="button"
              aria-pressed={side.value === name}
              onClick={() => {
                side.value = name;
              }}
            >
              {name}
            </button>
          ))}
        </div>
        <section class={share ? "input-side" : "input-side hidden"} aria-label="Input" tabIndex={-1}>
          <Start />
          <InputSide />
          <RequirementsPane />
        </section>
        <Splitter share={share} resize={resize} toggle={() => resize(share ? 0 : split)} />
        <section class="answer-side" aria-label="Answer" tabIndex={-1}>
          <ExampleNote />
          <ArchiveProgress />
          <ArchiveBar />
          <AnswerSide />
        </section>
        <Toast />
      </main>
      {dialog.value && DIALOGS[dialog.value]}
    </>
  );
}

/** Even an animation that has yet to begin makes the browser draw frames, which slows a quick answer. */
function Busy() {
  const isBusy = busy.value;
  const isLong = useLongWait(isBusy);
  return <div class={isLong ? "busy long" : "busy"} hidden={!isBusy} />;
}

function Splitter({ share, resize, toggle }: { share: number; resize: (to: number) => void; toggle: () => void }) {
  const onKeyDown = ({ key }: KeyboardEvent) => {
    if (key === "Enter") toggle();
    if (key === "ArrowLeft") resize(share - 3);
    if (key === "ArrowRight") resize(Math.max(share + 3, SPLIT.least));
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      title="Drag to resize; double-click to hide or show the editor"
      aria-label="Width of the editor"
      aria-orientation="vertical"
      aria-valuenow={share}
      onKeyDown={onKeyDown}
      onDblClick={toggle}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) resize((clientX / innerWidth) * 100);
      }}
    />
  );
}

function Toast() {
  const shown = notice.value;
  const close = (then?: () => void) => () => {
    notice.value = null;
    then?.();
  };
  return (
    <div role="status">
      {shown && (
        <div class="toast">
          <div>
            <p>
              <Prose text={shown.text} />
            </p>
            {shown.remedy && (
              <p class="remedy">
                <Prose text={shown.remedy} />
              </p>
            )}
          </div>
          {shown.action && (
            <button type="button" class="small" onClick={close(shown.action.run)}>
              {shown.action.label}
            </button>
          )}
          <button type="button" class="quiet" aria-label="Dismiss" onClick={close()}>
            ✕
          </button>
        </div>
      )}
    </div>
  );
}
