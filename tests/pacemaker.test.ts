import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { cib, example, numbered, onDisk, primitive } from "./support/inputs";

journeys({
  async "editing a score changes the chosen node"(visitor) {
    await visitor.open(onDisk("cib.xml", example("no-failback")));
    await visitor.seesCell("share-fs", "nas2", /300 chosen now/);
    await visitor.retype('score="250"', 'score="350"');
    await visitor.seesCell("share-fs", "nas1", /350 chosen/);
    await visitor.seesCell("share-fs", "nas2", /300 outscored now/);
    await visitor.sees(".summary", /share.*nas1/);
  },

  async "a cell lists its steps, and a step leads to its line"(visitor) {
    // An emoji is two units in the editor and four bytes in the engine.
    await visitor.paste(`<!-- ${"😀".repeat(80)} -->\r\n${example("no-failback").replaceAll("\n", "\r\n")}`);
    await visitor.clickCell("share-fs", "nas1");
    await visitor.sees(".waterfall", /share-prefers-nas1.*\+250/);
    assert.ok((await visitor.count(".waterfall .bar.up")) > 0);
    await visitor.click("line", ".waterfall");
    await visitor.sees(".cm-spotlight-line", '<rsc_location id="share-prefers-nas1"');
  },

  async "a source line leads to its cell"(visitor) {
    await visitor.retype("mailer-prefers-web1", "mailer-likes-web1");
    await visitor.settled();
    await visitor.press("ArrowLeft");
    await visitor.sees(".details h2", "mailer on web1");
    await visitor.sees('.grid td[aria-selected="true"]', "chosen");
  },

  async "the summary leads to why a resource stops"(visitor) {
    await visitor.click("reports", ".summary");
    await visitor.sees(".details .answer", "reports");
    await visitor.sees(".details", "reports-avoid-spare");
    await visitor.sees(".details", "reports-with-shop");
  },

  async "a leftover ban is a problem, marked in the editor"(visitor) {
    await visitor.tab("Problems");
    await visitor.sees(".panel .findings", "cli-ban-shop-on-web1");
    await visitor.click("line", ".panel .findings");
    await visitor.sees(".cm-spotlight-line", "cli-ban-shop-on-web1");
    await visitor.sees(".cm-lintRange", "cli-ban-shop-on-web1");
  },

  async "the graph leads to resources and to constraints"(visitor) {
    await visitor.tab("Graph");
    await visitor.click("reports", ".graph");
    await visitor.sees(".details h2", "reports");
    await visitor.click("order", ".graph");
    await visitor.sees(".cm-spotlight-line", "shop-then-reports");
  },

  async "the plan shows what interrupts a service"(visitor) {
    await visitor.tab("Plan");
    await visitor.sees(".plan", /move interruptsshop-nginxweb2 → spare/);
    await visitor.sees(".plan", /stop interruptsreportsweb2/);
  },

  async "what-ifs stack up, are undone singly and are taken away"(visitor) {
    await visitor.click("Try without it", ".details");
    await visitor.seesCell("shop-fs", "web1", "chosen");
    await visitor.sees(".grid del", "spare");
    await visitor.click("web1", ".what-if");
    await visitor.click("Put it in standby", ".what-if");
    await visitor.seesCell("shop-fs", "spare", "chosen");

    await visitor.click("Take away");
    await visitor.sees("dialog", /pcs constraint .*cli-ban-shop-on-web1.*pcs node standby web1/s);
    const edited = await visitor.saves(() => visitor.click("Save", "dialog"));
    assert.match(edited, /shop-prefers-web1/);
    assert.doesNotMatch(edited, /cli-ban-shop-on-web1/);
    await visitor.click("Close", "dialog");

    await visitor.click("Undo: web1");
    await visitor.seesCell("shop-fs", "web1", "chosen");
    await visitor.click("Undo all");
    await visitor.seesCell("shop-fs", "web1", "banned");
  },

  async "it fails over, the node returns, and stickiness keeps it away"(visitor) {
    await visitor.paste(example("no-failback").replace('node="nas1" score="250"', 'node="nas2" score="250"'));
    await visitor.click("nas2", ".what-if");
    await visitor.click("Let it fail", ".what-if");
    await visitor.seesCell("share-fs", "nas1", "chosen");
    await visitor.click("Then");
    await visitor.click("nas2", ".what-if");
    await visitor.click("Bring it back", ".what-if");
    await visitor.seesCell("share-fs", "nas1", /300 chosen now/);
    await visitor.seesCell("share-fs", "nas2", /250 outscored/);
  },

  async "a what-if from the form is set aside when an edit takes its subject away"(visitor) {
    await visitor.click("Something else");
    await visitor.fill("Change", "rescore");
    await visitor.fill("constraint", "mailer-prefers-web1");
    await visitor.fill("score", "-500");
    await visitor.press("Enter");
    await visitor.seesCell("mailer", "spare", "chosen");
    await visitor.retype("mailer-prefers-web1", "renamed");
    await visitor.sees(".what-if", "not applied");
    await visitor.seesCell("mailer", "web1", "chosen");
  },

  async "a promotion score that a bare configuration cannot show is one click away"(visitor) {
    await visitor.click("Clear");
    await visitor.paste(
      "node a\nnode b\nprimitive db ocf:mine:mirror\nms db-clone db\nproperty stonith-enabled=false\n",
    );
    await visitor.click("db-clone", ".grid");
    await visitor.click("Try setting it", ".details");
    await visitor.seesCell("db-clone", "a", "promoted");
  },

  async "a fix that is offered works"(visitor) {
    await visitor.click("I want it on web1");
    await visitor.sees(".fix .command", /pcs .*cli-ban-shop-on-web1/);
    await visitor.click("Try it", ".fix");
    await visitor.seesCell("shop-nginx", "web1", "chosen");
  },

  async "a search for a fix can be cancelled, and begun again"(visitor) {
    await visitor.neverHearsBack("fixes");
    await visitor.click("I want it on web1");
    await visitor.page.locator("button::-p-text(Cancel)").click();
    await visitor.click("I want it on web1");
    await visitor.sees(".fix .command", /pcs .*cli-ban-shop-on-web1/);
  },

  async "a fix that removes a colocation comes with a caution, which goes wherever its what-ifs go"(visitor) {
    await visitor.clickCell("reports", "web1");
    await visitor.click("I want it on web1");
    const caution = /caution reports-with-shop may be there because/;
    await visitor.sees(".fixes", caution);
    await visitor.click("Try it", ".fix:has(.caution)");
    await visitor.sees(".what-if", caution);
    await visitor.click("Take away");
    await visitor.sees("dialog .caution", caution);
    await visitor.sees("dialog .command pre", /^# Caution: reports-with-shop may be there because/m);
    await visitor.click("Close", "dialog");
    await visitor.click("Undo", "header");
    await visitor.seesNo(".what-if .caution");
  },

  async "the sweep names what is down before any failure"(visitor) {
    await visitor.tab("Failures");
    await visitor.sees(".panel", /Down even before a failure:\s*reports/);
  },

  async "the sweep finds the machine that a failure costs"(visitor) {
    await visitor.example("No room to fail");
    await visitor.seesCell("vm-build", "kvm1", "lost");
    await visitor.seesCell("vm-database", "kvm1", "moves");
    await visitor.clickCell("vm-build", "kvm1");
    await visitor.sees(".reasons", /If kvm1 fails.*vm-build: \w/);
    await visitor.click("Show only losses");
    await visitor.sees(".grid tbody th", /^vm-build$/);
    await visitor.fill("Fail", "rack");
    await visitor.seesCell("vm-database", "rack=a", "lost");
  },

  async "a long sweep shows its progress and can be cancelled"(visitor) {
    const resources = numbered(20, (number) => primitive(`r${number}`));
    await visitor.paste(
      cib(
        numbered(60, (number) => `n${number}`),
        resources,
      ),
    );
    await visitor.tab("Failures");
    await visitor.settled();
    // A click from outside the page might come after the sweep has ended.
    await visitor.page.$eval(".panel", (panel) => {
      new MutationObserver((_, observer) => {
        if (!/Tried \d+ of 1830/.test(panel.textContent)) return;
        observer.disconnect();
        panel.querySelector<HTMLElement>(".verdict button")?.click();
      }).observe(panel, { subtree: true, childList: true, characterData: true });
    });
    await visitor.click("and each pair");
    await visitor.sees(".verdict", /Cancelled after \d+ of 1830 failures/);
  },

  async "the timeline and the settings move the clock"(visitor) {
    await visitor.example("Office hours");
    await visitor.sees(".timeline li:first-child", /2026-03-11.18:00.*batch.*fast/);
    await visitor.click("Go to this time");
    await visitor.tab("Scores");
    await visitor.seesCell("batch", "fast", "chosen");
    await visitor.click("Undo all");
    await visitor.seesCell("batch", "slow", "chosen");

    await visitor.click("Settings");
    await visitor.fill("time_zone", "Asia/Tokyo");
    await visitor.fill("Release", "2.1");
    await visitor.click("Done");
    await visitor.seesCell("batch", "fast", "chosen");
    await visitor.sees("header", "Pacemaker 2.1");
  },

  async "several files are compared in the order of their numbers"(visitor) {
    const before = example("no-failback");
    await visitor.open(onDisk("pe-input-10", before.replace('"250"', '"900"')), onDisk("pe-input-9", before));
    await visitor.sees(".timeline h2", "pe-input-9 → pe-input-10");
    await visitor.sees(".shift", /share.*nas1.*because.*share-prefers-nas1/);
    await visitor.click("pe-input-9", ".files");
    await visitor.tab("Scores");
    await visitor.seesCell("share-fs", "nas2", "chosen");
  },

  async "a cluster's own scores are verified, and the cell that differs is marked"(visitor) {
    await visitor.paste(example("no-failback"));
    await visitor.paste(
      "native_color: share-fs allocation score on nas1: 250\nnative_color: share-fs allocation score on nas2: 777\n",
    );
    await visitor.sees(".panel .list tbody", /^share-fs nas2.*777/);
    await visitor.tab("Scores");
    await visitor.seesCell("share-fs", "nas2", "≠ 777");
    await visitor.seesCell("share-fs", "nas1", /^[^≠]+$/);
  },
});
