// What passes between the page and its worker.

import type * as Report from "whynode-report";
import type { Bytes } from "../base/bytes";

export interface Source {
  name: string;
  content: string;
}

export interface Input {
  files: Source[];
  options: Partial<Report.Options>;
}

/** The rows that a query gives, with the cells of only some columns. */
export interface ExcerptQuery {
  rows: Partial<Report.TableQuery>;
  columns: { from: number; to: number };
}

export interface Excerpt extends Report.Table {
  /** The column of each row's first cell. */
  firstColumn: number;
}

export interface Loaded {
  summary: Report.Summary;
  inventory: Report.Inventory;
  /** Why the first what-if that `summary.changes` lacks was refused. */
  refusedChange: Report.Finding[] | null;
  /** The one that was asked for, unless it is refused. */
  excerpt: Excerpt | null;
}

/** Questions about the loaded cluster. They are the methods of the bindings' `Session`. */
export interface SessionCalls {
  table(query: Partial<Report.TableQuery>): Report.Table;
  steps(row: string, column: string): Report.Steps;
  explain(name: string, node: string | null): Report.Explanation;
  problems(): Report.Problems;
  offers(name: string | null, node: string | null): Report.Offer[];
  takeaway(): Report.Takeaway;
  fixes(name: string, node: string): Report.Fixes;
  sweep(options: Report.SweepOptions): Report.Sweep;
  aftermath(scenario: Report.Scenario, options: Report.SweepOptions): Report.Aftermath;
  plan(): Report.Plan;
  graph(name: string | null): Report.Graph;
  rollout(service: string | null): Report.Rollout;
  timeline(): Report.Timeline;
  history(): Report.History;
  verify(): Report.Verification;
  upgrade(to: Report.Release): Report.Upgrade;
  locate(file: number, offset: number): Report.Target;
  completions(): Report.Completion[];
  export(format: Report.Format): string;
}

/** The free functions of the bindings. */
export interface TextCalls {
  decode(bytes: Uint8Array): string;
  conclude(services: number, failures: Report.Aftermath[], doubt?: Report.Doubt | null): Report.Conclusion;
  receive(held: Source[], arriving: Source[]): Report.Reception;
  redact(files: Source[], options: Report.RedactOptions): Report.Redaction;
}

export interface DiskFile {
  file: File;
  /** Only if it came in a folder. */
  path?: string;
}

export interface ArchiveSource {
  name: string;
  files: DiskFile[];
}

type Options = Partial<Report.Options>;

/** Questions about the open archive. `at` is a local time or a state's path, and `null` the latest state. */
export interface ArchiveCalls {
  states(): string[];
  snapshot(at: string | null, options: Options): Report.Snapshot;
  chronicle(query: Report.ChronicleQuery, options: Options): Report.Chronicle;
  logLines(from: number, to: number, options: Options): Report.LogEntry[];
  exportChronicle(format: Report.Format, query: Report.ChronicleQuery, options: Options): string;
  /** With `null`, from the first state to the last. */
  diff(at: string | null, options: Options): Report.History;
  redactArchive(options: Partial<Report.RedactOptions>): Report.ArchiveRedaction & { bytes: Bytes };
}

/** Questions about requirements, which have a worker of their own. */
export interface SearchCalls {
  vet(lines: string[]): (Report.Finding | null)[];
  test(options: Partial<Report.TestOptions>): Report.TestReport;
  suggest(options: Partial<Report.TestOptions>): string;
}

export interface Calls extends SessionCalls, TextCalls {
  start(wasm: WebAssembly.Module): undefined;
  /** Without an input, changes only the what-ifs. If the input is refused, the cluster before it stays. */
  load(input: Input | null, changes: Report.Change[], excerpt?: ExcerptQuery): Loaded;
  excerpt(query: ExcerptQuery): Excerpt;
  /** The Swarm nodes in these files, as `docker node inspect` would print them. */
  inspectNodes(files: Source[]): string;
  isArchive(files: DiskFile[]): boolean;
}

export interface Request {
  method: keyof Calls | keyof ArchiveCalls | keyof SearchCalls | "openArchive";
  args: unknown[];
}

export type Reply = { value: unknown } | { refusal: Report.Refusal } | { crash: string };

/** While reading it counts bytes, and then states. */
export interface Progress {
  phase: "reading" | "states";
  done: number;
  total: number;
}

export type SearchProgress = Report.TestProgress & { phase: "search" };
