// The Timeline tab: when the passing of time changes a placement.

import { useAnswer } from "../state/answer";
import { Answered } from "../ui/findings";
import { Highlights, SourceLink, TryButton } from "../ui/links";
import { Prose } from "../ui/text";

export function TimelinePanel() {
  return (
    <div class="sheet">
      <Answered answer={useAnswer("timeline", [])}>
        {({ headline, moments }) => (
          <>
            <p class="lead">{headline}</p>
            <ol class="timeline">
              {moments.map(({ time, cause, place, effects, replay }) => (
                <li key={time}>
                  <h2>
                    {time}{" "}
                    <TryButton changes={replay} shownIn="placement">
                      Go to this time
                    </TryButton>
                  </h2>
                  <p>
                    <Prose text={cause} /> <SourceLink place={place} />
                  </p>
                  <Highlights items={effects} />
                </li>
              ))}
            </ol>
          </>
        )}
      </Answered>
    </div>
  );
}
