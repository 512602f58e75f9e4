// What a new text does to those that the page holds: it replaces its like, adds to them, or is refused.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a stack file's variables look like that

import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { CRM_MON, CRMSH, example, onDisk, SWARM_NODES, SWARM_STACK } from "./support/inputs";

const PCS_CONFIG = `Cluster Name: pair
Corosync Nodes:
 a b
Pacemaker Nodes:
 a b

Resources:
  Resource: web (class=systemd type=nginx)

Location Constraints:
  Resource: web
    Constraint: web-in-east
      Rule: score=500 (id:web-in-east-rule)
        Expression: site eq east (id:web-in-east-rule-expr)

Cluster Properties:
 stonith-enabled: false
`;

const TOOL_XML = `<pacemaker-result api-version="2.30" request="crm_rule --check --output-as=xml">
  <status code="0" message="OK"/>
</pacemaker-result>`;

const INSPECTED = JSON.stringify([
  { ID: "j".repeat(25), Spec: { Name: "janitor", TaskTemplate: {}, Mode: { Replicated: { Replicas: 1 } } } },
]);

journeys({
  async "unreadable or blank text is refused with the reason, and changes nothing"(visitor) {
    await visitor.paste(CRMSH);
    await visitor.retype("70", "71");
    const attempts: [() => Promise<void>, RegExp][] = [
      [() => visitor.paste("hello"), /no form that whynode reads/],
      [() => visitor.paste(" \n"), /empty/],
      [() => visitor.paste(TOOL_XML), /tool's report/],
      [() => visitor.paste("a==b"), /other scheduler/],
      [() => visitor.pasteOver("hello"), /no form that whynode reads/],
      [() => visitor.open(onDisk("nothing.xml", "")), /nothing.xml.*empty/],
      [() => visitor.open(onDisk("a.xml", example("bundle")), onDisk("b.xml", "<cib><conf")), /b.xml.*cut short/],
    ];
    for (const [attempt, reason] of attempts) {
      await attempt();
      await visitor.sees(".toast", reason);
      await visitor.findsItAccessible("a refusal's toast");
      await visitor.click("Dismiss");
      await visitor.seesFiles("CIB");
      await visitor.seesCell("ip", "b", "71");
    }
    await visitor.paste(CRM_MON);
    await visitor.seesCell("ip", "a", /chosen now/);
    await visitor.click("Undo", "header");
    await visitor.click("Undo", "header");
    await visitor.seesCell("ip", "b", "70");
  },

  async "a text that needs mending can be opened all the same"(visitor) {
    await visitor.paste(CRMSH);
    await visitor.paste(example("no-failback").replace("</constraints>", "</constraint>"));
    await visitor.sees(".toast", /refused.*line \d+/);
    await visitor.click("Open it anyway");
    await visitor.sees(".refusal", /line \d+/);
    await visitor.retype("</constraint>", "</constraints>");
    await visitor.seesCell("share-fs", "nas2", "chosen");
  },

  async "a new version of a text keeps its status, settings and what-ifs, and another cluster keeps none"(visitor) {
    await visitor.paste(CRMSH);
    await visitor.paste(CRM_MON);
    await visitor.click("Settings");
    await visitor.fill("Release", "2.1");
    await visitor.fill("time_zone", "Asia/Tokyo");
    await visitor.click("Done");
    await visitor.click("Something else");
    await visitor.fill("Change", "quorum");
    await visitor.fill("present", "yes");
    await visitor.click("Try it", "dialog");
    await visitor.click("CIB", ".files");

    await visitor.pasteOver(CRMSH.replace("70", "80"));
    await visitor.seesCell("ip", "b", /80 outscored/);
    await visitor.paste(CRMSH.replace("70", "90"));
    await visitor.seesCell("ip", "b", /90 outscored/);
    await visitor.sees(".toast", "Replaced CIB.");
    await visitor.sees("header", "Pacemaker 2.1");
    assert.equal(await visitor.count(".stack .chip.change"), 1);
    await visitor.click("Settings");
    assert.equal(await visitor.value("time_zone"), "Asia/Tokyo");
    await visitor.click("Done");

    await visitor.paste(example("no-failback"));
    await visitor.seesFiles("CIB");
    await visitor.seesNo(".stack");
    await visitor.click("Settings");
    assert.equal(await visitor.value("time_zone"), "");
  },

  async "node attributes are added to a pcs listing, and a constraint to a CIB"(visitor) {
    await visitor.paste(PCS_CONFIG);
    await visitor.seesCell("web", "a", "chosen");
    await visitor.paste("Node Attributes:\n b: site=east\n");
    await visitor.seesCell("web", "b", /500 chosen/);

    await visitor.paste(example("no-failback"));
    await visitor.paste('<rsc_location id="more" rsc="share" node="nas1" score="100"/>');
    await visitor.sees(".toast", "Added Addition.");
    await visitor.seesCell("share-fs", "nas1", /350 chosen/);
    await visitor.paste('<rsc_location id="more" rsc="share" node="nas1" score="200"/>');
    await visitor.seesCell("share-fs", "nas1", /450 chosen/);
    await visitor.seesFiles("CIB", "Addition");
    await visitor.sees(".files", "Addition part of a configuration");
    assert.ok(!(await visitor.tabs()).includes("Compare"));
  },

  async "inspected services and .env lines are added to a stack"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste(SWARM_STACK.replace("[node.labels.disk == ssd]", '["node.labels.disk == ${DISK}"]'));
    await visitor.paste(INSPECTED);
    await visitor.sees(".grid tbody", /janitor.*db|db.*janitor/s);
    await visitor.paste("# where the data lies\nDISK=hdd\nUNUSED=1\n");
    await visitor.sees(".toast", "Set DISK.");
    await visitor.seesCell("db", "west", "chosen");
    assert.equal(await visitor.value("DISK"), "hdd");
    await visitor.seesFiles("Nodes", "Services", "Addition");
  },

  async "in an example, a snippet is an edit and a small cluster takes its place"(visitor) {
    await visitor.select('<rsc_location id="mailer-prefers-web1"');
    await visitor.press("ArrowLeft");
    await visitor.paste('<rsc_location id="more" rsc="mailer"\n node="web1" score="7"/>\n', ".cm-content");
    await visitor.seesCell("mailer", "web1", "157");
    await visitor.undo();
    await visitor.paste("primitive lone Dummy\nprimitive other Dummy\n", ".cm-content");
    await visitor.sees("header", "2 resources");
    await visitor.undo();
    await visitor.paste(CRMSH, ".cm-content");
    await visitor.seesCell("ip", "b", "70");
    await visitor.seesFiles("CIB");
  },

  async "an example gives way whole, and its stack's name does not outlive its stack"(visitor) {
    await visitor.example("A forgotten prefix");
    await visitor.paste(SWARM_STACK);
    await visitor.sees(".files", "Nodes empty");
    await visitor.paste(SWARM_NODES);
    await visitor.seesCell("db", "east", "chosen");

    await visitor.example("A forgotten prefix");
    await visitor.retype("replicas: 4", "replicas: 5", "services");
    await visitor.seesCell("shop_web", "Outcome", "5 of 5");
    await visitor.pasteOver(SWARM_STACK, "services");
    await visitor.seesCell("db", "birch", "chosen");

    await visitor.example("A post-mortem");
    await visitor.click("Earlier");
    await visitor.sees(".archive-bar", "state 13 of 14");
    await visitor.add(onDisk("mine.crm", CRMSH));
    await visitor.seesFiles("mine.crm");
    await visitor.seesNo(".archive-bar, .toast, .intro");
  },

  async "scores that are pasted in the midst of a text become a file, and a piece of the text stays an edit"(visitor) {
    await visitor.paste(CRMSH);
    await visitor.select("rsc_defaults");
    await visitor.press("ArrowLeft");
    await visitor.paste("primitive web Dummy\nlocation web-on-a web 5: a\n", ".cm-content");
    await visitor.seesCell("web", "a", "5 chosen");
    // A file chooser leaves the focus on its field.
    await visitor.paste(CRM_MON, "header input[type=file]");
    await visitor.seesFiles("CIB", "Status");
    const scores = "native_color: ip allocation score on a: 100\nnative_color: ip allocation score on b: 777\n";
    await visitor.paste(scores, ".cm-content[data-slot=configuration]");
    await visitor.seesFiles("CIB", "Status", "Scores");
    await visitor.sees(".panel .list tbody", /^ip b.*777/);
    assert.doesNotMatch(await visitor.exported("Save CIB"), /native_color/);
  },
});
