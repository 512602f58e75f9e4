import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { SWARM_NODES, SWARM_STACK } from "./support/inputs";
import { eventually, type Visitor } from "./support/visitor";

async function checkEveryTab(visitor: Visitor): Promise<void> {
  await visitor.settled();
  const tabs = await visitor.tabs();
  assert.ok(tabs.length >= 5);
  for (const tab of tabs) {
    await visitor.tab(tab);
    await visitor.findsItAccessible(tab);
  }
}

async function checkDialog(visitor: Visitor, opener: string): Promise<void> {
  await visitor.click(opener);
  await visitor.page.waitForSelector("dialog[open]");
  await visitor.findsItAccessible(opener);
  await visitor.press("Escape");
  await visitor.seesNo("dialog");
}

journeys({
  async "axe-core finds nothing in any Pacemaker view"(visitor) {
    await visitor.click("I want it on web1");
    await visitor.findsItAccessible("a fix");
    await visitor.click("Try it", ".fix");
    await checkEveryTab(visitor);
    for (const opener of ["Settings", "Share", "Something else", "Take away"]) await checkDialog(visitor, opener);
    await visitor.click("Examples");
    await visitor.findsItAccessible("a menu");
  },

  async "axe-core finds nothing in any Swarm view, in the dark"(visitor) {
    await visitor.useTheme("dark");
    await visitor.findsItAccessible("the first view");
    await visitor.paste(SWARM_NODES);
    await visitor.paste(SWARM_STACK);
    await visitor.click("cache", ".summary");
    await checkEveryTab(visitor);
    await checkDialog(visitor, "Node form");
  },

  async "axe-core finds nothing on a refusal or an empty page"(visitor) {
    await visitor.retype('score="50"/>', "<");
    await visitor.page.waitForSelector(".stale");
    await visitor.findsItAccessible("a refusal");
    await visitor.click("Clear");
    await visitor.findsItAccessible("the empty page");
  },

  async "the keyboard reaches a cell's answer, folds a group and changes tabs"(visitor) {
    await visitor.click("Close the details");
    await visitor.page.focus("[role=tab]");
    await eventually(async () => {
      await visitor.press("Tab");
      assert.equal(await visitor.count(".grid table:focus"), 1);
    });
    await visitor.press("ArrowDown", "ArrowDown", "End", "Enter");
    await visitor.sees(".details h2", "shop-fs on web2");
    await visitor.press("Home", "ArrowUp", "ArrowLeft");
    await visitor.sees('.grid [aria-expanded="false"] th', "shop");
    assert.doesNotMatch(await visitor.text(".grid"), /shop-fs/);

    await visitor.page.focus("[role=tab]");
    await visitor.press("ArrowRight");
    await visitor.sees('[role=tab][aria-selected="true"]:focus', "Plan");
  },

  async "a narrow screen shows one side at a time"(visitor) {
    await visitor.page.setViewport({ width: 390, height: 760 });
    await visitor.findsItAccessible("the answer");
    assert.equal(await visitor.page.evaluate(() => document.documentElement.scrollWidth), 390);
    await visitor.sees(".grid tbody th", /^shop.*web2 → spare$/m);
    const cutOff = await visitor.page.$$eval('[role=tab], thead [aria-colindex="3"]', (all) =>
      all.filter((each) => each.getBoundingClientRect().right > innerWidth).map((each) => each.textContent),
    );
    assert.deepEqual(cutOff, []);
    await visitor.click("line", ".details");
    await visitor.page.waitForSelector(".cm-spotlight-line", { visible: true });
    await visitor.page.waitForSelector(".grid", { hidden: true });
    await visitor.findsItAccessible("the input");
  },
});
