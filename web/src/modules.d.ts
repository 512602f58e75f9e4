// What web/bundle.ts supplies.

declare module "*.xml" {
  const text: string;
  export default text;
}
declare module "*.yml" {
  const text: string;
  export default text;
}
declare module "*.txt" {
  const text: string;
  export default text;
}
declare module "*.json" {
  const text: string;
  export default text;
}
declare module "*.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

/** From pkg/engine.js: the worker's source, and the wasm, packed by xz, in base64. */
declare const whynodeEngine: { worker: string; wasm: string };

/** The notice, our licence, and those of all that is bundled. */
declare const LICENCES: string;
