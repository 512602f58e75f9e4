// Nothing that the user has done is lost: one history, and a question before what cannot be undone.

import assert from "node:assert/strict";
import { it } from "node:test";
import { parseLabels, showLabels } from "../web/src/input/nodeEntries";
import { journeys } from "./support/browser";
import { CRMSH, cib, example, numbered, onDisk, primitive, SWARM_NODES, SWARM_STACK } from "./support/inputs";
import { eventually, type Visitor } from "./support/visitor";

it("a label's value may hold commas", () => {
  assert.deepEqual(parseLabels('team=a,b, zone=east,disk=ssd, gpu, note="x, y=z", rack = 7 ,'), {
    team: "a,b",
    zone: "east",
    disk: "ssd",
    gpu: "",
    note: "x, y=z",
    rack: "7",
  });
  const labels = { a: "1, b=2", b: '"quoted", twice"', c: " padded ", d: "", e: "x=y", f: "last," };
  assert.deepEqual(parseLabels(showLabels(labels)), labels);
});

async function openNodeForm(visitor: Visitor): Promise<void> {
  await visitor.example("Empty Docker Swarm");
  await visitor.click("Node form");
}

journeys({
  async "a paste and the typing after it are undone one by one, and redone"(visitor) {
    await visitor.paste(example("office-hours"));
    await visitor.paste(example("no-failback"));
    await visitor.sees(".toast", "took the place of your work");
    await visitor.retype('score="250"', 'score="350"');
    await visitor.seesCell("share-fs", "nas1", /350 chosen/);
    // Its Undo was about the paste, and would now take the typing too.
    await visitor.seesNo(".toast");

    await visitor.undo();
    await visitor.sees(".cm-content", 'score="250"');
    await visitor.seesCell("share-fs", "nas1", /250 outscored/);
    await visitor.undo();
    await visitor.seesCell("erp", "fast", "chosen");
    await visitor.redo();
    await visitor.click("Redo", "header");
    await visitor.sees(".cm-content", 'score="350"');
    await visitor.seesCell("share-fs", "nas1", /350 chosen/);
    assert.equal(await visitor.count('[aria-label="Redo"]:disabled'), 1);
  },

  async "in Swarm, the editor, the table and Share hold the same text after an undo"(visitor) {
    await visitor.paste(SWARM_STACK);
    await visitor.paste(SWARM_NODES);
    await visitor.paste(SWARM_NODES.replace("north", "south"));
    await visitor.retype("ssd", "hdd", "services");
    await visitor.seesCell("db", "west", "chosen");
    await visitor.click("Undo", "header");
    await visitor.click("Undo", "header");
    await visitor.sees("[data-slot=nodes]", "north");
    await visitor.editor("services");
    await visitor.sees("[data-slot=services]", "disk == ssd");
    await visitor.seesCell("db", "east", "chosen");
    await visitor.click("Share");
    assert.match((await visitor.link()).payload, /disk == ssd/);
  },

  async "files, edits, settings, what-ifs and closing are steps of one history"(visitor) {
    const state = async () => {
      await visitor.settled();
      return visitor.text("header .title, .cm-content, .stack, .files, .grid");
    };
    const steps = [
      () => visitor.open(onDisk("cluster.crm", CRMSH)).then(() => visitor.seesFiles("cluster.crm")),
      () => visitor.retype("70", "-5"),
      () => visitor.click("b:", ".what-if").then(() => visitor.click("Put it in standby", ".what-if")),
      async () => {
        await visitor.click("Settings");
        await visitor.fill("Release", "2.1");
        await visitor.click("Done");
      },
      () => visitor.click("Undo all"),
      () => visitor.click("Clear"),
    ];
    const states: string[] = [];
    for (const step of steps) {
      await step();
      states.push(await state());
    }
    assert.equal(new Set(states).size, steps.length);
    for (const earlier of states.slice(0, -1).reverse()) {
      await visitor.undo();
      await eventually(async () => assert.equal(await state(), earlier));
    }
    for (const later of states.slice(1)) {
      await visitor.pressWithControl("y");
      await eventually(async () => assert.equal(await state(), later));
    }
  },

  async "a setting is undone from its own field, and a search keeps its own undo"(visitor) {
    await visitor.click("Settings");
    await visitor.fill("time_zone", "Asia/Tokyo");
    await visitor.undo();
    await eventually(async () => assert.equal(await visitor.value("time_zone"), ""));
    await visitor.click("Done");

    await visitor.paste(
      cib(
        ["a"],
        numbered(40, (number) => primitive(`r${number}`)),
      ),
    );
    await visitor.page.type("input[type=search]", "r1");
    await visitor.undo();
    await visitor.settled();
    await visitor.sees("header", "40 resources");
  },

  async "an edit after an undo drops what could be redone, and moving the cursor ends a step"(visitor) {
    await visitor.paste(CRMSH);
    await visitor.retype("70", "71");
    await visitor.press("ArrowLeft");
    await visitor.page.keyboard.type("00");
    await visitor.seesCell("ip", "b", "7001");
    await visitor.undo();
    await visitor.seesCell("ip", "b", /\b71 /);
    await visitor.page.keyboard.type("5");
    await visitor.redo();
    await visitor.seesCell("ip", "b", "751");
  },

  async "leaving asks first while there is work that exists nowhere else"(visitor) {
    assert.equal(await visitor.objectsToLeaving(), false);
    await visitor.open(onDisk("cluster.crm", CRMSH));
    await visitor.seesCell("ip", "b", "70");
    assert.equal(await visitor.objectsToLeaving(), false);
    await visitor.retype("70", "71");
    assert.equal(await visitor.objectsToLeaving(), true);
    await visitor.undo();
    assert.equal(await visitor.objectsToLeaving(), false);
    await visitor.redo();
    assert.equal(await visitor.exported("Save cluster.crm"), CRMSH.replace("70", "71"));
    assert.equal(await visitor.objectsToLeaving(), false);
    await visitor.click("b:", ".what-if");
    await visitor.click("Put it in standby", ".what-if");
    assert.equal(await visitor.objectsToLeaving(), true);

    // Firefox's driver answers the real question itself.
    if (/firefox/i.test(await visitor.page.browser().version())) return;
    visitor.staysWhenAsked = true;
    await visitor.page.evaluate(() => void setTimeout(() => location.reload()));
    await eventually(async () => assert.equal(visitor.timesAsked, 1));
    await visitor.sees(".cm-content", "ip 71: b");
  },

  async "closing a form with edits asks first"(visitor) {
    await visitor.click("Something else");
    await visitor.fill("node", "web2");
    await visitor.fill("Change", "standby");
    await visitor.click("Close", "dialog");
    await visitor.click("Keep editing");
    assert.equal(await visitor.value("node"), "web2");
    await visitor.press("Escape");
    await visitor.click("Discard");
    await visitor.seesNo("dialog, .stack");

    await openNodeForm(visitor);
    await visitor.page.type('[aria-label="Labels of node 3"]', "disk=ssd");
    assert.equal(await visitor.objectsToLeaving(), true);
    for (let times = 0; times < 2; times++) {
      await visitor.press("Escape");
      await visitor.sees("dialog[open] .question", "Discard");
      if (times === 0) await visitor.findsItAccessible("the question");
      await visitor.press("Escape");
      await visitor.seesNo(".question");
    }
    await visitor.click("Use these nodes");
    await visitor.paste("node.labels.disk == ssd");
    await visitor.seesCell("node.labels.disk == ssd", "node3", "passes");
    await visitor.click("Undo", "header");
    await visitor.click("Undo", "header");
    await visitor.sees(".answer-side", "Paste a cluster");
  },

  async "the node form loses no node, and splits no label"(visitor) {
    await openNodeForm(visitor);
    await visitor.click("Remove node 2");
    await visitor.click("Add a node");
    await visitor.page.type('[aria-label="Labels of node 3"]', "team=a,b, zone=east");
    await visitor.click("Use these nodes");
    const nodes = JSON.parse(await visitor.exported("Save Nodes"));
    assert.deepEqual(
      nodes.map((node: { Description: { Hostname: string } }) => node.Description.Hostname),
      ["node1", "node3", "node4"],
    );
    assert.deepEqual(nodes[2].Spec.Labels, { team: "a,b", zone: "east" });

    await visitor.click("Node form");
    await visitor.fill("hostname", "node4");
    await visitor.click("Use these nodes");
    assert.equal(await visitor.count('dialog[open] [aria-label="Hostname of node 3"]:invalid'), 1);
  },
});
