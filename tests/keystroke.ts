// Times the page from a keystroke to the repainted table: node --import tsx tests/keystroke.ts CIB [REQUIREMENT...]
//
// It finds a score in the CIB that shows in the table, and types a digit after it and takes it away again. It prints one
// line of JSON, in milliseconds. `engine_ms` is the median wait for the worker, and `calls_ms` that of each question.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { KeyInput } from "puppeteer-core";
import type { Request } from "../web/src/engine/protocol";
import { BROWSERS, PAGE } from "./support/browser";
import { Visitor } from "./support/visitor";

const EDITS = 20;
const SCORES_TRIED = 12;
/** As between the keys of someone who looks at each result. */
const PAUSE_MS = 400;

interface Timing {
  /** Absent until the table has changed. */
  total?: number;
  calls: Record<string, number>;
}

declare global {
  interface Window {
    timing?: Timing;
  }
}

/** Runs in the page. A message that is posted in an animation frame arrives once that frame is painted. */
function timeEachKey(): void {
  const { postMessage } = Worker.prototype;
  let drawing: Timing | undefined;
  Worker.prototype.postMessage = function (request: Request) {
    const [start, calls] = [performance.now(), drawing?.calls ?? {}];
    this.addEventListener(
      "message",
      ({ timeStamp }) => Object.assign(calls, { [request.method]: (calls[request.method] ?? 0) + timeStamp - start }),
      { once: true },
    );
    postMessage.call(this, request);
  };

  let observer: MutationObserver | undefined;
  addEventListener(
    "keydown",
    ({ timeStamp }) => {
      const timing: Timing = { calls: {} };
      window.timing = drawing = timing;
      const before = document.querySelector(".grid")?.textContent;
      observer?.disconnect();
      observer = new MutationObserver(() => {
        if (document.querySelector(".grid")?.textContent === before) return;
        observer?.disconnect();
        drawing = undefined;
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener("message", () => Object.assign(timing, { total: performance.now() - timeStamp }));
        port1.start();
        requestAnimationFrame(() => port2.postMessage(null));
      });
      observer.observe(document.querySelector(".panel") ?? document, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    },
    { capture: true },
  );
}

async function time(visitor: Visitor, key: KeyInput): Promise<Timing | undefined> {
  await visitor.press(key);
  await sleep(PAUSE_MS);
  await visitor.settled();
  return visitor.page.evaluate(() => window.timing);
}

/** Leaves the cursor after the digits of a score that the table shows. */
async function findScore(visitor: Visitor, cib: string): Promise<void> {
  for (const [text] of [...cib.matchAll(/ id="[^<>\n]* score="\d{1,4}(?=")/g)].slice(0, SCORES_TRIED)) {
    await visitor.select(text);
    await time(visitor, "ArrowRight");
    const [typed, deleted] = [await time(visitor, "5"), await time(visitor, "Backspace")];
    if (typed?.total && deleted?.total) return;
  }
  assert.fail("no edit of a score changes the table");
}

function median(times: number[]): number {
  return round(times.toSorted((a, b) => a - b)[times.length >> 1] ?? 0);
}

function round(time: number): number {
  return Math.round(time * 10) / 10;
}

const [path = assert.fail("name a CIB"), ...requirements] = process.argv.slice(2);
const browser = await BROWSERS.chromium();
try {
  const visitor = new Visitor(await browser.newPage());
  await visitor.visit(PAGE);
  await visitor.click("Clear");
  await visitor.open(path);
  await visitor.page.waitForSelector(".grid");
  if (requirements.length > 0) {
    await visitor.paste(requirements.join("\n"));
    await visitor.page.waitForSelector(".ruled");
    await visitor.tab("Scores");
  }
  await visitor.page.evaluate(timeEachKey);
  await findScore(visitor, readFileSync(path, "utf8"));

  const timings: Required<Timing>[] = [];
  for (let edit = 0; edit < EDITS; edit++) {
    const { total, calls = {} } = (await time(visitor, edit % 2 ? "Backspace" : "5")) ?? {};
    assert.ok(total, "each edit should change the table");
    timings.push({ total, calls });
  }
  const totals = timings.map(({ total }) => total);
  const methods = [...new Set(timings.flatMap(({ calls }) => Object.keys(calls)))];
  const result = {
    best_ms: round(Math.min(...totals)),
    median_ms: median(totals),
    edits: EDITS,
    engine_ms: median(timings.map(({ calls }) => Object.values(calls).reduce((a, b) => a + b, 0))),
    calls_ms: Object.fromEntries(methods.map((name) => [name, median(timings.map(({ calls }) => calls[name] ?? 0))])),
  };
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
