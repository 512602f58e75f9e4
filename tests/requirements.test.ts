// Requirements are judged as they are typed, apart from the table, and go wherever the cluster goes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { journeys } from "./support/browser";
import { cib, numbered, onDisk, primitive, SWARM_NODES, SWARM_STACK } from "./support/inputs";
import { eventually, type Visitor } from "./support/visitor";

const CLUSTER = readFileSync("examples/second-failure/cluster.txt", "utf8");

/** Each judged line of the editor, with its verdict. */
function seesLines(visitor: Visitor, ...wanted: string[]): Promise<void> {
  return eventually(async () => {
    const lines = await visitor.page.$$eval(".cm-line[data-ruling]", (all) =>
      all.map((line) => `${line.textContent}: ${line.getAttribute("data-ruling")}`),
    );
    assert.deepEqual(lines, wanted);
  });
}

async function typeLine(visitor: Visitor, line: string): Promise<void> {
  await (await visitor.editor("requirements")).focus();
  await visitor.pressWithControl("End");
  await visitor.page.keyboard.type(line);
}

/** Counts the workers that are started from now on, and notes what each is asked. */
async function watchWorkers(visitor: Visitor): Promise<() => Promise<string[]>> {
  const asked = await visitor.page.evaluateHandle(() => {
    const methods: string[] = [];
    const { postMessage } = Worker.prototype;
    const numbers = new Map<Worker, number>();
    Worker.prototype.postMessage = function (request: { method: string }) {
      if (request.method === "start") numbers.set(this, numbers.size + 1);
      methods.push(`${numbers.get(this) ?? "main"} ${request.method}`);
      postMessage.call(this, request);
    };
    return methods;
  });
  return () => asked.evaluate((methods) => methods.splice(0));
}

