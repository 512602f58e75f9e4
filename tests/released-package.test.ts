// The npm package, used as the first release's README and types show. `cargo xtask test` assembles it in target/npm.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";

const PACKAGE = resolve(process.env.WHYNODE_PACKAGE ?? "target/npm");
const INPUTS = "crates/cli/tests/released/inputs";

const whynode = await import(pathToFileURL(join(PACKAGE, "node.js")).href);
await whynode.default();

function files(...names: string[]): { name: string; content: Uint8Array }[] {
  return names.map((name) => ({ name, content: readFileSync(join(INPUTS, name)) }));
}

function hasFields(answer: object, fields: string): void {
  const missing = fields.split(" ").filter((field) => !(field in answer));
  assert.deepEqual(missing, [], JSON.stringify(answer));
}

it("runs the example of the released README", (test) => {
  const folder = mkdtempSync(join(tmpdir(), "whynode-"));
  test.after(() => rmSync(folder, { recursive: true }));
  cpSync(PACKAGE, join(folder, "node_modules/whynode"), { recursive: true });
  copyFileSync(join(INPUTS, "pacemaker/leftover-ban.xml"), join(folder, "cib.xml"));
  copyFileSync("tests/fixtures/released/npm-example.txt", join(folder, "example.mjs"));
  const lines = execFileSync(process.execPath, ["example.mjs"], { cwd: folder, encoding: "utf8" }).split("\n");
  assert.equal(lines[0], "1 resource stops and 1 moves.");
  assert.ok(
    lines.some((line) => line.startsWith("mailer web1 → ")),
    lines.join("\n"),
  );
});

it("throws a Refusal with its findings", () => {
  assert.throws(
    () => new whynode.Session(files("cut-short.xml")),
    (error: Error & { findings: { code: string; place: object }[] }) => {
      hasFields(error.findings[0]?.place ?? {}, "file line column");
      return error.name === "Refusal" && error.findings[0]?.code === "cut-short";
    },
  );
});

it("answers each released question about Pacemaker with the released fields", () => {
  const given = files("pacemaker/leftover-ban.xml");
  const session = new whynode.Session(given, { release: "2.1", time: "2026-03-11 12:00", time_zone: "+02:00" });
  hasFields(session.summary(), "scheduler title headline highlights changes assumptions findings");
  hasFields(session.inventory(), "nodes resources constraints tickets attributes variables");
  hasFields(session.table({ search: "shop" }).rows[0], "key name outcome status cells");
  hasFields(session.steps("shop", "web1"), "title steps");
  hasFields(session.explain("shop", "web1"), "headline evidence contest");
  hasFields(session.check()[0], "severity code message remedy place");
  hasFields(session.locate(0, 0), "row column");
  hasFields(session.completions()[0], "label kind");
  hasFields(session.offers(undefined, "web1")[0], "label changes");
  hasFields(session.fixes("shop", "web1").fixes[0], "text changes cautions effects commands notes");
  hasFields(session.sweep(), "assumptions services stopped scenarios");
  const options = { pairs: false, quorum: "auto", fencing: "works" };
  hasFields(session.aftermath({ name: "spare", nodes: ["spare"] }, options).impacts[0], "name fate reason");
  hasFields(session.plan().actions[0], "verb name nodes from to reason blocked interrupts wave place");
  hasFields(session.graph("shop"), "vertices edges omitted");
  hasFields(session.timeline(), "headline moments");
  assert.match(session.scores(), /allocation score on web1/);
  assert.match(session.export("markdown"), /\| *shop /);
  session.whatIf([{ kind: "standby", node: "spare" }]);
  hasFields(session.takeaway(), "commands files notes");
  session.free();

  hasFields(new whynode.Session(files("cib.xml", "scores.txt")).verify(), "headline mismatches");
  const versions = new whynode.Session([...given, ...files("after.xml")], { focus: 1 });
  hasFields(versions.history().transitions[0], "from to time differences shifts");
});

it("answers about Swarm, and has the functions beside the session", () => {
  const given = files("swarm/forgotten-prefix/nodes.json", "swarm/forgotten-prefix/stack.yml");
  const [web] = new whynode.Session(given, { stack: "shop" }).placement().services;
  hasFields(web, "name mode error settings running pending running_range ranges message nodes spread_groups");
  assert.equal(whynode.recognise(whynode.decode(given[0]?.content)), "nodes");
  hasFields(whynode.redact(files("cib.xml"), { rename: true }), "files removed renamed caveats");
});
