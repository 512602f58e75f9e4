// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a stack file's variables look like that

import { journeys } from "./support/browser";
import { SWARM_NODES, SWARM_STACK } from "./support/inputs";
import type { Visitor } from "./support/visitor";

async function bring(visitor: Visitor, services: string): Promise<void> {
  await visitor.paste(SWARM_NODES);
  await visitor.paste(services, ".cm-content[data-slot=services]");
  await visitor.click("Settings");
  await visitor.fill("stack", "app");
  await visitor.click("Done");
}

journeys({
  async "editing a constraint changes the chosen node"(visitor) {
    await bring(visitor, "node.labels.disk == ssd");
    await visitor.seesCell("node.labels.disk == ssd", "east", "ssd passes");
    await visitor.seesCell("node.labels.disk == ssd", "west", "hdd fails");
    await visitor.tab("Placement");
    await visitor.sees('.grid td[aria-colindex="4"]', "chosen");
    await visitor.retype("ssd", "hdd", "services");
    await visitor.sees('.grid td[aria-colindex="5"]', "chosen");
    await visitor.sees('.grid td[aria-colindex="4"]', "banned");
  },

  async "pasted nodes and a stack file lead to the reason for a pending task"(visitor) {
    await bring(visitor, SWARM_STACK);
    await visitor.click("app_cache", ".summary");
    await visitor.sees(".details", "insufficient resources on 3 nodes");
    await visitor.clickCell("app_cache", "east");
    await visitor.sees(".details", /12 GiB.*8 GiB/);
    await visitor.tab("Reservations");
    await visitor.sees(".grid", "8 GiB");
    await visitor.page.click(".grid .twisty");
    await visitor.sees('.grid [aria-expanded="false"] th', "memory");
    await visitor.tab("Spread");
    await visitor.fill("Service", "app_web");
    await visitor.sees(".grid tbody", /east.*west/s);
  },

  async "a what-if drains a node"(visitor) {
    await bring(visitor, SWARM_STACK);
    await visitor.click("west", ".what-if");
    await visitor.click("Drain it", ".what-if");
    await visitor.seesCell("app_web", "east", /2 chosen/);
    await visitor.click("Take away");
    await visitor.sees("dialog", /docker node update --availability.drain west/);
  },

  async "the sweep finds the node that a service cannot do without"(visitor) {
    await bring(visitor, SWARM_STACK);
    await visitor.tab("Failures");
    await visitor.seesCell("app_db", "east", "lost");
    await visitor.seesCell("app_db", "west", "stays");
    await visitor.seesCell("app_web", "west", "moves");
  },

  async "the sweep does not vouch for nodes whose labels it was not given"(visitor) {
    await visitor.click("Clear");
    await visitor.paste(
      "ID   HOSTNAME   STATUS   AVAILABILITY\nx1   east       Ready    Active\nx2   west       Ready    Active\n",
    );
    await visitor.paste("docker service create --name db --constraint node.labels.disk==ssd postgres\n");
    await visitor.tab("Failures");
    await visitor.seesCell("db", "east", "unknown");
    await visitor.sees(".verdict", "too little to judge 2 of the 2 failures");
  },

  async "the example of a lost zone opens on the failure that it is about"(visitor) {
    await visitor.example("Losing a zone");
    await visitor.sees(".verdict", "A service is lost in");
  },

  async "a fix that is offered works"(visitor) {
    await bring(visitor, SWARM_STACK);
    await visitor.clickCell("app_web", "boss");
    await visitor.click("I want it on boss");
    await visitor.sees(".fix .command", "docker ");
    await visitor.click("Try it", ".fix");
    await visitor.seesCell("app_web", "boss", "chosen");
  },

  async "nodes from the form meet a stack whose variable is asked for"(visitor) {
    await visitor.example("Empty Docker Swarm");
    await visitor.click("Node form");
    await visitor.page.type('[aria-label="Labels of node 3"]', "zone=west, disk=ssd");
    await visitor.click("Use these nodes");
    await visitor.paste(
      'services:\n  db:\n    image: postgres\n    deploy:\n      placement:\n        constraints: ["node.labels.zone == ${ZONE:?}"]\n',
    );
    await visitor.sees(".refusal", "ZONE");
    await visitor.fill("ZONE", "west");
    await visitor.seesCell("node.labels.zone == west", "node3", "west passes");
  },

  async "the node form takes up listed nodes, invents nothing, and has fields for plugins, address and engine"(
    visitor,
  ) {
    await visitor.paste(
      "ID   HOSTNAME   STATUS   AVAILABILITY\nx1   east       Ready    Active\nx2   west       Ready    Drain\n",
    );
    await visitor.click("Node form");
    await visitor.click("Address, engine labels and plugins");
    await visitor.click("Add a node");
    await visitor.page.type('[aria-label="Address of node 3"]', "192.0.2.7");
    await visitor.page.type('[aria-label="Engine labels of node 3"]', "tier=gold");
    await visitor.page.type('[aria-label="Log drivers of node 1"]', "syslog");
    await visitor.findsItAccessible("every field of the node form");
    await visitor.click("Use these nodes");
    await visitor.paste(`services:
  db:
    image: postgres
    logging: {driver: json-file}
    deploy:
      placement:
        constraints: [node.ip == 192.0.2.0/24, engine.labels.tier == gold, node.labels.disk != hdd]
`);
    await visitor.sees(".grid thead", /west\s*drain/);
    for (const test of ["node.ip == 192.0.2.0/24", "engine.labels.tier == gold", "the log driver json-file"]) {
      await visitor.seesCell(test, "node3", "passes");
    }
    await visitor.seesCell("the log driver json-file", "east", "fails");
    await visitor.seesCell("node.labels.disk != hdd", "east", "unknown");
  },

  async "the editor completes Swarm's keys"(visitor) {
    await bring(visitor, "node.labels.disk == ssd");
    await visitor.retype("node.labels.disk", "node.labels.z", "services");
    await visitor.sees(".cm-tooltip-autocomplete", "node.labels.zone");
  },
});
