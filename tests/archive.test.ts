import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { journeys } from "./support/browser";
import { cib, numbered, onDisk, primitive } from "./support/inputs";
import { eventually, type Visitor } from "./support/visitor";

const REPORT = readFileSync("examples/pacemaker/lost-node.tar.gz");

async function dropReport(visitor: Visitor): Promise<void> {
  await visitor.drop("report.tar.gz", REPORT);
  await visitor.sees(".story-head", "1 fencing");
}

function seesTime(visitor: Visitor, time: RegExp): Promise<void> {
  return eventually(async () => assert.match(await visitor.value("at"), time));
}

/** A state of a series, in which the resource prefers the node of its number. */
function input(number: number): string {
  const location = `<rsc_location id="home" rsc="till" node="node${number}" score="50"/>`;
  const nodes = numbered(3, (each) => `node${each}`);
  const state = `<cib epoch="${number}" execution-date="${1_700_000_000 + 60 * number}" `;
  return onDisk(`pe-input-${number}`, cib(nodes, [primitive("till")], [location]).replace("<cib ", state));
}

journeys({
  async "a dropped archive leads to the cause of a fencing"(visitor) {
    await dropReport(visitor);
    await visitor.sees(".lane.node .stretch.fenced", "fenced");
    await visitor.sees(".lane.service .name", "db-clone");
    await visitor.page.click(".mark[data-kind=fencing]");
    await visitor.sees(".happening.chosen", /10:11:08.*elm is fenced.*because it left the cluster unexpectedly/s);
    await visitor.sees(".happening.chosen .log", /pacemaker\.log:\d+/);
    await visitor.sees(".files", "pe-warn-0");
    await visitor.findsItAccessible("a moment of a history");

    await visitor.click("Its plan");
    await visitor.sees(".plan", /fence.*elm/s);
    await visitor.tab("History");
    await visitor.click("Its scores");
    await visitor.sees(".details .answer", /elm.*fenced.*left the cluster/s);
  },

  async "the chart is walked and zoomed by keyboard"(visitor) {
    await visitor.example("A post-mortem");
    await visitor.sees(".story-head", "1 fencing");
    const whole = await visitor.text(".tick");
    await visitor.page.focus(".lanes");
    await visitor.press("End", "ArrowLeft");
    await visitor.sees(".happening.chosen", "elm joins the cluster");
    await visitor.press("+", "+", "+", "+");
    await visitor.sees(".tick", /10:12:[12]\d/);
    await visitor.press("0");
    await eventually(async () => assert.equal(await visitor.text(".tick"), whole));
  },

  async "a what-if is put to the state at a time, and stays from state to state"(visitor) {
    await dropReport(visitor);
    await visitor.fill("at", "10:10:00");
    await visitor.press("Enter");
    await seesTime(visitor, /10:10:00/);
    await visitor.tab("Scores");
    await visitor.seesCell("db-clone", "elm", "now");
    await visitor.click("Something else");
    await visitor.fill("Change", "standby");
    await visitor.fill("node", "ash");
    await visitor.click("Try it");
    await visitor.click("Latest");
    await seesTime(visitor, /10:13:/);
    await visitor.sees(".grid thead", /ash\s*standby/);
    await visitor.undo();
    await seesTime(visitor, /10:10:00/);
  },

  async "the story is narrowed, exported and redacted"(visitor) {
    await dropReport(visitor);
    const text = await visitor.saves(async () => {
      await visitor.click("Post-mortem");
      await visitor.click("Markdown", ".panel .menu-list");
    });
    assert.match(text, /elm is fenced/);

    await visitor.click("Share");
    await visitor.click("Also rename hosts");
    await visitor.click("Redact the whole archive");
    await visitor.saves(() => visitor.click("Save the archive"));
    const saved = await visitor.page.evaluate(async () => [
      ...new Uint8Array((await window.saved?.[0]?.arrayBuffer()) ?? new ArrayBuffer(0)),
    ]);
    assert.doesNotMatch(gunzipSync(Buffer.from(saved)).toString("latin1"), /\/elm\//);
    await visitor.click("Close", "dialog");
    await visitor.drop("redacted.tar.gz", Buffer.from(saved));
    await visitor.sees(".archive-bar", "redacted.tar.gz");
    await visitor.sees(".story-head", "1 fencing");

    const mail = await visitor.page.$$eval(
      "select[name=About] option",
      (all) => all.find((it) => it.text === "mail")?.value,
    );
    await visitor.fill("About", mail ?? "");
    await visitor.sees(".story", "mail is banned");
    await eventually(async () => assert.doesNotMatch(await visitor.text(".story"), /shop fails/));
  },

  async "a series is opened at its latest state, and compared step by step"(visitor) {
    await visitor.open(input(1), input(2), input(3));
    await visitor.sees(".archive-bar", "state 3 of 3");
    await visitor.tab("Compare");
    await visitor.sees(".timeline h2", "pe-input-2 → pe-input-3");
    await visitor.click("Every step");
    await visitor.sees(".timeline h2", "pe-input-1 → pe-input-2");
  },

  async "reading can be cancelled, and an archive with no cluster is refused: neither changes anything"(visitor) {
    await visitor.neverHearsBack("openArchive");
    await visitor.drop("report.tar.gz", REPORT);
    await (await visitor.page.waitForSelector(".archive-progress button", { visible: true }))?.click();
    await visitor.seesNo(".archive-progress");
    await visitor.drop("empty.zip", Buffer.from(`504b0506${"00".repeat(18)}`, "hex"));
    await visitor.sees(".toast", /empty\.zip was refused.*Nothing has changed/);
    await visitor.sees(".grid", "shop");
    await dropReport(visitor);
  },
});
