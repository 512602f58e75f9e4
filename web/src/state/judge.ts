// Has the engine judge texts that arrive: what each is, and what it does to those that are held.

import type { Finding, Reception } from "whynode-report";
import { ask } from "../engine/client";
import { type InputFile, newFile, type Slot } from "../workspace/files";
import { scheduler } from "../workspace/workspace";
import { sources } from "./cluster";

export interface Incoming {
  /** Absent for a paste. */
  name?: string;
  text: string;
}

export interface Judged extends Pick<Reception, "variables"> {
  /** The texts that belong in an editor. */
  files: InputFile[];
  /** Those, and the ones that only set variables, in the order given. */
  everyText: InputFile[];
  isOtherCluster: boolean;
  superseded: InputFile[];
  /** For each text, in the order given, why it should not be taken. */
  refusals: (Refused | undefined)[];
  /** The first of those. */
  refused?: Refused;
}

interface Refused {
  name?: string;
  finding: Finding;
  /** It looks like some form of input. */
  isMendable: boolean;
}

export async function judge(incoming: Incoming[], held: InputFile[]): Promise<Judged> {
  const given = incoming.map(({ name = "", text }) => ({ name, content: text }));
  const { arrivals, other_cluster, superseded, variables } = await ask("receive", [sources(held), given]);
  const judged: Judged = {
    files: [],
    everyText: [],
    refusals: [],
    variables,
    isOtherCluster: other_cluster,
    superseded: held.filter((_, position) => superseded.includes(position)),
  };
  const fallback: Slot = scheduler.value === "swarm" ? "services" : "configuration";
  for (const [position, { name, text }] of incoming.entries()) {
    const { content = "unknown", supplement, refusal } = arrivals[position] ?? {};
    const isKnown = content !== "unknown" && content !== "variables";
    judged.refusals.push(refusal ? { name, finding: refusal, isMendable: isKnown } : undefined);
    judged.refused ??= judged.refusals.at(-1);
    const slot = isKnown ? content : fallback;
    const isAddition =
      supplement &&
      slot !== "tasks" &&
      slot !== "environment" &&
      held.some((other) => other.slot === slot && !other.isSupplement);
    const file = { ...newFile(slot, text, name ?? (isAddition ? "Addition" : undefined)), isSupplement: supplement };
    judged.everyText.push(file);
    if (content !== "variables") judged.files.push(file);
  }
  return judged;
}
