// Makes what can be passed on. The engine decides what is private, in the files and in all that was typed beside them.

import type { Redaction, RedactOptions } from "whynode-report";
import { ask } from "../engine/client";
import { sources } from "../state/cluster";
import { stacksOf } from "../workspace/files";
import { changes, filled, focus, requirementFiles, search, settings, settingsInForce } from "../workspace/workspace";
import { type Shared, toFragment } from "./format";

export type Choices = Pick<RedactOptions, "rename" | "keep">;

export interface Prepared extends Redaction {
  shared: Shared;
  /** `null` if it would be too long. */
  link: string | null;
}

export async function prepare(choices: Choices): Promise<Prepared> {
  const { variables = {}, stack = null } = settings.value;
  const setup = {
    variables,
    stack,
    stacks: stacksOf(filled.value),
    only: null,
    constraints: [],
    changes: changes.value,
    requirements: requirementFiles.value.flatMap(({ doc }) => [...doc.iterLines()]),
    by: search.value.by ?? null,
  };
  const redaction = await ask("redact", [sources(filled.value), { ...choices, setup }]);
  const clean = redaction.setup;
  const requirements = clean.requirements.flatMap((line) => (line.trim() ? `${line}\n` : [])).join("");
  const chosen = { ...search.value, by: clean.by ?? undefined };
  const shared: Shared = {
    files: redaction.files,
    focus: focus.value,
    settings: { ...settingsInForce.value, variables: clean.variables, stack: clean.stack ?? undefined },
    changes: clean.changes,
    stacks: clean.stacks.length > 0 ? clean.stacks : undefined,
    requirements: requirements || undefined,
    search: Object.values(chosen).some((value) => value !== undefined) ? chosen : undefined,
  };
  const fragment = await toFragment(shared);
  const caveats = [...redaction.caveats, ...leftOut(setup.requirements, clean.requirements)];
  return { ...redaction, caveats, shared, link: fragment && location.href.replace(/[?#].*/, "") + fragment };
}

/** A line that is no requirement may hold anything, so the engine empties it. */
function leftOut(given: string[], kept: string[]): string[] {
  const lines = given.flatMap((line, at) => (/^\s*[^\s#`]/.test(line) && !kept[at]?.trim() ? at + 1 : []));
  if (lines.length === 0) return [];
  return [`Of the requirements, what cannot be read is left out: ${lines.map((line) => `line ${line}`).join(", ")}.`];
}
