// The frame: the first screen, the list of files, the tabs, and the room that an answer has.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { it } from "node:test";
import { gzipSync } from "node:zlib";
import { textFileName } from "../web/src/base/names";
import { follow } from "../web/src/base/text";
import { inOrder } from "../web/src/input/order";
import { type InputFile, newFile, type Slot, withFile } from "../web/src/workspace/files";
import { journeys, PAGE } from "./support/browser";
import { cib, example, onDisk, primitive, SWARM_NODES, SWARM_STACK } from "./support/inputs";
import { eventually } from "./support/visitor";

it("files that are opened together go from the oldest to the newest, and a base before its overlay", () => {
  const ordered = (...files: [name: string, text?: string, modified?: number][]) => {
    const opened = files.map(([name, text = "", modified = 0]) => ({ name, text, modified }));
    return inOrder(opened, ({ name }) => !name.endsWith(".yml")).map(({ name }) => name);
  };
  const [old, next] = ['<cib admin_epoch="0" epoch="9" num_updates="7">', '<cib admin_epoch="0" epoch="10">'];
  assert.deepEqual(ordered(["a.xml", next, 1], ["b.xml", old, 2]), ["b.xml", "a.xml"]);
  assert.deepEqual(ordered(["after.crm", "", 1], ["before.crm", "", 2]), ["before.crm", "after.crm"]);
  assert.deepEqual(ordered(["friday.crm", "", 2], ["monday.crm", "", 1]), ["monday.crm", "friday.crm"]);
  assert.deepEqual(ordered(["pe-10.bz2", old, 1], ["pe-9.bz2", old, 2]), ["pe-9.bz2", "pe-10.bz2"]);
  assert.deepEqual(ordered(["compose.prod.yml", "", 1], ["compose.yml", "", 2]), ["compose.yml", "compose.prod.yml"]);
});

it("a whole text takes an empty file's place or comes before the supplements, which keep their turn", () => {
  const whole = (slot: Slot, name: string) => newFile(slot, "text", name);
  const part = (slot: Slot, name: string) => ({ ...whole(slot, name), isSupplement: true });
  const joined = (...files: InputFile[]) => files.reduce(withFile, []).map(({ name }) => name);
  const [update, scale] = [part("changes", "update"), part("changes", "scale")];
  assert.deepEqual(joined(update, whole("services", "stack"), scale), ["stack", "update", "scale"]);
  assert.deepEqual(joined(update, newFile("changes")), ["update", "Commands"]);
  assert.deepEqual(joined(newFile("nodes"), whole("services", "stack"), whole("nodes", "inspect")), [
    "inspect",
    "stack",
  ]);
});

it("a saved text is named for what it is, and says once that it is edited", () => {
  const named = (name: string, text: string) => textFileName({ name, text }, "edited");
  assert.equal(named("CIB", "<cib/>"), "edited-cib.xml");
  assert.equal(named("edited-cib.xml", "<cib/>"), "edited-cib.xml");
  assert.equal(named("pe-input-3.bz2", "\n<cib/>"), "edited-pe-input-3.xml");
  assert.equal(named("Services 2", SWARM_STACK), "edited-services-2.yml");
  assert.equal(textFileName({ name: "Nodes", text: SWARM_NODES }), "nodes.json");
  assert.equal(textFileName({ name: "CIB", text: "node a" }), "cib.txt");
});

it("a line is followed through edits above it, below it and on both sides", () => {
  const old = "one\ntwo\nthree\n";
  for (const next of ["1\none\ntwo\nthree\n", "one\ntwo\n3\n", "first\ntwo\nlast\n", "two\nthree\n"]) {
    assert.equal(follow(old.indexOf("wo"), old, next), next.indexOf("wo"), next);
  }
  assert.equal(follow(old.indexOf("wo"), old, "first\nlast\n"), undefined);
});

