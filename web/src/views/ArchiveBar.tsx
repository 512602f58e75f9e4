// Which state of an archive the answers are about, and how far its reading has come.

import { archiveProgress, cancelArchive } from "../engine/archiveHost";
import { chosen } from "../history/chosen";
import { chronicle, goToState } from "../state/archive";
import { useLongWait } from "../ui/wait";
import { archive, moment } from "../workspace/workspace";

export function ArchiveBar() {
  const [opened, shown] = [archive.value, moment.value];
  if (!opened?.states.length || !shown) return null;
  const { name, states } = opened;
  const position = states.indexOf(shown.member);
  const recorded = chronicle.value.value?.states.find(({ member }) => member === shown.member);
  const time = shown.implied.time ?? recorded?.time.local;
  const goTo = (at: string | undefined) => {
    chosen.value = null;
    if (at) void goToState(at);
  };
  const step = (label: string, to: number) => (
    <button type="button" class="small" disabled={to === position || !states[to]} onClick={() => goTo(states[to])}>
      {label}
    </button>
  );
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    goTo(String(new FormData(event.currentTarget as HTMLFormElement).get("at")).trim());
  };
  return (
    <form class="archive-bar toolbar" aria-label="The state of the archive" onSubmit={submit}>
      <p>
        <strong>{name}</strong>, state {position + 1} of {states.length}, at
      </p>
      <input key={time} name="at" aria-label="Local time" defaultValue={time} autocomplete="off" />
      <div class="actions">
        {step("Earlier", position - 1)}
        {step("Later", position + 1)}
        {step("Latest", states.length - 1)}
      </div>
    </form>
  );
}

export function ArchiveProgress() {
  if (!useLongWait(archiveProgress.value !== null)) return null;
  const { phase, done = 0, total = 0 } = archiveProgress.value ?? {};
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  return (
    <div class="archive-progress toolbar">
      <progress aria-label="Reading the archive" value={done} max={Math.max(total, 1)} />
      <p>
        {phase === undefined && "Working on the archive…"}
        {phase === "reading" && `Reading the archive: ${megabytes(done)} of ${megabytes(total)} MB`}
        {phase === "states" && `Going through its states: ${done} of ${total}`}
      </p>
      <button type="button" class="small" onClick={cancelArchive}>
        Cancel
      </button>
    </div>
  );
}
