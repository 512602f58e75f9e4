// Starts the browsers, and gives each journey a fresh page in each.
//
// WHYNODE_SITE names the built site. WHYNODE_BROWSERS narrows the run to `chromium` or `firefox`.

import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer, { type Browser } from "puppeteer-core";
import { Visitor } from "./visitor";

export const SITE = resolve(process.env.WHYNODE_SITE ?? "target/page");
export const PAGE = pathToFileURL(resolve(SITE, "index.html")).href;

const MINUTE = 60_000;
const COMMON = { timeout: 3 * MINUTE, protocolTimeout: 3 * MINUTE, defaultViewport: { width: 1440, height: 900 } };

export const BROWSERS = {
  chromium: () =>
    puppeteer.launch({
      ...COMMON,
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--disable-gpu", "--disable-quic", "--disable-component-update"].concat(
        // Chromium will not start as root with its sandbox on.
        process.getuid?.() === 0 ? "--no-sandbox" : [],
      ),
    }),
  firefox: () =>
    puppeteer.launch({
      ...COMMON,
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox",
      // Puppeteer switches this off, which would hide what fails for a user on file://.
      extraPrefsFirefox: { "security.fileuri.strict_origin_policy": true },
    }),
};

/**
 * Each runs in each browser, starting at the page's first example. It may not raise an error in the page, and axe-core
 * must find nothing where it ends. Every second one runs in the dark.
 */
export function journeys(all: Record<string, (visitor: Visitor) => Promise<void>>): void {
  for (const [name, launch] of Object.entries(BROWSERS)) {
    if (!(process.env.WHYNODE_BROWSERS ?? name).includes(name)) continue;
    describe(name, () => {
      let browser: Browser;
      before(async () => {
        browser = await launch();
      });
      after(() => browser?.close());
      for (const [position, [title, journey]] of Object.entries(all).entries()) {
        it(title, { timeout: 6 * MINUTE }, async () => {
          const visitor = new Visitor(await browser.newPage());
          try {
            await visitor.visit(PAGE);
            await visitor.sees(".grid", "shop");
            if (position % 2 === 1) await visitor.useTheme("dark");
            await journey(visitor);
            if (visitor.page.url() !== "about:blank") await visitor.findsItAccessible("the journey's end");
            assert.deepEqual(visitor.errors, []);
          } finally {
            await visitor.page.close();
          }
        });
      }
    });
  }
}
