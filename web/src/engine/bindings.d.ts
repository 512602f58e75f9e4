// The part of wasm-bindgen's output that the worker uses, so that types can be checked before the engine is built.

declare module "whynode-bindings" {
  import type { Change, Inventory, Options, Reception, Summary, Table, TableQuery } from "whynode-report";

  type TextCalls = import("./protocol").TextCalls;
  type InputFile = { name: string; content: Uint8Array };

  export function initSync(options: { module: WebAssembly.Module }): void;
  export const conclude: TextCalls["conclude"];
  export const decode: TextCalls["decode"];
  export function receive(held: InputFile[], arriving: InputFile[]): Reception;
  export const redact: TextCalls["redact"];

  export class Session {
    constructor(files: InputFile[], options: Partial<Options>);
    whatIf(changes: Change[]): void;
    summary(): Summary;
    inventory(): Inventory;
    table(query: Partial<TableQuery>): Table;
    free(): void;
  }
}
