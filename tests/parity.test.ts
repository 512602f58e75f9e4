// The engine inside the built page against the native program, on examples/ and on the folders in WHYNODE_CIBS.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { it } from "node:test";
import type { Calls, Reply, Request } from "../web/src/engine/protocol";
import { SITE } from "./support/browser";

const PROGRAM = process.env.WHYNODE ?? join(process.env.CARGO_TARGET_DIR ?? "target", "debug/whynode");
const TIME = "2026-03-11 12:00:00Z";

/** Runs the page's worker in this thread. */
function startWorker(): (method: keyof Calls | "scores" | "check", ...args: unknown[]) => unknown {
  const engine: typeof whynodeEngine = Function(`${readFileSync(join(SITE, "pkg/engine.js"))}; return whynodeEngine`)();
  const replies: Reply[] = [];
  const self = { onmessage(_: { data: Request }) {}, postMessage: (reply: Reply) => replies.push(reply) };
  Function("self", engine.worker)(self);
  const ask = (method: string, ...args: unknown[]) => {
    self.onmessage({ data: { method, args } as Request });
    const reply = replies.pop();
    assert.ok(reply && "value" in reply, `${method}: ${JSON.stringify(reply)}`);
    return reply.value;
  };
  const input = Buffer.from(engine.wasm, "base64");
  ask("start", new WebAssembly.Module(spawnSync("xz", ["--decompress"], { input, maxBuffer: 2 ** 28 }).stdout));
  return ask;
}

const ask = startWorker();

function native(...args: string[]): unknown {
  const { stdout, stderr, status } = spawnSync(PROGRAM, [...args, "--json"], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    timeout: 120_000,
  });
  assert.ok(status === 0 || status === 1, `whynode ${args.join(" ")}: ${stderr}`);
  return JSON.parse(stdout);
}

function compare(paths: string[], time?: string): void {
  const args = time ? [...paths, "-t", time] : paths;
  const files = paths.map((name) => ({ name, content: readFileSync(name, "utf8") }));
  const { summary } = ask("load", { files, options: { time } }, []) as ReturnType<Calls["load"]>;
  const table = ask("table", { unfold: true, all_columns: true });
  assert.deepEqual({ summary, table }, native(...args), `the table of ${paths}`);
  assert.deepEqual({ findings: ask("check") }, native("check", ...args), `the problems of ${paths}`);
  if (summary.scheduler === "swarm") return;
  const lines = String(ask("scores")).split("\n").slice(0, -1);
  const notices = summary.findings;
  assert.deepEqual({ lines, notices }, native("scores", ...args), `the scores of ${paths}`);
  assert.deepEqual({ ...(ask("plan") as object), notices }, native("plan", ...args), `the plan of ${paths}`);
}

function contents(folder: string): string[] {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  assert.ok(paths.length > 0, `${folder} is empty`);
  return paths;
}

for (const folder of ["examples/pacemaker", ...(process.env.WHYNODE_CIBS?.split(delimiter) ?? [])]) {
  it(`wasm and native agree on ${folder}`, (test) => {
    const paths = contents(folder).filter((path) => !path.endsWith(".tar.gz"));
    for (const path of paths) compare([path], TIME);
    test.diagnostic(`${paths.length} clusters`);
  });
}

it("wasm and native agree on examples/swarm", () => {
  for (const folder of contents("examples/swarm")) compare(contents(folder));
});
