import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { cib, primitive } from "./support/inputs";
import type { Visitor } from "./support/visitor";

const PAIR = cib(["left", "right"], [primitive("till")]);

const COROSYNC = `totem {
    version: 2
    cluster_name: shops
    key: opensesame
}
nodelist {
    node {
        name: left
        nodeid: 1
        ring0_addr: 192.0.2.1
    }
    node {
        name: right
        nodeid: 2
        ring0_addr: 192.0.2.2
    }
}
quorum {
    provider: corosync_votequorum
    auto_tie_breaker: 1
}
`;

async function cutOff(visitor: Visitor, node: string): Promise<void> {
  await visitor.click("Split…");
  await visitor.click(node, "dialog");
  await visitor.findsItAccessible("choosing a split");
  await visitor.click("Split it");
}

journeys({
  async "a split is chosen by clicking nodes, and corosync.conf decides which side goes on"(visitor) {
    await visitor.paste(PAIR);
    await cutOff(visitor, "left");
    await visitor.sees('[aria-label="The sides"]', /left\s*has quorum.*right\s*has quorum/s);
    await visitor.sees(".split-outcome", /till on left\s*runs twice.*till on right\s*runs twice/s);
    await visitor.findsItAccessible("the sides of a split");

    await visitor.paste(COROSYNC);
    await visitor.seesFiles("CIB", "Corosync");
    await visitor.sees('[aria-label="The sides"]', /left\s*has quorum.*right\s*no quorum/s);
    await visitor.seesNo(".split-outcome .badge.bad");

    await visitor.click("Share");
    const { address, payload } = await visitor.link();
    assert.doesNotMatch(payload, /opensesame/);
    await visitor.follow(address);
    await visitor.tab("Split");
    await visitor.sees('[aria-label="The sides"]', /left\s*has quorum.*right\s*no quorum/s);
  },

  async "a race shows every outcome, and one can be followed to why a node is down"(visitor) {
    await visitor.example("A fence race");
    await visitor.sees(".split", "Chance decides");
    assert.equal(await visitor.count(".split-outcome"), 3);
    await visitor.sees('[aria-label="Outcome 3"]', "no node is left");
    await visitor.click("Go on from here", '[aria-label="Outcome 2"]');
    await visitor.seesCell("web", "birch", "now");
    await visitor.click("alder", ".grid thead");
    await visitor.sees(".details .answer", /alder.*fenced/);
  },

  async "the sweep tries splits on request, and leads to the one that runs a service twice"(visitor) {
    await visitor.paste(PAIR);
    await visitor.tab("Failures");
    await visitor.sees(".verdict", "No service is lost");
    await visitor.click("and splits");
    await visitor.sees(".verdict", "runs twice");
    await visitor.page.click(".grid td.fate.bad");
    await visitor.click("Try it as a what-if");
    await visitor.sees(".split-outcome", "runs twice");
  },

  async "what is assumed of quorum holds for every what-if, and goes with a link"(visitor) {
    await visitor.paste(PAIR);
    await visitor.click("Settings");
    await visitor.fill("Quorum", "majority");
    await visitor.click("Done");
    await cutOff(visitor, "right");
    await visitor.sees('[aria-label="The sides"]', /no quorum.*no quorum/s);
    await visitor.click("Share");
    await visitor.follow((await visitor.link()).address);
    await visitor.tab("Split");
    await visitor.sees('[aria-label="The sides"]', /no quorum.*no quorum/s);
  },
});
