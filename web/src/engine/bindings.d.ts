// The part of wasm-bindgen's output that the worker uses, so that types can be checked before the engine is built.

declare module "whynode-bindings" {
  import type {
    Change,
    History,
    Inventory,
    Options,
    Reception,
    Summary,
    Table,
    TableQuery,
    TestProgress,
  } from "whynode-report";

  type TextCalls = import("./protocol").TextCalls;
  type InputFile = { name: string; content: Uint8Array };

  export function initSync(options: { module: WebAssembly.Module }): void;
  export const conclude: TextCalls["conclude"];
  export const decode: TextCalls["decode"];
  export function receive(held: InputFile[], arriving: InputFile[]): Reception;
  export const redact: TextCalls["redact"];

  type ArchiveCalls = import("./protocol").ArchiveCalls;
  type OnProgress = (phase: "reading" | "states", done: number, total: number) => void;
  type WithProgress<Call extends (...args: never[]) => unknown> = (
    ...args: [...Parameters<Call>, OnProgress]
  ) => ReturnType<Call>;

  export interface ArchiveFile {
    name: string;
    size: number;
    lastModified: number;
    inFolder: boolean;
    read(from: number, to: number): Uint8Array;
  }

  export class Archive {
    static opens(files: ArchiveFile[]): boolean;
    constructor(files: ArchiveFile[], progress: OnProgress);
    states: ArchiveCalls["states"];
    snapshot: ArchiveCalls["snapshot"];
    chronicle: WithProgress<ArchiveCalls["chronicle"]>;
    logLines: ArchiveCalls["logLines"];
    exportChronicle: WithProgress<ArchiveCalls["exportChronicle"]>;
    diff(at: string | null, resource: null, options: Partial<Options>, progress: OnProgress): History;
    redact: WithProgress<ArchiveCalls["redactArchive"]>;
  }

  type SearchCalls = import("./protocol").SearchCalls;
  type Watched<Call extends (options: never) => unknown> = (
    options: Parameters<Call>[0],
    onProgress: (progress: TestProgress) => void,
  ) => ReturnType<Call>;

  export class Session {
    constructor(files: InputFile[], options: Partial<Options>);
    whatIf(changes: Change[]): void;
    summary(): Summary;
    inventory(): Inventory;
    inspectedNodes(): string;
    table(query: Partial<TableQuery>): Table;
    test: Watched<SearchCalls["test"]>;
    suggest: Watched<SearchCalls["suggest"]>;
    free(): void;
  }
}
