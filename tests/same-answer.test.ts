// A question has one answer, whichever way it is asked, and a what-if says all that is known of it.

import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { cib, example, primitive, SWARM_NODES } from "./support/inputs";
import type { Visitor } from "./support/visitor";

/** What the summary says of a service that meets each fate. */
const TELLINGS: Record<string, RegExp> = {
  stays: /^$/,
  moves: /moves|to /,
  lost: /stop|runs nowhere|blocked|pending|no task|0 of/,
  degraded: /stops|\d of \d|pending/,
};

async function summaryOf(visitor: Visitor): Promise<Map<string, string>> {
  await visitor.settled();
  if ((await visitor.count(".summary .chips .more")) > 0) await visitor.page.click(".summary .chips .more");
  const told = await visitor.page.$$eval(".summary .chip strong", (names) =>
    names.map((name) => [name.textContent, name.parentElement?.textContent.slice(name.textContent.length)]),
  );
  return new Map(told as [string, string][]);
}

/** Tries each column of Failures as a what-if, and returns the fates that it compared. */
async function triesEachFailure(visitor: Visitor): Promise<string[]> {
  const compared = new Set<string>();
  await visitor.tab("Failures");
  await visitor.sees(".verdict strong", /./);
  const [failures, services] = [await visitor.text(".grid thead .name"), await visitor.text(".grid tbody th")];
  for (const failure of failures.split("\n")) {
    const fates = new Map<string, string>();
    for (const service of services.split("\n")) {
      await visitor.clickCell(service, failure);
      await visitor.sees(".reasons", service);
      const fate = (await visitor.text('.grid td[aria-selected="true"]')).replace(/^\W+/, "");
      if (!(await visitor.text(".reasons")).includes("the worst that chance can give")) fates.set(service, fate);
    }
    await visitor.click("Try it as a what-if");
    await visitor.sees(".stack", "Undo all");
    const told = await summaryOf(visitor);
    for (const [service, fate] of fates) {
      assert.match(
        told.get(service) ?? "",
        TELLINGS[fate] ?? /^ no such fate/,
        `${service} ${fate} without ${failure}`,
      );
      compared.add(fate);
    }
    await visitor.click("Undo all");
    await visitor.tab("Failures");
  }
  return [...compared].sort();
}

const PINNED = `services:
  db:
    image: postgres
    deploy:
      placement:
        constraints: [node.labels.disk == ssd]
  web:
    image: nginx
    deploy:
      replicas: 2
      placement:
        constraints: [node.role == worker]
  agent:
    image: agent
    deploy:
      mode: global
      placement:
        constraints: [node.role == manager]
`;

journeys({
  async "a cell of Failures and its what-if agree, though the cluster has yet to settle"(visitor) {
    await visitor.click("Close the details");
    assert.deepEqual(await triesEachFailure(visitor), ["lost", "moves", "stays"]);
    await visitor.paste(example("no-room-to-fail"));
    assert.deepEqual(await triesEachFailure(visitor), ["lost", "moves", "stays"]);
    assert.equal(await visitor.text("[name=Fail] option"), "each node\neach rack");

    await visitor.click("Assume");
    await visitor.fill("Fencing", "fails");
    await visitor.press("Escape");
    await visitor.seesCell("vm-database", "kvm1", "lost");
    await visitor.clickCell("vm-database", "kvm1");
    await visitor.click("Try it as a what-if");
    assert.match((await summaryOf(visitor)).get("vm-database") ?? "", /blocked/);
  },

  async "they agree in a swarm too, which is offered only what can apply"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste(PINNED);
    await visitor.tab("Failures");
    await visitor.click("Assume");
    await visitor.fill("Quorum", "always");
    await visitor.press("Escape");
    assert.deepEqual(await triesEachFailure(visitor), ["lost", "moves", "stays"]);

    await visitor.tab("Placement");
    await visitor.click("web", ".grid");
    await visitor.sees(".offers", "Scale it…");
    await visitor.click("agent", ".grid");
    await visitor.sees(".offers", "Drop");
    assert.doesNotMatch(await visitor.text(".offers"), /Scale/);
    await visitor.click("west", ".what-if");
    await visitor.click("Drain it", ".what-if");
    await visitor.sees(".stack", "west is drained");
    await visitor.click("west", ".what-if");
    await visitor.sees(".what-if .menu-list:not([hidden])", /^Bring it back(?!.*Drain)/);
  },

  async "each entry of the timeline is what going to its time shows"(visitor) {
    await visitor.example("Office hours");
    for (const position of [1, 2, 3]) {
      const entry = `.timeline li:nth-child(${position})`;
      await visitor.sees(`${entry} .chip`, "batch");
      const promised = await visitor.text(`${entry} .chip`);
      await visitor.click("Go to this time", entry);
      await visitor.sees(".stack", "Undo all");
      await visitor.sees(".summary .chip", promised);
      await visitor.click("Undo all");
      await visitor.settled();
      await visitor.tab("Timeline");
    }
  },

  async "the plan, the chips, the menus and Take away say what is so"(visitor) {
    await visitor.tab("Plan");
    await visitor.sees(".stop-order", /reports goes down first, then shop-nginx, then shop-ip, then shop-fs/);
    await visitor.click("web2", ".what-if");
    await visitor.sees(".what-if .menu-list:not([hidden])", /^Bring it back(?!.*standby)/);
    await visitor.click("web1", ".what-if");
    await visitor.click("Put it in standby", ".what-if");
    await visitor.sees(".stack", "web1 is in standby");

    await visitor.paste(example("bundle"));
    await visitor.click("cache1", ".what-if");
    await visitor.click("Let it fail", ".what-if");
    await visitor.sees(".stack", "cache1");
    assert.doesNotMatch([...(await summaryOf(visitor)).values()].join(), /is blocked, and stays/);

    await visitor.paste(cib(["alder", "birch"], [primitive("till")]));
    await visitor.click("alder", ".what-if");
    await visitor.click("Cut it off", ".what-if");
    await visitor.sees(".stack", "alder");
    await visitor.settled();
    assert.equal(await visitor.text(".what-if .caret"), "alder: online\nbirch: online");

    await visitor.example("Office hours");
    await visitor.click("Settings");
    await visitor.fill("time_zone", "Asia/Tokyo");
    await visitor.click("Done");
    await visitor.click("slow", ".what-if");
    await visitor.click("Put it in standby", ".what-if");
    await visitor.click("Take away");
    await visitor.sees("dialog", "Asia/Tokyo");
  },

  async "a full swarm's filters show what is left, and a promotion's caution follows its what-if"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste("docker service create --name hog --replicas 7 --reserve-memory 4G nginx\n");
    await visitor.sees(".summary", /pending/);
    await visitor.tab("Filters");
    await visitor.sees(".grid tbody", /0 of 3/);

    await visitor.paste(example("promoted-database"));
    for (const [node, fix] of Object.entries({ db3: ".fix:has(.caution)", db2: ".fix" })) {
      await visitor.clickCell("promotion", node);
      await visitor.click(`I want it on ${node}`);
      await visitor.click("Try it", fix);
    }
    await visitor.sees(".what-if .caution", "can lose data");
    await visitor.click("Take away");
    await visitor.sees("dialog .caution", "can lose data");
    await visitor.sees("dialog", "is permanent");
  },
});
