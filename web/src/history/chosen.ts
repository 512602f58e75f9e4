// The moment that is chosen in a story, and the part of the story in view.

import { signal } from "@preact/signals";
import type { Chronicle, Happening, LocalTime } from "whynode-report";
import { chronicle, goToState } from "../state/archive";
import type { Span } from "./span";

export interface Chosen {
  time: LocalTime;
  happening?: Happening;
}

export const chosen = signal<Chosen | null>(null);
/** `null` for the whole record. */
export const zoom = signal<Span | null>(null);
/** The node or service to which the story is narrowed. */
export const subject = signal("");

chronicle.subscribe(() => {
  chosen.value = null;
  zoom.value = null;
  subject.value = "";
});

export function chooseTime(time: LocalTime, { states }: Chronicle): void {
  chosen.value = { time };
  const inForce = states.findLast((state) => state.time.unix <= time.unix) ?? states[0];
  if (inForce) void goToState(inForce.member);
}

/** Opens the state in which it was decided, which may be older than the one in force when it was done. */
export function chooseHappening(happening: Happening, story: Chronicle): void {
  if (happening.state) void goToState(happening.state);
  else chooseTime(happening.time, story);
  chosen.value = { time: happening.time, happening };
}