journeys({
  async "lines turn green, red or refused as they are typed, and the table is asked nothing"(visitor) {
    const asked = await watchWorkers(visitor);
    await visitor.paste(CLUSTER);
    await visitor.seesCell("shop", "cedar", "banned");
    assert.ok(!(await asked()).includes("1 start"), "no worker should start before it is needed");
    await visitor.tab("Requirements");
    await visitor.sees(".requirement", /nothing runs twice/);
    await visitor.click("Write your own");
    await visitor.hasFocusIn(".requirements-pane");
    await visitor.settled();

    await asked();
    await visitor.page.keyboard.type("shop on site=east # the till\nshpo runs # typo\nshop runs >= 2");
    await seesLines(
      visitor,
      "shop on site=east # the till: holds",
      "shpo runs # typo: refused",
      "shop runs >= 2: broken",
    );
    assert.deepEqual(
      (await asked()).filter((each) => each.startsWith("main") && each !== "main completions"),
      [],
    );
    await visitor.sees(".ruling-note", /Refused: .*shpo.*Did you mean.*shop/);
    await visitor.sees(".ruling", /1 line is refused.*broken/);
    await visitor.findsItAccessible("each kind of verdict");
    await visitor.click("line 2", ".requirements");
    await visitor.sees(".requirements-pane .cm-spotlight-line", "shpo");
    assert.ok(await visitor.objectsToLeaving());

    await visitor.retype("-inf: site", "inf: site");
    await visitor.sees('.cm-line[data-ruling="broken"]', "shop on site=east");
    await visitor.undo();
    await visitor.sees('.cm-line[data-ruling="holds"]', "shop on site=east");
    await visitor.retype("colocation address", "clocation address");
    await visitor.seesNo('.cm-line[data-ruling="holds"]');
    await visitor.undo();
    await visitor.sees('.cm-line[data-ruling="holds"]', "shop on site=east");
    await visitor.undo();
    await seesLines(visitor, "shop on site=east # the till: holds", "shpo runs # typo: refused");
  },

  async "a counterexample leads to its cause, replays as what-ifs, and its fix holds"(visitor) {
    await visitor.click("Guard a design");
    await seesLines(visitor, "shop runs: broken", "address with shop: holds", "nothing runs twice: holds");
    await visitor.sees(".counterexample .command", /^--\w+.*(alder|birch)/);
    await visitor.sees(".coverage", /2 events/);
    await visitor.click("Load as what-ifs");
    await visitor.sees(".summary", /shop.*stop/);
    await visitor.sees(".stack", /alder.*birch|birch.*alder/);
    await visitor.click("Undo", "header");
    await visitor.seesNo(".stack");

    await visitor.tab("Requirements");
    await visitor.sees(".report:not([inert]) .counterexample", "shop-stays-east");
    await visitor.click("line", ".counterexample");
    await visitor.sees(".cm-spotlight-line", "shop-stays-east");
    await visitor.click("Try it", ".report:not([inert]) .fix");
    await seesLines(visitor, "shop runs: holds", "address with shop: holds", "nothing runs twice: holds");
    await visitor.click("Undo all");

    await visitor.fill("Depth", "1");
    await seesLines(visitor, "shop runs: holds", "address with shop: holds", "nothing runs twice: holds");
    await visitor.fill("Sites", "site");
    await visitor.sees(".report:not([inert]) .counterexample", /site=east/);
    await visitor.click("Undo", "header");
    await visitor.sees(".ruling .good", "hold");
    await visitor.click("4 kinds of event");
    await visitor.click("A node is cut off");
    await eventually(async () => assert.doesNotMatch(await visitor.text(".coverage p"), /cut off/));
  },

  async "a list may come before its cluster, is added to, and is shared under new names"(visitor) {
    await visitor.open(onDisk("musts.txt", "# Ask Ms Opensesame.\nshop on site=east\naddress on alder\n"));
    await visitor.sees(".ruling", "refused");
    await visitor.open(onDisk("cluster.txt", CLUSTER));
    await visitor.seesFiles("cluster.txt", "musts.txt");
    await seesLines(visitor, "shop on site=east: holds", "address on alder: broken");
    await visitor.paste("shop on site=east\nshop runs\n");
    await seesLines(visitor, "shop on site=east: holds", "address on alder: broken", "shop runs: holds");
    await typeLine(visitor, "password is opensesame");
    await visitor.fill("Sites", "site");
    await visitor.sees('.cm-line[data-ruling="broken"]', "shop runs");

    await visitor.click("Share");
    await visitor.click("Also rename");
    await visitor.sees("dialog", "The new names");
    await visitor.sees("dialog .warn", /what cannot be read is left out: line \d+\./);
    const { address, payload } = await visitor.link();
    assert.doesNotMatch(payload, /opensesame|alder|birch/i);
    await visitor.follow(address);
    await visitor.sees('.cm-line[data-ruling="holds"]', /^shop on site=\S+$/);
    await visitor.sees('.cm-line[data-ruling="broken"]', /^address on \S+\nshop runs$/);
    assert.equal(await visitor.value("Sites"), "site");
    assert.equal(await visitor.objectsToLeaving(), false);
  },

  async "what is suggested for a swarm holds, and more is broken"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste(SWARM_STACK);
    await visitor.tab("Requirements");
    await visitor.click("Suggest what holds");
    await visitor.sees('.cm-line[data-ruling="holds"]', /web runs/);
    await visitor.sees(".ruling .good", "hold");
    await typeLine(visitor, "db runs");
    await visitor.sees(".counterexample", "east");
    await visitor.click("Load as what-ifs");
    await visitor.sees(".summary .chip.bad", "db");
  },

  async "a long search shows its progress, leaves the table free, and ends on an edit or on Cancel"(visitor) {
    const monitor = (number: number) => `<operations><op id="m${number}" name="monitor" interval="10s"/></operations>`;
    const resources = numbered(30, (number) => primitive(`r${number}`, monitor(number)));
    const likes = numbered(8, (at) => `<rsc_location id="l${at}" rsc="r${at}" node="n${at}" score="${at}00"/>`);
    await visitor.paste(
      cib(
        numbered(8, (number) => `n${number}`),
        resources,
        likes,
      ),
    );
    await visitor.paste("r2 runs\n");
    await visitor.fill("Depth", "4");
    await visitor.click("8 kinds of event");
    await visitor.click("A resource fails to stop");
    await visitor.press("Escape");
    await visitor.sees(".ruling", /Trying sequences of \d events?: \d+%/);
    const asked = await watchWorkers(visitor);
    await visitor.tab("Scores");
    await visitor.retype('score="300"', 'score="777"');
    await visitor.seesCell("r3", "n3", "777");
    await eventually(async () => assert.ok((await asked()).includes("1 test"), "a new worker should take over"));
    await visitor.click("Cancel", ".requirements-pane");
    await visitor.tab("Requirements");
    await visitor.sees(".ruling", "cancelled, so nothing is decided");
    await visitor.seesNo('.cm-line[data-ruling="holds"]');
    await visitor.fill("Depth", "1");
    await seesLines(visitor, "r2 runs: holds");
  },
});
