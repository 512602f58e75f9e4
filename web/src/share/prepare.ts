// Makes what can be passed on: the workspace without its secrets.

import type { Change, Redaction } from "whynode-report";
import { ask } from "../engine/client";
import { filled, focus, sources } from "../state/cluster";
import { changes, scheduler, settings } from "../state/workspace";
import { type Shared, toFragment } from "./format";
import { redactTyped, uses } from "./typed";

export interface Prepared extends Redaction {
  shared: Shared;
  /** `null` if it would be too long. */
  link: string | null;
}

type Renamed = Redaction["renamed"];

const HOST_REFERENCE = /node\.hostname *[=!]= *\$\{?(\w+)/gi;

function mention(names: string[]): RegExp {
  const escaped = [...names].sort((a, b) => b.length - a.length).map((name) => name.replace(/\W/g, "\\$&"));
  return new RegExp(`(?<![A-Za-z0-9])(?:${escaped.join("|")})(?![A-Za-z0-9])`, "gi");
}

/** Gives the new names to the hosts that a what-if or a value mentions, also inside an id. */
function renamer(renamed: Renamed): (text: string) => string {
  const names = new Map(renamed);
  const pattern = mention([...names.keys()]);
  return (text) => (names.size > 0 ? text.replace(pattern, (name) => names.get(name.toLowerCase()) ?? name) : text);
}

/** In Swarm's input, a name that the engine has left standing is also that of a role or a service. */
function withoutHomonyms(renamed: Renamed, texts: string[]): Renamed {
  if (scheduler.value !== "swarm" || renamed.length === 0) return renamed;
  const pattern = mention(renamed.map(([old]) => old));
  const left = new Set(texts.flatMap((text) => text.match(pattern) ?? []).map((name) => name.toLowerCase()));
  return renamed.filter(([old]) => !left.has(old));
}

interface Renamers {
  host: (text: string) => string;
  other: (text: string) => string;
}

function renameIn(change: Change, rename: Renamers): Change {
  const fields = Object.entries(change).map(([field, value]) => {
    if (typeof value !== "string" || ["kind", "action", "operation"].includes(field)) return [field, value];
    if (field === "node" || field === "like") return [field, rename.host(value)];
    const [, key, host] = /^(\s*node\.hostname\s*[=!]=)(.*)$/i.exec(value) ?? [];
    return [field, host === undefined ? rename.other(value) : key + rename.host(host)];
  });
  return Object.fromEntries(fields);
}

function removedOnce(name: string): Redaction["removed"][number] {
  return { name, kind: "variable", treatment: "removed", count: 1 };
}

export async function prepare(renaming: boolean): Promise<Prepared> {
  const given = sources(filled.value);
  const redaction = await ask("redact", [given, { rename: renaming }]);
  const texts = redaction.files.map(({ text }) => text);
  const typed = await redactTyped(given, texts, { variables: settings.value.variables ?? {}, changes: changes.value });
  const rename = { host: renamer(redaction.renamed), other: renamer(withoutHomonyms(redaction.renamed, texts)) };
  const files = redaction.files.map(({ name, text }) => ({ name: rename.host(name), text }));
  const hosts = uses(texts, HOST_REFERENCE);
  const variables = Object.fromEntries(
    Object.entries(typed.variables).map(([name, value]) => [name, rename[hosts.has(name) ? "host" : "other"](value)]),
  );
  const shared: Shared = {
    files,
    focus: focus.value,
    settings: { ...settings.value, variables },
    changes: typed.changes.map((change) => renameIn(change, rename)),
  };
  const fragment = await toFragment(shared);
  const link = fragment && location.href.replace(/[?#].*/, "") + fragment;
  const removed = [...redaction.removed, ...typed.removed.map(removedOnce)];
  return { ...redaction, removed, caveats: [...redaction.caveats, ...typed.caveats], files, shared, link };
}
