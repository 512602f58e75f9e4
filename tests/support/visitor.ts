// What a person does on the page, and what they see. Every step waits for its condition; none waits for a time.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inflateRawSync } from "node:zlib";
import type Axe from "axe-core";
import type { ElementHandle, KeyInput, Page } from "puppeteer-core";
import type { Request } from "../../web/src/engine/protocol";

const PATIENCE_MS = 1000 * Number(process.env.WHYNODE_PATIENCE ?? 90);

declare global {
  interface Window {
    axe?: typeof Axe;
    saved?: Blob[];
  }
}

/** Repeats a check until it passes. When patience ends, its last failure is the test's. */
export async function eventually<Value>(check: () => Promise<Value>): Promise<Value> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

export function payloadOf(link: string): string {
  return inflateRawSync(Buffer.from(link.split("#whynode=1.")[1] ?? "", "base64url")).toString();
}

function assertHolds(text: string, wanted: string | RegExp, where: string): void {
  const holds = typeof wanted === "string" ? text.includes(wanted) : wanted.test(text);
  assert.ok(holds, `${where} should hold ${wanted}, but holds:\n${text.slice(0, 2000)}`);
}

export class Visitor {
  readonly errors: string[] = [];
  /** What the visitor answers when the browser asks whether to leave the page. */
  staysWhenAsked = false;
  timesAsked = 0;

