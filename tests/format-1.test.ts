// Links and share files of format 1 open whole, for ever. Those in fixtures/released were made by the page of the
// first release, with every field and every kind of what-if in use. Never make them anew.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { type Shared, toFile } from "../web/src/share/format";
import { journeys, PAGE } from "./support/browser";
import { payloadOf, type Visitor } from "./support/visitor";

const FIELDS = { release: "Release", time: "time", time_zone: "time_zone", stack: "stack" };

async function holdsAllOf(visitor: Visitor, { files, focus, settings, changes }: Shared): Promise<void> {
  await visitor.sees(".stack", "Undo all");
  await visitor.settled();
  assert.equal(await visitor.text(".refusal, .what-if .findings, .toast"), "");
  assert.equal(await visitor.count(".stack .chip.change"), changes.length);
  if (focus !== undefined) {
    assert.equal(await visitor.text(".file[aria-current] .name"), files[focus]?.name);
  }
  for (const { name, text } of files) assert.equal(await visitor.exported(`Save ${name}`), text);

  const { variables = {}, ...others } = settings;
  // Only a variable that a text still uses has a field.
  const used = Object.entries(variables).filter(([name]) => files.some(({ text }) => text.includes(`\${${name}`)));
  for (const [name, value] of used) assert.equal(await visitor.value(name), value);
  await visitor.click("Settings");
  for (const [name, value] of Object.entries(others)) {
    assert.equal(await visitor.value(FIELDS[name as keyof typeof FIELDS]), value);
  }
  await visitor.click("Done");
  assert.equal(await visitor.objectsToLeaving(), false);
}

it("has a link and a file of every format that the page has ever written", () => {
  const written = JSON.parse(toFile({ files: [], settings: { variables: {} }, changes: [] })).whynode;
  assert.equal(written, 1, "a new format needs fixtures and journeys of its own, beside these");
});

const ANSWERS: Record<string, (visitor: Visitor) => Promise<void>> = {
  // The CIB in front, its addition and its status: 70 + 5 against a stickiness of 100.
  async pacemaker(visitor) {
    await visitor.click("Undo all");
    await visitor.seesCell("ip", "b", /75 outscored/);
    await visitor.seesCell("ip", "a", /chosen now/);
  },
  async swarm(visitor) {
    await visitor.seesCell("at most 2 tasks per node", "west", "2 of 2");
    await visitor.click("Undo all");
    await visitor.seesCell("node.role == worker", "east", "passes");
  },
};

for (const [scheduler, seesAnswer] of Object.entries(ANSWERS)) {
  const path = `tests/fixtures/released/${scheduler}`;
  journeys({
    async [`a released link for ${scheduler} opens whole`](visitor) {
      const fragment = readFileSync(`${path}-link.txt`, "utf8").trim();
      await visitor.follow(PAGE + fragment);
      await holdsAllOf(visitor, JSON.parse(payloadOf(fragment)));
      await seesAnswer(visitor);
    },

    async [`a released file for ${scheduler} opens whole`](visitor) {
      await visitor.open(`${path}.json`);
      await holdsAllOf(visitor, JSON.parse(readFileSync(`${path}.json`, "utf8")));
      await seesAnswer(visitor);
    },
  });
}
