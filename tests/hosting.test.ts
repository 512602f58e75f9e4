import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { journeys, SITE } from "./support/browser";
import { onDisk } from "./support/inputs";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const named = readFileSync(join(SITE, "index.html"), "utf8").match(/pkg\/[\w.]+/g) ?? [];
const LOADED = ["index.html", ...named];

journeys({
  async "the committed page opens"(visitor) {
    await visitor.visit(pathToFileURL("index.html").href);
    await visitor.sees(".grid", "chosen");
  },

  async "the single file works on its own"(visitor) {
    await visitor.visit(pathToFileURL(onDisk("alone.html", readFileSync(join(SITE, "pkg/whynode.html")))).href);
    await visitor.retype('score="50"', 'score="60"');
    await visitor.seesCell("mailer", "web1", "160");
  },

  async "the page carries its licences"(visitor) {
    await visitor.click("Settings");
    const saved = await visitor.saves(() => visitor.click("Licences"));
    for (const part of ["swarmkit", "GNU GENERAL PUBLIC LICENSE", "quick-xml", "@codemirror/view"]) {
      assert.ok(saved.includes(part), part);
    }
  },

  async "from a static host, the page loads its own files and can ask for nothing else"(visitor) {
    const asked: string[] = [];
    const server = createServer(({ url = "" }, response) => {
      const file = url.replace("/some/folder/", "");
      asked.push(file);
      if (!LOADED.includes(file)) return response.writeHead(404).end();
      return response.writeHead(200, { "content-type": TYPES[extname(file)] }).end(readFileSync(join(SITE, file)));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    try {
      await visitor.visit(`http://127.0.0.1:${(server.address() as AddressInfo).port}/some/folder/index.html`);
      await visitor.seesCell("mailer", "web1", "chosen");
      assert.deepEqual(visitor.errors, []);

      const outcome = await visitor.page.evaluate(() =>
        fetch("probe").then(
          () => "sent",
          () => "blocked",
        ),
      );
      assert.equal(outcome, "blocked");
      await visitor.visit("about:blank");
      // The browser reports the blocked request as an error.
      visitor.errors.length = 0;
      // Firefox itself looks for an icon, whatever the page says.
      assert.deepEqual(asked.filter((file) => file !== "/favicon.ico").sort(), LOADED.toSorted());
    } finally {
      server.close().closeAllConnections();
    }
  },
});