const ROLE = `ha_cluster_cluster_name: shop
ha_cluster_node_options:
  - node_name: alder
  - node_name: birch
ha_cluster_cluster_properties:
  - attrs: [{name: stonith-enabled, value: "false"}]
ha_cluster_resource_primitives:
  - {id: web, agent: "ocf:pacemaker:Dummy"}
ha_cluster_constraints_location:
  - resource: {id: web}
    node: birch
    options:
      - {name: score, value: "{{ preference }}"}
`;

function state(epoch: number, home: string): string {
  const location = `<rsc_location id="home" rsc="till" node="${home}" score="50"/>`;
  return cib(["a", "b"], [primitive("till")], [location]).replace("<cib ", `<cib epoch="${epoch}" `);
}

journeys({
  async "the first screen says what to paste, and each job's example opens on its answer"(visitor) {
    await visitor.sees(".intro", /Paste or drop.*pcs config.*report archive.*stack\sfile/s);
    const answers: [job: string, selector: string, answer: string][] = [
      ["Try a change", ".summary", "moves from nas2 to nas1"],
      ["Survive failures", ".verdict", "is lost"],
      ["Read an incident", ".story-head", "1 fencing"],
      ["Plan an upgrade", ".panel", "upstart resource mailer"],
      ["Deploy a stack", ".details", "node.labels.disk"],
      ["Find out why", ".details", "cli-ban-shop-on-web1"],
      ["Share safely", "dialog .stays", "resource-stickiness"],
    ];
    for (const [job, selector, answer] of answers) {
      await visitor.click(job, ".intro");
      await visitor.sees(selector, answer);
      assert.equal(await visitor.text(".toast"), "", job);
    }
    await visitor.press("Escape");
    await visitor.retype('score="250"', 'score="350"');
    await visitor.seesCell("share-fs", "nas1", "350");
    await visitor.click("Hide this introduction");
    await visitor.seesNo(".intro");
  },

  async "only the tabs that apply are shown"(visitor) {
    const seesTabs = (tabs: string) => eventually(async () => assert.equal((await visitor.tabs()).join(" "), tabs));
    await visitor.paste(state(1, "a"));
    await seesTabs("Scores Plan Problems Failures Upgrade Requirements");
    await visitor.paste('<rsc_order id="alone" first="till" then="till"/>');
    await visitor.paste("native_color: till allocation score on a: 50\n");
    await seesTabs("Scores Plan Problems Graph Verify Failures Upgrade Requirements");
    await visitor.example("Office hours");
    await visitor.tab("Scores");
    await visitor.sees(".tabs", /What ifFailuresTimeline/);
    await visitor.paste(SWARM_NODES);
    await visitor.paste("node.role == worker");
    await seesTabs("Placement Filters Problems Failures Requirements");
    await visitor.paste(SWARM_STACK);
    await seesTabs("Placement Filters Reservations Spread Problems Failures Requirements");
  },

  async "files are listed in their true order, and are moved and removed by keyboard and by mouse"(visitor) {
    await visitor.open(onDisk("after.xml", state(8, "b")), onDisk("before.xml", state(7, "a")));
    await visitor.sees(".timeline h2", "before.xml → after.xml");
    await visitor.sees(".files", "before.xml Pacemaker configuration");
    await visitor.sees(".tabs", /What is so now.*Scores.*What if.*Failures.*What happened.*Compare/);
    await visitor.page.focus(".file[aria-current]");
    await visitor.pressWith("Alt", "ArrowUp");
    await visitor.sees(".timeline h2", "after.xml → before.xml");
    await visitor.hasFocusIn(".files li:first-child");
    await visitor.click("Move after.xml down");
    await visitor.seesFiles("before.xml", "after.xml");
    await visitor.page.$eval(".files", ({ firstElementChild: first, lastElementChild: last }) => {
      const dataTransfer = new DataTransfer();
      first?.dispatchEvent(Object.assign(new Event("dragstart", { bubbles: true }), { dataTransfer }));
      last?.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
    });
    await visitor.seesFiles("after.xml", "before.xml");
    await visitor.undo();

    await visitor.click("Share");
    await visitor.follow(`${(await visitor.link()).address}.`);
    await visitor.sees(".timeline h2", "before.xml → after.xml");
    await visitor.page.focus(".file[aria-current]");
    await visitor.press("ArrowUp");
    await visitor.sees(".cm-content", 'epoch="7"');
    await visitor.press("Delete");
    await visitor.seesFiles("after.xml");
    await visitor.hasFocusIn(".files");
    await visitor.follow(`${PAGE}#whynode=`);
    await visitor.sees(".toast", "cut short");
  },

  async "an overlay stays on its base, and a damaged file does not block a series"(visitor) {
    const stack = (replicas: number) => `services:\n  web:\n    image: nginx\n    deploy: {replicas: ${replicas}}\n`;
    const [base, overlay] = [onDisk("compose.yml", stack(1)), onDisk("compose.prod.yml", stack(6))];
    await visitor.open(overlay, base, onDisk("nodes.json", SWARM_NODES));
    await visitor.sees(".summary h2", "All 6 tasks");
    await visitor.click("Move compose.yml down");
    await visitor.sees(".summary h2", "The one task");
    await visitor.open(base, onDisk("nodes.json", SWARM_NODES), onDisk("compose.bad.yml", `${stack(2)}  db: [\n`));
    await visitor.sees(".toast", "compose.bad.yml was refused");

    const cut = (text: string) => text.slice(0, 200);
    await visitor.open(
      onDisk("1.xml", state(1, "a")),
      onDisk("2.xml", cut(state(2, "a"))),
      onDisk("3.xml", state(3, "b")),
    );
    await visitor.sees(".timeline h2", "1.xml → 3.xml");
    await visitor.sees(".toast", /Left out 2\.xml.*cut short/);
    const inputs = [gzipSync(state(1, "a")), gzipSync(state(2, "b")), gzipSync(state(3, "a")).subarray(0, 90)];
    await visitor.open(...inputs.map((bytes, at) => onDisk(`pe-input-${at}.gz`, bytes)));
    await visitor.sees(".archive-bar", "state 2 of 2");
    await visitor.sees(".answer-side", "pe-input-2.gz");
  },

  async "a folder is dropped: a series as an archive, and a stack's as its files"(visitor) {
    // Only Chromium's driver can drop what lies on the disk.
    if (/firefox/i.test(await visitor.page.browser().version())) return;
    const driver = await visitor.page.createCDPSession();
    const drop = async (fileInIt: string) => {
      const data = { items: [], files: [dirname(fileInIt)], dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"] as const) {
        await driver.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data });
      }
    };
    onDisk("pengine/pe-input-1", state(1, "a"));
    await drop(onDisk("pengine/pe-input-2", state(2, "b")));
    await visitor.sees(".archive-bar, .toast", /pengine, state 2 of 2/);
    onDisk("deploy/README.md", "How we deploy.\n");
    onDisk("deploy/swarm/nodes.json", SWARM_NODES);
    await drop(onDisk("deploy/stack.yml", SWARM_STACK));
    await visitor.seesFiles("nodes.json", "stack.yml");
    await visitor.sees(".toast", "Left out README.md");
  },

  async "a line link leads the keyboard to its own line after edits above it, readable or not"(visitor) {
    await visitor.paste(example("leftover-ban"));
    await visitor.clickCell("shop", "web1");
    for (const typed of ["<!-- a note -->\n\n<constraints>", "<unclosed\n\n\n<constraints>"]) {
      await visitor.retype("<constraints>", typed);
      await visitor.click("line", ".details .facts");
      await visitor.sees(".cm-spotlight-line", '<rsc_location id="cli-ban-shop-on-web1"');
      await visitor.hasFocusIn(".cm-content");
    }
    await visitor.sees(".refusal", "error");
  },

  async "what Ansible's variables leave open is asked for in a field"(visitor) {
    await visitor.paste(ROLE);
    await visitor.sees(".variables", "preference");
    await visitor.fill("preference", "75");
    await visitor.seesCell("web", "birch", /75 chosen/);
  },
});
