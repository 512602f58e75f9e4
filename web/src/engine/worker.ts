// Runs the engine, away from the thread that takes the typing.

import { conclude, decode, initSync, receive, redact, Session } from "whynode-bindings";
import type { Change, Finding, Refusal, Table, TestOptions, TestProgress } from "whynode-report";
import { archiveCalls } from "./archiveWorker";
import type { Excerpt, ExcerptQuery, Input, Loaded, Reply, Request, SearchProgress, Source } from "./protocol";

const PROGRESS_MS = 100;

let session: Session | undefined;
/** Scrolling sideways asks for the same rows again. */
let lastRows: { query: string; table: Table } | undefined;

function isRefusal(error: unknown): error is Error & Refusal {
  return error instanceof Error && error.name === "Refusal";
}

/** Applies the changes up to the first that is refused, and says why it was. */
function applyChanges(to: Session, changes: Change[]): Finding[] | null {
  try {
    to.whatIf(changes);
    return null;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return applyChanges(to, changes.slice(0, -1)) ?? error.findings;
  }
}

function loaded(): Session {
  if (!session) throw new Error("no cluster is loaded");
  return session;
}

function excerpt({ rows, columns: { from, to } }: ExcerptQuery): Excerpt {
  const query = JSON.stringify(rows);
  if (lastRows?.query !== query) lastRows = { query, table: loaded().table(rows) };
  const { table } = lastRows;
  return { ...table, firstColumn: from, rows: table.rows.map((row) => ({ ...row, cells: row.cells.slice(from, to) })) };
}

function unlessRefused<T>(answer: () => T): T | null {
  try {
    return answer();
  } catch (error) {
    if (isRefusal(error)) return null;
    throw error;
  }
}

/** The bindings would copy a string into wasm one character at a time. */
function encoded({ name, content }: Source): { name: string; content: Uint8Array } {
  return { name, content: new TextEncoder().encode(content) };
}

function freeAfterReply(old: Session): void {
  queueMicrotask(() => old.free());
}

function load(input: Input | null, changes: Change[], shown?: ExcerptQuery): Loaded {
  const next = input ? new Session(input.files.map(encoded), input.options) : loaded();
  lastRows = undefined;
  try {
    const refusedChange = applyChanges(next, changes);
    const [summary, inventory] = [next.summary(), next.inventory()];
    if (session && next !== session) freeAfterReply(session);
    session = next;
    return { summary, inventory, refusedChange, excerpt: shown ? unlessRefused(() => excerpt(shown)) : null };
  } catch (error) {
    if (isRefusal(error) && next !== session) next.free();
    throw error;
  }
}

function inspectNodes(files: Source[]): string {
  const nodes = new Session(files.map(encoded), {});
  freeAfterReply(nodes);
  return nodes.inspectedNodes();
}

let lastTold = 0;

function tell(progress: TestProgress): void {
  if (performance.now() - lastTold < PROGRESS_MS) return;
  lastTold = performance.now();
  self.postMessage({ ...progress, phase: "search" } satisfies SearchProgress);
}

function start(module: WebAssembly.Module): void {
  initSync({ module });
}

const calls = {
  ...archiveCalls,
  start,
  load,
  excerpt,
  inspectNodes,
  test: (options: Partial<TestOptions>) => loaded().test(options, tell),
  suggest: (options: Partial<TestOptions>) => loaded().suggest(options, tell),
  conclude,
  decode,
  receive: (held: Source[], arriving: Source[]) => receive(held.map(encoded), arriving.map(encoded)),
  redact,
};

function reply({ method, args }: Request): Reply {
  try {
    const target = method in calls ? calls : session;
    if (!target) return { refusal: { findings: [], variables: [] } };
    return { value: Reflect.apply(Reflect.get(target, method), target, args) };
  } catch (error) {
    return isRefusal(error)
      ? { refusal: { findings: error.findings, variables: error.variables } }
      : { crash: String(error) };
  }
}

self.onmessage = (event: MessageEvent<Request>) => self.postMessage(reply(event.data));
