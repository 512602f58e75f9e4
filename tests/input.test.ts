import assert from "node:assert/strict";
import { it } from "node:test";
import { gzipSync } from "node:zlib";
import { isLonger, MOST_LINES } from "../web/src/base/lines";
import { journeys } from "./support/browser";
import { cib, example, numbered, onDisk, primitive } from "./support/inputs";
import { eventually } from "./support/visitor";

it("lines are counted whatever their ends, and a last line end starts no line", () => {
  for (const end of ["\n", "\r\n", "\r"]) {
    assert.equal(isLonger(`a${end}b${end}`, 2), false);
    assert.equal(isLonger(`a${end}b${end}c`, 2), true);
  }
});

journeys({
  async "half-typed input is marked, and the last good table stays, dimmed"(visitor) {
    await visitor.retype('score="50"/>', 'score="7');
    await visitor.sees(".refusal", /error.*line \d+/);
    await visitor.page.waitForSelector(".cm-lintRange-error, .cm-lintPoint-error");
    await visitor.sees(".stale .grid", "mailer");
    await visitor.page.keyboard.type('0"/>');
    await visitor.seesNo(".stale, .refusal");
    await visitor.seesCell("mailer", "web1", "170");
  },

  async "a crashed worker is replaced, and the text is kept"(visitor) {
    await visitor.page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function () {
        Worker.prototype.postMessage = postMessage;
        this.terminate();
        this.dispatchEvent(new ErrorEvent("error", { message: "out of memory", cancelable: true }));
      };
    });
    await visitor.retype('score="50"', 'score="60"');
    await visitor.seesCell("mailer", "web1", "160");
    await visitor.sees(".cm-content", 'score="60"');
  },

  async "a question that does not end gives way to an edit, and is asked again"(visitor) {
    await visitor.neverHearsBack("plan");
    await visitor.tab("Plan");
    await visitor.retype('rsc="mailer" node="web1"', 'rsc="mailer" node="spare"');
    await visitor.sees(".plan", "shop-nginx");
    await visitor.tab("Scores");
    await visitor.seesCell("mailer", "spare", "50");
  },

  async "input past a limit is refused by name, and the page goes on"(visitor) {
    await visitor.open(onDisk("spaces.gz", gzipSync(Buffer.alloc(64 * 2 ** 20 + 1, " "), { level: 1 })));
    await visitor.sees(".toast", /spaces.gz.*limit of 67108864 bytes/);
    await visitor.open(onDisk("lines.gz", gzipSync(Buffer.alloc(MOST_LINES + 1, "\n"))));
    await visitor.sees(".toast", /lines.gz.*limit of 5000000 lines/);
    await visitor.seesCell("mailer", "web1", "chosen");
    await visitor.paste(cib(["a"], [primitive("deep", "<a>".repeat(200) + "</a>".repeat(200))]));
    await visitor.sees(".toast", "limit of 100 levels of nesting");
    await visitor.paste(example("no-failback"));
    await visitor.seesCell("share-fs", "nas2", "chosen");
  },

  async "packed files are dropped or opened, and replaced text can be had back"(visitor) {
    await visitor.drop("cib.xml.gz", gzipSync(example("office-hours")));
    await visitor.seesCell("erp", "fast", "chosen");
    await visitor.open("tests/fixtures/pe-input-7.bz2");
    await visitor.seesCell("queue", "mq2", "chosen");
    await visitor.click("Undo", ".toast");
    await visitor.seesCell("erp", "fast", "chosen");

    await visitor.open(onDisk("short.gz", gzipSync(example("office-hours")).subarray(0, 200)));
    await visitor.sees(".toast", "short.gz cannot be read");
    await visitor.seesCell("erp", "fast", "chosen");
  },

  async "a whole cluster pasted in the example's editor takes its place"(visitor) {
    await visitor.paste(`[root@nas1 ~]# cibadmin -Q\n${example("no-failback")}`, ".cm-content");
    await visitor.seesCell("share-fs", "nas2", "chosen");
  },

  async "a long CIB goes to the CIB's editor, whatever its start looks like"(visitor) {
    const padding = `<!-- ${"services: x\n".repeat(200_000)} -->`;
    await visitor.open(onDisk("long.xml", padding + example("no-failback")));
    await visitor.seesCell("share-fs", "nas2", "chosen");
    assert.equal(await visitor.count(".cm-content:not([data-slot=configuration])"), 0);
  },

  async "an empty page names the command, and takes crmsh text"(visitor) {
    await visitor.click("Clear");
    await visitor.sees(".answer-side", "cibadmin -Q");
    await visitor.paste("node 1: a\nnode 2: b\nprimitive ip IPaddr2\nlocation ip-on-b ip 70: b\n");
    await visitor.seesCell("ip", "b", /70/);
  },

  async "the editor folds the status and completes names"(visitor) {
    await visitor.retype('node="web1" score="50"', 'score="50" node="sp');
    await visitor.page.keyboard.type('"');
    await visitor.seesNo(".refusal");
    await visitor.press("ArrowLeft");
    await visitor.page.keyboard.type("a");
    await visitor.sees(".cm-tooltip-autocomplete", "spare");
    await visitor.pressWithControl("End");
    await visitor.sees(".cm-content", "<status>…</status>");
  },

  async "the editor colours what is in view, and folds by indent"(visitor) {
    await visitor.sees(".tok-comment", "Somebody moved the shop");
    await visitor.sees(".tok-name", "rsc_location");
    await visitor.sees(".tok-key", "score");
    await visitor.sees(".tok-string", '"shop-prefers-web1"');
    await visitor.sees(".tok-word", '"shop-prefers-web1"');
    await visitor.select("<nodes>");
    await visitor.page.keyboard.down("Shift");
    await visitor.pressWithControl("BracketLeft");
    await visitor.page.keyboard.up("Shift");
    await visitor.sees(".cm-content", "<nodes>…</nodes>");
  },

  async "a terminal's escape sequences in a paste do not reach the editor"(visitor) {
    await visitor.paste(cib(["alder"], [primitive("web")]).replace("<nodes>", "<no\x1b[0mdes>"));
    await visitor.seesCell("web", "alder", "chosen");
    await visitor.sees(".cm-content", "<nodes>");
  },

  async "names from the input stay text"(visitor) {
    const name = "<img src=x onerror=alert(1)>";
    await visitor.paste(cib([name.replace("<", "&lt;"), "=cmd()"], [primitive("web")]));
    await visitor.clickCell("web", name);
    await visitor.sees(".details", name);
    assert.equal(await visitor.count("img[src]"), 0);
    assert.match(await visitor.exported("HTML"), /&lt;img/);
    assert.match(await visitor.exported("CSV"), /'=cmd\(\)/);
    assert.match(await visitor.exported("Markdown"), /\| *web/);
    assert.ok(JSON.stringify(JSON.parse(await visitor.exported("JSON"))).includes(name));
  },

  async "a large table draws only what is in view"(visitor) {
    const resources = numbered(600, (number) => primitive(`r${number}`));
    await visitor.paste(
      cib(
        numbered(60, (number) => `n${number}`),
        resources,
      ),
    );
    await visitor.seesCell("r1", "n1", "chosen");
    await visitor.page.focus(".grid table");
    await visitor.pressWithControl("End");
    await visitor.sees(".grid tbody", "r600");
    await visitor.press("End");
    await eventually(async () => assert.equal(await visitor.count('.grid [aria-colindex="62"].cursor'), 1));
    await visitor.seesCell("r600", "n60", /\d/);
    assert.ok((await visitor.count(".grid td")) < 1000);

    await visitor.page.type("input[type=search]", "r599");
    await visitor.sees(".grid tbody th", /^r599$/);
  },
});
