// The Compare tab: what differs from each CIB to the next, and what that moves.

import { useState } from "preact/hooks";
import type { Difference, Transition } from "whynode-report";
import { FileButton } from "../input/FileButton";
import { useAnswer } from "../state/answer";
import { archiveOptions, useArchiveAnswer } from "../state/archive";
import { cluster } from "../state/cluster";
import { Check } from "../ui/controls";
import { Answered } from "../ui/findings";
import { HighlightChip, SourceLink } from "../ui/links";
import { Empty, Prose, plural, useFirst } from "../ui/text";
import { newFile } from "../workspace/files";
import { addFile, archive, changes, moment } from "../workspace/workspace";

export function ComparePanel() {
  const cibs = cluster.value?.files.filter((file) => file.slot === "configuration" && !file.isSupplement) ?? [];
  const answer = useAnswer("history", cibs.length > 1 ? [] : null);
  if (cibs.length < 2 && (archive.value?.states.length ?? 0) > 1) return <SeriesComparison />;
  if (cibs.length < 2) {
    return (
      <Empty title="Compare this CIB with others">
        <p>
          Add a second CIB to see what differs, what that moves, and which difference is the cause. Add a series of
          files from <code>/var/lib/pacemaker/pengine</code> to find the transition in which a resource moved.
        </p>
        <div class="actions">
          <FileButton purpose="add" class="button primary">
            Add files…
          </FileButton>
          <button type="button" onClick={() => addFile(newFile("configuration", cibs[0]?.doc.toString(), "Copy"))}>
            Edit a copy of this one
          </button>
        </div>
      </Empty>
    );
  }
  return <Answered answer={answer}>{({ transitions }) => <History transitions={transitions} />}</Answered>;
}

/** Of an archive, the step that led to the state in the editor, or every step. */
function SeriesComparison() {
  const [isWhole, setWhole] = useState(false);
  const member = moment.value?.member ?? null;
  const answer = useArchiveAnswer("diff", [isWhole ? null : member, archiveOptions.value]);
  // Only the state in the editor has lines to show.
  const position = archive.value?.states.indexOf(member ?? "");
  const linked = ({ place, ...difference }: Difference): Difference => ({
    ...difference,
    place: place && place.file === position ? { ...place, file: 0 } : null,
  });
  return (
    <>
      <div class="toolbar">
        <Check label="Every step of the series" checked={isWhole} set={setWhole} />
      </div>
      {answer.isCancelled ? (
        <Empty title="The comparison was cancelled" />
      ) : (
        <Answered answer={answer}>
          {({ transitions }) => (
            <History
              transitions={transitions.map((each) => ({ ...each, differences: each.differences.map(linked) }))}
            />
          )}
        </Answered>
      )}
    </>
  );
}

function History({ transitions }: { transitions: Transition[] }) {
  const [search, setSearch] = useState("");
  const [movesOnly, setMovesOnly] = useState(false);
  const sought = search.trim().toLowerCase();
  const narrowed = transitions
    .map((each) => ({ ...each, shifts: each.shifts.filter(({ name }) => name.toLowerCase().includes(sought)) }))
    .filter((each) => each.shifts.length > 0 || !(movesOnly || sought));
  const [shown, more] = useFirst(narrowed, 50);
  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          aria-label="Find a resource's moves"
          placeholder="When did … move?"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <Check label="Only where something moved" checked={movesOnly} set={setMovesOnly} />
        {changes.value.length > 0 && <p class="warn">The files are compared as they are, without the what-ifs.</p>}
      </div>
      <div class="sheet">
        {shown.length === 0 && <Empty title="Nothing of the kind moved" />}
        <ol class="timeline">
          {shown.map((transition) => (
            <Step key={`${transition.from}\n${transition.to}`} transition={transition} open={shown.length === 1} />
          ))}
        </ol>
        {more}
      </div>
    </>
  );
}

function Step({ transition, open }: { transition: Transition; open: boolean }) {
  const { from, to, time, headline, differences, shifts } = transition;
  const [shown, more] = useFirst(shifts, 30);
  return (
    <li>
      <h2>
        {from} → {to} {time && <small>{time}</small>}
      </h2>
      {headline && <p>{headline}</p>}
      {shown.map(({ causes, ...shift }) => (
        <div class="shift" key={shift.name}>
          <HighlightChip {...shift} />
          <Differences items={causes.flatMap((cause) => differences[cause] ?? [])} prefix="because" />
        </div>
      ))}
      {more}
      <details open={open}>
        <summary>{plural(differences.length, "difference")}</summary>
        <Differences items={differences} />
      </details>
    </li>
  );
}

function Differences({ items, prefix }: { items: Difference[]; prefix?: string }) {
  const [shown, more] = useFirst(items, 30);
  return (
    <>
      <ul class="differences">
        {shown.map(({ kind, text, place }, index) => (
          <li key={index}>
            <span class="badge plain">{prefix ?? kind}</span> <Prose text={text} /> <SourceLink place={place} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
