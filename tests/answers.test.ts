// The answers have room, can be worked by keyboard, and act once for each thing that is asked.

import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { cib, example, numbered, onDisk, primitive, SWARM_NODES } from "./support/inputs";
import type { Visitor } from "./support/visitor";

const HOSTS = ["db-host-north-01.example", "db-host-south-02.example"];
const DOZEN = cib(
  HOSTS,
  numbered(12, (number) => primitive(`billing-queue-${number}`)),
  [
    `<rsc_location id="queue-bears-the-north" rsc="billing-queue-1" node="${HOSTS[0]}" score="5000"/>`,
    `<rsc_location id="queue-likes-the-south" rsc="billing-queue-1" node="${HOSTS[1]}" score="123456"/>`,
  ],
);

/** The rows that a pointer can reach from top to bottom, without scrolling. */
function rowsInView(visitor: Visitor): Promise<number> {
  return visitor.page.$$eval(
    ".grid tbody th",
    (names) =>
      names.filter((name) => {
        const { left, top, bottom } = name.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => name.contains(document.elementFromPoint(left + 4, y)));
      }).length,
  );
}

async function hasRoom(visitor: Visitor, beside: string): Promise<void> {
  await visitor.page.waitForSelector(beside, { visible: true });
  await visitor.settled();
  assert.ok((await rowsInView(visitor)) >= 8, `only ${await rowsInView(visitor)} rows show`);
  const height = await visitor.page.$eval(beside, (box) => innerHeight - box.getBoundingClientRect().top);
  assert.ok(height >= 200, `${beside} has only ${height} pixels`);
}

/** Words that lie on two lines, within one element or over several. */
function brokenWords(visitor: Visitor): Promise<string[]> {
  return visitor.page.$$eval(".stage :is(th, td, p, li, h2, pre, .why)", (blocks) =>
    blocks.flatMap((block) => {
      if (block.querySelector("p, li, small, del, .badge, .why")) return [];
      const letters: [Node, number][] = [];
      const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        for (let at = 0; at < (node.textContent?.length ?? 0); at++) letters.push([node, at]);
      }
      return [...block.textContent.matchAll(/[\w.+-]*\w/g)].flatMap(({ 0: word, index }) => {
        const [first, last] = [letters[index], letters[index + word.length - 1]].map((letter) => {
          const range = document.createRange();
          if (letter) range.setStart(...letter);
          if (letter) range.setEnd(letter[0], letter[1] + 1);
          return range.getBoundingClientRect();
        });
        return first && last && last.height > 0 && last.top >= first.bottom - 2 ? word : [];
      });
    }),
  );
}

async function pressOn(visitor: Visitor, label: string, within: string): Promise<void> {
  await visitor.page.waitForSelector(`${within} button`);
  await visitor.settled();
  await visitor.page.$$eval(
    `${within} button`,
    (all, label) => all.find((each) => (each.ariaLabel ?? each.textContent).startsWith(label))?.focus(),
    label,
  );
  assert.equal(await visitor.count(`${within} button:focus`), 1, label);
  await visitor.press("Enter");
}

async function doubleClick(visitor: Visitor, selector: string): Promise<void> {
  await visitor.settled();
  await visitor.page.click(selector, { count: 2 });
  await visitor.settled();
}

