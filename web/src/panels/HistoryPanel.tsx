// The History tab: what happened in an archive, drawn and told.

import type { Chronicle, ChronicleQuery, Format } from "whynode-report";
import { askArchive } from "../engine/archiveHost";
import { Chart, zoomBy } from "../history/Chart";
import { subject, zoom } from "../history/chosen";
import { Story } from "../history/Story";
import { archiveOptions, chronicle, tellAgain, useArchiveAnswer } from "../state/archive";
import { Choice } from "../ui/controls";
import { Answered, FindingList } from "../ui/findings";
import { Menu, MenuItem } from "../ui/Menu";
import { saveExport } from "../ui/output";
import { Empty, Prose } from "../ui/text";
import { archive, moment } from "../workspace/workspace";

export function HistoryPanel() {
  const whole = chronicle.value;
  const lanes = whole.value?.lanes ?? [];
  const lane = subject.value === "" ? undefined : lanes[Number(subject.value)];
  const query: ChronicleQuery = lane ? { [lane.is_node ? "node" : "resource"]: lane.name } : {};
  const narrowed = useArchiveAnswer("chronicle", lane ? [query, archiveOptions.value] : null);
  const answer = lane ? narrowed : whole;
  if (answer.isCancelled) {
    return (
      <Empty title="Telling the history was cancelled">
        <div class="actions">
          <button type="button" class="primary" onClick={tellAgain}>
            Tell it after all
          </button>
        </div>
      </Empty>
    );
  }
  const narrow = (position: string) => {
    subject.value = position;
  };
  return (
    <Answered answer={answer}>
      {(story) => (
        <>
          <div class="story-head">
            <h2>
              <Prose text={story.headline} />
            </h2>
            <FindingList
              findings={moment.value?.findings.filter(({ severity }) => severity !== "notice") ?? []}
              first={2}
            />
          </div>
          <div class="toolbar">
            <Choice
              label="About"
              value={subject.value}
              options={[["", "everything"], ...lanes.map(({ name }, at): [string, string] => [`${at}`, name])]}
              set={narrow}
            />
            <ZoomButtons story={story} />
            <small class="wide-only">In the chart: ← → step, + − zoom, drag to move</small>
            <span class="spring" />
            <Menu label="Post-mortem" align="end">
              <MenuItem title="Markdown" text="for a ticket or a wiki" run={() => save(query, "markdown", "md")} />
              <MenuItem title="HTML report" text="one file, to attach" run={() => save(query, "html", "html")} />
              <MenuItem title="JSON" text="for a script" run={() => save(query, "json", "json")} />
            </Menu>
          </div>
          <Chart story={story} />
          <Story story={story} />
        </>
      )}
    </Answered>
  );
}

function ZoomButtons({ story }: { story: Chronicle }) {
  const showAll = () => {
    zoom.value = null;
  };
  return (
    <div class="actions">
      <button type="button" class="small" aria-label="Zoom in" onClick={() => zoomBy(0.5, story)}>
        +
      </button>
      <button type="button" class="small" aria-label="Zoom out" onClick={() => zoomBy(2, story)}>
        −
      </button>
      <button type="button" class="small" onClick={showAll}>
        All of it
      </button>
    </div>
  );
}

function save(query: ChronicleQuery, format: Format, extension: string): void {
  if (!archive.value) return;
  const text = askArchive(archive.value, "exportChronicle", [format, query, archiveOptions.value]);
  void saveExport(`post-mortem.${extension}`, text);
}
