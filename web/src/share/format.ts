// Shared links and files. Format 1 must open in every later release: tests/fixtures holds a link and files of it.
//
// A file is the JSON of `toFile`. A link's fragment is `#whynode=1.` and that JSON's raw deflate, in base64url.

import type { Change, Document, StackFile } from "whynode-report";
import { fromBase64, pipe, toBase64Url } from "../base/bytes";
import type { Search, Settings } from "../workspace/history";

const FORMAT = 1;
const MOST_BYTES = 64 * 2 ** 20;
/** Mail and chat programs take a full stop or a bracket after a link for a part of it. */
const LINK = /^\S*#whynode=(\d+)?\.?([\w-]*)\S*$/;
const FILE = /^\s*\{\s*"whynode"\s*:/;

/** Browsers take far more, but mail and chat programs cut what is longer. */
const LONGEST_LINK = 16_000;

export interface Shared {
  files: Document[];
  /** Among several CIBs, the position of the one that the answers and the what-ifs are about. */
  focus?: number;
  settings: Settings;
  changes: Change[];
  /** The Swarm files that have a stack of their own. */
  stacks?: StackFile[];
  /** Apart from the files, so that a page which knows no requirements still opens the cluster. */
  requirements?: string;
  search?: Search;
}

export function toFile(shared: Shared): string {
  return JSON.stringify({ whynode: FORMAT, ...shared });
}

/** `null` if it would be too long. */
export async function toFragment(shared: Shared): Promise<string | null> {
  const packed = await pipe(new Blob([toFile(shared)]), new CompressionStream("deflate-raw"), LONGEST_LINK * 0.75);
  return packed && `#whynode=${FORMAT}.${toBase64Url(packed)}`;
}

export function isShared(text: string): boolean {
  return FILE.test(text) || LINK.test(text.trim());
}

/** Reads a link or a file. The message of an error says what is wrong with it. */
export async function readShared(text: string): Promise<Shared> {
  const [, format, packed] = LINK.exec(text.trim()) ?? [];
  if (format !== undefined) requireFormat(Number(format));
  let payload: Record<string, unknown> | null;
  try {
    const json = packed === undefined ? text : await inflate(packed);
    payload = json === null ? null : { ...JSON.parse(json) };
  } catch {
    throw new Error("it is cut short or damaged");
  }
  if (!payload) throw new Error(`it passes whynode's limit of ${MOST_BYTES} bytes after unpacking`);
  requireFormat(payload.whynode);
  const { files, focus, settings = {}, changes = [], stacks, requirements = "", search = {} } = payload;
  const isFocus = focus === undefined || typeof focus === "number";
  const isStacks = stacks === undefined || isList(stacks, isStackFile);
  const isTexts = isList(files, isDocument) && typeof requirements === "string";
  if (!isTexts || !isFocus || !isStacks || !isSettings(settings) || !isList(changes, isChange) || !isSearch(search)) {
    throw new Error("it does not hold what whynode shares");
  }
  const { release, time, time_zone, as_simulator, quorum, fencing, stack, variables = {} } = settings;
  return {
    files,
    focus,
    settings: { release, time, time_zone, as_simulator, quorum, fencing, stack, variables },
    changes,
    stacks,
    requirements,
    search: { depth: search.depth, events: search.events, by: search.by },
  };
}

async function inflate(packed: string): Promise<string | null> {
  const bytes = await pipe(new Blob([fromBase64(packed)]), new DecompressionStream("deflate-raw"), MOST_BYTES);
  return bytes && new TextDecoder().decode(bytes);
}

function requireFormat(format: unknown): void {
  if (format !== FORMAT) throw new Error(`it has format ${format}, which needs a newer whynode`);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isList<Item>(value: unknown, isItem: (item: unknown) => item is Item): value is Item[] {
  return Array.isArray(value) && value.every(isItem);
}

function isDocument(value: unknown): value is Document {
  return isRecord(value) && typeof value.name === "string" && typeof value.text === "string";
}

function isStackFile(value: unknown): value is StackFile {
  return isRecord(value) && typeof value.name === "string" && typeof value.file === "number";
}

function isSettings(value: unknown): value is Settings {
  if (!isRecord(value)) return false;
  const { variables = {}, as_simulator = false, ...others } = value;
  const holdsTexts = (record: object) => Object.values(record).every((text) => typeof text === "string");
  return typeof as_simulator === "boolean" && isRecord(variables) && holdsTexts(variables) && holdsTexts(others);
}

function isSearch(value: unknown): value is Search {
  if (!isRecord(value)) return false;
  const { depth = 1, events = [], by = "" } = value;
  return Number.isSafeInteger(depth) && typeof by === "string" && isList(events, (kind) => typeof kind === "string");
}

/** The engine judges the rest. */
function isChange(value: unknown): value is Change {
  return isRecord(value) && typeof value.kind === "string";
}