journeys({
  async "a laptop shows eight rows beside the details, and no width breaks a name or a number"(visitor) {
    await visitor.page.setViewport({ width: 1366, height: 650 });
    await visitor.paste(DOZEN);
    await visitor.clickCell("billing-queue-1", HOSTS[0] ?? "");
    await visitor.sees(".contest", "+5000");
    await hasRoom(visitor, ".details");
    for (const width of [1440, 1200, 1000, 700, 420, 1366]) {
      await visitor.page.setViewport({ width, height: 650 });
      await visitor.settled();
      assert.deepEqual(await brokenWords(visitor), [], `at ${width} pixels`);
    }
    await visitor.click("Let its start fail", ".details");
    await hasRoom(visitor, ".details");
    await visitor.click("Undo all");
    await visitor.tab("Plan");
    await visitor.sees(".plan", "billing-queue-12");
    assert.deepEqual(await brokenWords(visitor), []);
    await visitor.tab("Failures");
    await visitor.clickCell("billing-queue-1", HOSTS[1] ?? "");
    await hasRoom(visitor, ".reasons");
    await visitor.click("billing-queue-1", ".reasons");
    await hasRoom(visitor, ".details");

    const [model] = JSON.parse(SWARM_NODES);
    const nodes = numbered(10, (number) => `n${number}`).map((name) => ({
      ...model,
      ID: name.padEnd(25, "x"),
      Spec: { ...model.Spec, Labels: { zone: name } },
      Description: { ...model.Description, Hostname: name },
    }));
    await visitor.paste(JSON.stringify(nodes));
    await visitor.paste("docker service create --name web --replicas 9 --placement-pref spread=node.labels.zone nginx");
    await visitor.tab("Spread");
    await visitor.click("zone=n1", ".grid");
    await hasRoom(visitor, ".details");
  },

  async "the keyboard keeps its place, finds a row and closes the details"(visitor) {
    await visitor.page.type("[type=search]", "report");
    await visitor.press("Enter");
    await visitor.sees(".details h2", /^reports$/);
    await pressOn(visitor, "see shop", ".details");
    await visitor.sees(".details h2", /^shop/);
    await visitor.hasFocusIn(".details");
    await visitor.press("Escape");
    await visitor.seesNo(".details");
    await visitor.hasFocusIn(".grid");

    await visitor.press("Enter");
    await pressOn(visitor, "", ".details .offers");
    await pressOn(visitor, "Close the details", ".details");
    await visitor.hasFocusIn(".grid");
    await pressOn(visitor, "Undo all", ".what-if");
    await visitor.seesNo(".stack");
    await visitor.hasFocusIn(".what-if");
  },

  async "a double click acts once, and the form keeps its node"(visitor) {
    await visitor.click("I want it on web1");
    await visitor.sees(".fix", "Try it");
    await doubleClick(visitor, ".fix .primary");
    assert.equal(await visitor.count(".stack .chip"), 1);

    await visitor.click("Something else");
    await visitor.fill("node", "web2");
    await visitor.fill("Change", "shutdown");
    assert.equal(await visitor.value("node"), "web2");
    await visitor.click("Try it", "dialog");
    await visitor.click("Something else");
    await visitor.fill("node", "web1");
    await visitor.fill("Change", "shutdown");
    await visitor.click("Try it", "dialog");
    // The last two chips are equally wide, so the second click lands on the next one's button.
    await doubleClick(visitor, ".stack .chip:nth-child(2) button");
    assert.equal(await visitor.count(".stack .chip"), 2);
  },

  async "the graph is read along its arrows, a lost attribute is let go, and Compare says what it ignores"(visitor) {
    await visitor.tab("Graph");
    await visitor.sees(".edge-labels .after", "from shop to reports, which waits");

    await visitor.paste(example("no-room-to-fail"));
    await visitor.tab("Failures");
    await visitor.fill("Fail", "rack");
    await visitor.seesCell("vm-database", "rack=a", "lost");
    await visitor.pasteOver(example("no-room-to-fail").replaceAll('name="rack"', 'name="shelf"'));
    await visitor.tab("Failures");
    await visitor.seesCell("vm-database", "kvm1", "moves");
    assert.equal(await visitor.value("Fail"), "");

    const before = example("no-failback");
    await visitor.open(onDisk("pe-input-1", before), onDisk("pe-input-2", before.replace('"250"', '"900"')));
    await visitor.sees(".shift", "share");
    assert.doesNotMatch(await visitor.text(".panel"), /without the what-ifs/);
    await visitor.click("nas1", ".what-if");
    await visitor.click("Put it in standby", ".what-if");
    await visitor.sees(".panel", "without the what-ifs");
  },

  async "on a phone the chart shows a date or a label whole, or not at all"(visitor) {
    await visitor.example("A post-mortem");
    await visitor.page.setViewport({ width: 420, height: 800 });
    await visitor.sees(".chart", "promoted on elm");
    await visitor.settled();
    const labels = await visitor.page.$$eval(".lane :is(.name, .stretch span, .tick span)", (all) =>
      all.flatMap((label) => {
        const range = document.createRange();
        range.selectNodeContents(label);
        const text = range.getBoundingClientRect();
        const room = label.closest(".name, .stretch, .tick")?.getBoundingClientRect() ?? text;
        const end = room.right - (label.matches(".name") ? 8 : 0);
        return text.top >= room.bottom ? [] : `${label.textContent}${text.right > end + 1 ? " is cut" : ""}`;
      }),
    );
    assert.match(labels.join("\n"), /^\d{4}-\d\d-\d\d$.*^promoted on elm$/ms);
    assert.doesNotMatch(labels.join("\n"), /is cut/);
  },
});