  constructor(readonly page: Page) {
    page.setDefaultTimeout(Math.max(PATIENCE_MS, 60_000));
    page.on("dialog", (dialog) => {
      this.timesAsked += 1;
      // Firefox's driver may have answered already.
      (this.staysWhenAsked ? dialog.dismiss() : dialog.accept()).catch(() => {});
    });
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  async visit(address: string): Promise<void> {
    await this.page.goto(address);
    if (address !== "about:blank") await this.page.waitForSelector("header");
  }

  async useTheme(theme: "light" | "dark"): Promise<void> {
    await this.page.evaluate((theme) => document.documentElement.style.setProperty("color-scheme", theme), theme);
  }

  text(selector: string): Promise<string> {
    return this.page.$$eval(selector, (all) => all.map((element) => element.textContent).join("\n"));
  }

  count(selector: string): Promise<number> {
    return this.page.$$eval(selector, (all) => all.length);
  }

  sees(selector: string, wanted: string | RegExp): Promise<void> {
    return eventually(async () => assertHolds(await this.text(selector), wanted, selector));
  }

  seesNo(selector: string): Promise<void> {
    return eventually(async () => assert.equal(await this.count(selector), 0, `${selector} should be gone`));
  }

  /** Until the engine has no question left and the page has drawn its answers. */
  async settled(): Promise<void> {
    await eventually(async () => {
      await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
      assert.equal(await this.count(".busy:not([hidden]), .waiting"), 0, "the page should come to rest");
    });
  }

  /** Clicks the first visible control under `within` whose name starts with `label`. */
  async click(label: string, within = "body"): Promise<void> {
    await eventually(async () => {
      await this.settled();
      const found = await this.page.evaluateHandle(
        (label, within) => {
          const controls = [...document.querySelectorAll(`${within} :is(button:enabled, label, summary, th)`)];
          const fitting = controls.filter((control) => {
            const name = control.getAttribute("aria-label") ?? control.textContent;
            return control.checkVisibility() && name?.replace(/^\W+/, "").startsWith(label);
          });
          return fitting[0];
        },
        label,
        within,
      );
      const control = found.asElement();
      assert.ok(control, `${within} should have a control "${label}", but holds:\n${await this.text(within)}`);
      await (control as ElementHandle).click();
    });
  }

  tab(title: string): Promise<void> {
    return this.click(title, "[role=tablist]");
  }

  async example(title: string): Promise<void> {
    await this.click("Examples");
    await this.click(title, ".menu-list");
  }

  async press(...keys: KeyInput[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  pressWithControl(key: KeyInput): Promise<void> {
    return this.pressWith(process.platform === "darwin" ? "Meta" : "Control", key);
  }

  async pressWith(modifier: KeyInput, key: KeyInput): Promise<void> {
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
  }

  undo(): Promise<void> {
    return this.pressWithControl("z");
  }

  async redo(): Promise<void> {
    await this.page.keyboard.down("Shift");
    await this.pressWithControl("Z");
    await this.page.keyboard.up("Shift");
  }

  /** Whether the page would have the browser ask before it is left. */
  objectsToLeaving(): Promise<boolean> {
    return this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  value(name: string): Promise<string> {
    return this.page.$eval(`:is(input, select)[name="${name}"]`, (field) => (field as HTMLInputElement).value);
  }

  /** Types in a field, or chooses in a list, by its name. */
  async fill(name: string, value: string): Promise<void> {
    const field = await this.page.waitForSelector(`:is(input, select)[name="${name}"]`);
    assert.ok(field);
    if (await field.evaluate((element) => element instanceof HTMLSelectElement)) {
      assert.deepEqual(await field.select(value), [value]);
    } else {
      await field.focus();
      await this.pressWithControl("a");
      await field.type(value);
    }
  }

  /** A test has no clipboard of its own, so it sends the event that a paste would. */
  async paste(text: string, selector = "body"): Promise<void> {
    const slot = /data-slot=(\w+)/.exec(selector)?.[1];
    if (slot) await this.editor(slot);
    await this.page.$eval(
      selector,
      (target, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", text);
        const event = new Event("paste", { bubbles: true, cancelable: true });
        target.dispatchEvent(Object.assign(event, { clipboardData }));
      },
      text,
    );
    await this.settled();
  }

  /** Selects all of an editor's text, and pastes over it. */
  async pasteOver(text: string, slot = "configuration"): Promise<void> {
    await (await this.editor(slot)).focus();
    await this.pressWithControl("a");
    await this.paste(text, `.cm-content[data-slot=${slot}]`);
  }

  /** The editor, with a file of this kind in it. */
  editor(slot: string): Promise<ElementHandle> {
    return eventually(async () => {
      const selector = `.cm-content[data-slot=${slot}]`;
      if ((await this.count(selector)) === 0) await this.page.click(`.file[data-kind=${slot}]`);
      return (await this.page.$(selector)) ?? assert.fail(`the editor should hold ${slot}`);
    });
  }

  seesFiles(...names: string[]): Promise<void> {
    return eventually(async () => assert.deepEqual((await this.text(".files .name")).split("\n"), names));
  }

  tabs(): Promise<string[]> {
    return this.page.$$eval("[role=tab]", (all) => all.map((tab) => tab.firstChild?.textContent ?? ""));
  }

  hasFocusIn(selector: string): Promise<void> {
    return eventually(async () => {
      const [isThere, html] = await this.page.evaluate(
        (selector) => [document.activeElement?.closest(selector) !== null, document.activeElement?.outerHTML],
        selector,
      );
      assert.ok(isThere, `the focus should be in ${selector}, but is on ${String(html).slice(0, 200)}`);
    });
  }

  exported(item: string): Promise<string> {
    return this.saves(async () => {
      await this.click("Export");
      await this.click(item, ".menu-list");
    });
  }

  /** The link in the open Share dialog, and the JSON that it holds. */
  async link(): Promise<{ address: string; payload: string }> {
    await this.settled();
    await this.page.waitForSelector(".result:not([inert]) .share-link");
    const address = await this.page.$eval("input.share-link", (input) => input.value);
    return { address, payload: payloadOf(address) };
  }

  async follow(address: string): Promise<void> {
    await this.visit("about:blank");
    await this.visit(address);
    await this.settled();
  }

  async drop(name: string, bytes: Uint8Array): Promise<void> {
    await this.page.$eval(
      ".cm-content",
      (target, name, bytes) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        target.dispatchEvent(Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer }));
      },
      name,
      [...bytes],
    );
  }

  async open(...paths: string[]): Promise<void> {
    const input = await this.page.$("header input[type=file]");
    assert.ok(input);
    await input.uploadFile(...paths);
  }

  /** Opens the files beside those that are held, as the Add menu does. */
  async add(...paths: string[]): Promise<void> {
    const input = await this.page.$(".pane-bar input[name=add]");
    assert.ok(input);
    await input.uploadFile(...paths);
  }

  /** Selects a text with the editor's own search. */
  async select(text: string, slot = "configuration"): Promise<void> {
    await (await this.editor(slot)).focus();
    await this.pressWithControl("f");
    await this.page.waitForSelector(".cm-search input:focus");
    await this.page.keyboard.type(text);
    await this.press("Enter", "Escape");
    await eventually(async () => assert.equal(await this.page.evaluate(() => String(getSelection())), text));
  }

  async retype(old: string, typed: string, slot = "configuration"): Promise<void> {
    await this.select(old, slot);
    await this.page.keyboard.type(typed);
  }

  /** The selector of the cell where a row and a column meet. */
  private cell(row: string, column: string): Promise<string> {
    return this.page.$eval(
      ".grid",
      (grid, row, column) => {
        const [head, name] = [`thead th`, `tbody th`].map((selector, index) =>
          [...grid.querySelectorAll(selector)].find(
            (cell) => (cell.querySelector(".name") ?? cell).textContent === [column, row][index],
          ),
        );
        if (!head || !name) throw new Error(`no cell for ${row} and ${column} in: ${grid.textContent}`);
        const rowIndex = name.parentElement?.getAttribute("aria-rowindex");
        return `.grid [aria-rowindex="${rowIndex}"] [aria-colindex="${head.getAttribute("aria-colindex")}"]`;
      },
      row,
      column,
    );
  }

  seesCell(row: string, column: string, wanted: string | RegExp): Promise<void> {
    return eventually(async () =>
      assertHolds(await this.text(await this.cell(row, column)), wanted, `${row} on ${column}`),
    );
  }

  async clickCell(row: string, column: string): Promise<void> {
    await this.settled();
    await eventually(async () => this.page.click(await this.cell(row, column)));
  }

  /** The next question of this kind does not reach the engine, as if it took for ever. */
  async neverHearsBack(method: Request["method"]): Promise<void> {
    await this.page.evaluate((method) => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function (request: Request) {
        if (request.method === method) Worker.prototype.postMessage = postMessage;
        else postMessage.call(this, request);
      };
    }, method);
  }

  /** The text of the file that an action offers to save. */
  async saves(action: () => Promise<void>): Promise<string> {
    await this.page.evaluate(() => {
      const saved: Blob[] = [];
      window.saved = saved;
      const { createObjectURL } = URL;
      // A worker that is replaced meanwhile needs a real address for its script.
      URL.createObjectURL = (blob) => {
        if (blob instanceof Blob && blob.type !== "text/javascript") saved.push(blob);
        return createObjectURL(blob);
      };
      HTMLAnchorElement.prototype.click = () => {};
    });
    await action();
    return eventually(async () => {
      const text = await this.page.evaluate(() => window.saved?.[0]?.text());
      assert.ok(text, "a file should be offered");
      return text;
    });
  }

  async findsItAccessible(view: string): Promise<void> {
    await this.settled();
    if (!(await this.page.evaluate(() => "axe" in window))) {
      await this.page.evaluate(readFileSync("node_modules/axe-core/axe.min.js", "utf8"));
    }
    const violations = await this.page.evaluate(async () => {
      const results = await window.axe?.run({ preload: false, resultTypes: ["violations"] });
      return results?.violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    });
    assert.deepEqual(violations, [], `${view}:\n${violations?.join("\n")}`);
  }
}
