// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a stack file's variables look like that

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Change } from "whynode-report";
import type { Shared } from "../web/src/share/format";
import { journeys, PAGE } from "./support/browser";
import { CRM_MON, CRMSH, cib, example, numbered, onDisk, primitive, SWARM_NODES, SWARM_STACK } from "./support/inputs";
import { eventually, type Visitor } from "./support/visitor";

const PASSWORD = '<nvpair id="secret" name="password" value="opensesame"/>';
const WITH_SECRET = example("no-failback").replace('<nvpair id="fence-sbd-devices"', `${PASSWORD}$&`);

/** Opens a workspace, as a share file can hold one with nothing removed. */
async function bring(visitor: Visitor, files: Record<string, string>, more: Partial<Shared> = {}): Promise<void> {
  const documents = Object.entries(files).map(([name, text]) => ({ name, text }));
  await visitor.open(onDisk("workspace.json", JSON.stringify({ whynode: 1, files: documents, ...more })));
  await visitor.sees(".files", documents[0]?.name ?? "");
  await visitor.settled();
}

/** Gives the link's JSON, having seen that it opens with the same table. */
async function sharedAlike(visitor: Visitor): Promise<string> {
  const table = () => visitor.text(".summary h2, .grid tbody");
  const before = await table();
  assert.match(before, /chosen/);
  await visitor.click("Share");
  const { address, payload } = await visitor.link();
  await visitor.follow(address);
  await eventually(async () => assert.equal(await table(), before));
  await visitor.seesNo(".stack .bad");
  return payload;
}

journeys({
  async "a link holds the what-ifs and no secret, and nothing is stored"(visitor) {
    await visitor.paste(WITH_SECRET);
    await visitor.click("nas2", ".what-if");
    await visitor.click("Put it in standby", ".what-if");
    await visitor.click("Share");
    await visitor.sees(".removed", "password");
    const plain = await visitor.link();
    assert.doesNotMatch(plain.payload, /opensesame/);
    await visitor.click("Also rename");
    await visitor.sees("dialog", "nas2 →");
    const renamed = await visitor.link();
    assert.doesNotMatch(renamed.payload, /opensesame|nas[12]|192\.0\.2\.20/);
    const kept = await visitor.page.evaluate(() => [location.href, localStorage.length, sessionStorage.length]);
    assert.deepEqual(kept, [PAGE, 0, 0]);

    await visitor.follow(plain.address);
    await visitor.seesCell("share-fs", "nas1", "chosen");
    await visitor.follow(renamed.address);
    await visitor.seesCell("share-fs", "Outcome", "→");
    await visitor.seesNo(".stack .bad");
  },

  async "a stack's secrets stay out of the link, also as variables"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste(SWARM_STACK.replace("opensesame", "$PASS").replace("ssd", "$DISK"));
    await visitor.fill("PASS", "opensesame");
    await visitor.fill("DISK", "nvme");
    await visitor.click("Share");
    const { payload } = await visitor.link();
    assert.doesNotMatch(payload, /opensesame/);
    assert.match(payload, /nvme/);
  },

  async "descriptions and comments are removed, and listed"(visitor) {
    const described = WITH_SECRET.replace(
      '<group id="share"',
      '<!-- BMC password: hushone --><group description="iLO password: hushtwo" id="share"',
    );
    assert.match(described, /hushone/);
    await visitor.paste(described);
    await visitor.click("Share");
    for (const name of ["description", "comments", "password"]) await visitor.sees(".removed", name);
    await visitor.sees(".stays", "resource-stickiness");
    assert.doesNotMatch((await visitor.link()).payload, /hush|opensesame/);
  },

  async "values are kept by name, until the name is unticked"(visitor) {
    await visitor.paste(WITH_SECRET);
    await visitor.click("Share");
    assert.doesNotMatch((await visitor.link()).payload, /192\.0\.2\.20/);
    await visitor.page.click('[aria-label="Keep ip"]');
    await visitor.sees(".removed .warn", /ip.*kept/);
    const { payload } = await visitor.link();
    assert.match(payload, /192\.0\.2\.20/);
    assert.doesNotMatch(payload, /opensesame/);
    await visitor.findsItAccessible("a kept value");
    await visitor.page.click('[aria-label="Keep ip"]');
    assert.doesNotMatch((await visitor.link()).payload, /192\.0\.2\.20/);
    await visitor.click("Close", "dialog");
    assert.equal(await visitor.exported("Save CIB"), WITH_SECRET);
  },

  async "a shell variable is removed, whatever its name"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste("LIC=hushone\ndocker service create --name app -e L=$LIC nginx\n");
    assert.doesNotMatch(await sharedAlike(visitor), /hush/);
  },

  async "a typed variable goes unless placement reads it, and is renamed like a host if it does"(visitor) {
    const stack = `services:
  app:
    image: app
    environment: [GREETING=$WORD, SITE=$DOMAIN, PEER=$ADDRESS]
    deploy:
      replicas: $COPIES
      placement:
        constraints: [node.hostname == $HOST]
`;
    const variables = { WORD: "hushone", DOMAIN: "hush.example.org", ADDRESS: "10.77.0.9", COPIES: "2", HOST: "west" };
    const nodes = SWARM_NODES.replace('"zone": "west"', '"zone": "far"');
    await bring(visitor, { nodes, stack }, { settings: { variables } });
    await visitor.click("Share");
    assert.doesNotMatch((await visitor.link()).payload, /hush|10\.77/);
    await visitor.click("Also rename");
    const { address, payload } = await visitor.link();
    assert.doesNotMatch(payload, /hush|10\.77|\bwest\b/);
    await visitor.follow(address);
    await visitor.seesCell("tasks of app", await visitor.value("HOST"), /2 chosen/);
  },

  async "a secret in a what-if stays out of the link and the exports, and is the user's in Take away"(visitor) {
    const changes: Change[] = [
      { kind: "attribute", node: "nas1", name: "db_password", value: "hushone" },
      { kind: "meta", resource: "share-fs", name: "note", value: "hushtwo" },
      { kind: "meta", resource: "share", name: "resource-stickiness", value: "1" },
    ];
    await bring(visitor, { CIB: WITH_SECRET }, { changes });
    for (const format of ["HTML", "Markdown", "CSV", "JSON"]) {
      const report = await visitor.exported(format);
      assert.match(report, format === "CSV" ? /share-fs/ : /db_password/);
      assert.doesNotMatch(report, /hush|opensesame/, format);
    }
    await visitor.click("Take away");
    await visitor.sees("dialog", /db_password=hushone.*passwords included/s);
    await visitor.click("Close", "dialog");
    assert.doesNotMatch(await sharedAlike(visitor), /hush/);
  },

  async "Compare names a parameter that changed, without its values"(visitor) {
    const mounted = (password: string) =>
      WITH_SECRET.replace(PASSWORD, `<nvpair id="secret" name="options" value="username=svc,password=${password}"/>`);
    await visitor.open(onDisk("1.xml", mounted("hushone")), onDisk("2.xml", mounted("hushtwo")));
    await visitor.sees(".differences", "options");
    assert.doesNotMatch(await visitor.text(".answer-side"), /hush|svc/);
  },

  async "a link places a running stack alike, though an image and the environment share a variable"(visitor) {
    const stack =
      "services:\n  web:\n    image: acme/web:${TAG}\n    environment:\n      RELEASE: ${TAG}\n    deploy:\n      replicas: 2\n";
    const tasks = `ID             NAME         IMAGE          NODE   DESIRED STATE   CURRENT STATE
vwyyiws1x7cn   shop_web.1   acme/web:1.4   west   Running         Running 6 days ago
a14t1u33gmjk   shop_web.2   acme/web:1.4   west   Running         Running 6 days ago
`;
    await bring(
      visitor,
      { nodes: SWARM_NODES, stack, tasks },
      { settings: { stack: "shop", variables: { TAG: "1.4" } } },
    );
    await visitor.tab("Placement");
    await visitor.seesCell("shop_web", "west", /2 chosen/);
    await visitor.click("Share");
    await visitor.follow((await visitor.link()).address);
    await visitor.tab("Placement");
    await visitor.seesCell("shop_web", "west", /2 chosen/);
  },

  async "a link places alike where only a what-if reads a label, and where a secret is an anchor"(visitor) {
    const nodes = SWARM_NODES.replace('"disk": "hdd"', '"disk": "hdd", "auth": "sso"');
    const stack = `x-common: &common
  DB_PASSWORD: &password hushone
${SWARM_STACK.replace("opensesame", "*password").replace("image: nginx", "image: nginx\n    environment: *common")}`;
    const changes: Change[] = [{ kind: "constrain", service: "web", constraint: "node.labels.auth == sso" }];
    await bring(visitor, { nodes, stack }, { changes });
    await visitor.seesCell("web", "west", /2 chosen/);
    assert.doesNotMatch(await sharedAlike(visitor), /hush/);
  },

  async "the choice to answer as the simulator goes with a link"(visitor) {
    const unfenceable = CRMSH.replace(
      "property stonith-enabled=false",
      "primitive fence stonith:fence_dummy params pcmk_host_list=b",
    );
    await bring(visitor, { CIB: unfenceable, Status: CRM_MON }, { changes: [{ kind: "crash", node: "a" }] });
    await visitor.sees(".summary", /ip.*blocked/);
    await visitor.click("Settings");
    await visitor.click("Answer as crm_simulate would");
    await visitor.click("Done");
    await visitor.seesCell("ip", "Outcome", "→ b");
    assert.equal(JSON.parse(await sharedAlike(visitor)).settings.as_simulator, true);
    await visitor.click("Settings");
    await visitor.click("Answer as crm_simulate would");
    await visitor.click("Done");
    await visitor.sees(".summary", /ip.*blocked/);
  },

  async "a what-if follows the new name of a host, and not that of a service or a role like it"(visitor) {
    const changes = (db: string, worker: string) => [
      { kind: "standby", node: db },
      { kind: "constrain", service: "db", constraint: "node.role == worker" },
      { kind: "constrain", service: "db", constraint: `node.hostname == ${worker}` },
    ];
    const nodes = SWARM_NODES.replace('name": "east', 'name": "db').replace('name": "west', 'name": "worker');
    const files = [
      { name: "nodes.json", text: nodes },
      { name: "stack.yml", text: SWARM_STACK },
    ];
    await visitor.open(onDisk("alike.json", JSON.stringify({ whynode: 1, files, changes: changes("db", "worker") })));
    await visitor.click("Share");
    await visitor.click("Also rename");
    await visitor.sees("dialog", "worker →");
    assert.deepEqual(JSON.parse((await visitor.link()).payload).changes, changes("host2", "host3"));
  },

  async "a link of format 1 opens"(visitor) {
    await visitor.follow(PAGE + readFileSync("tests/fixtures/link-format-1.txt", "utf8").trim());
    await visitor.seesCell("share-fs", "nas1", /350 chosen/);
    await visitor.sees("header", "Pacemaker 2.1");
  },

  async "a share of several CIBs says which one it is about"(visitor) {
    await visitor.open(onDisk("pe-input-1", WITH_SECRET), onDisk("pe-input-2", WITH_SECRET));
    await visitor.click("pe-input-1", ".files");
    await visitor.click("Share");
    assert.equal(JSON.parse((await visitor.link()).payload).focus, 0);
  },

  async "a link that is cut short or too new says so"(visitor) {
    await visitor.follow(PAGE + readFileSync("tests/fixtures/link-format-1.txt", "utf8").slice(0, 300));
    await visitor.sees(".toast", "cut short");
    await visitor.paste(`${PAGE}#whynode=2.AAAA`);
    await visitor.sees(".toast", "needs a newer whynode");
  },

  async "what is too long for a link goes in a file"(visitor) {
    const names = numbered(900, (number) => `r${createHash("sha1").update(String(number)).digest("hex")}`);
    await visitor.paste(
      cib(
        ["a"],
        names.map((name) => primitive(name)),
      ),
    );
    await visitor.click("Share");
    await visitor.sees("dialog", "too long for a link");
    const file = await visitor.saves(() => visitor.click("Save as a file"));
    await visitor.follow(PAGE);
    await visitor.open(onDisk("shared.json", file));
    await visitor.sees("header", "900 resources");
  },

  async "the redacted input can be saved"(visitor) {
    await visitor.paste(WITH_SECRET);
    await visitor.click("Export");
    await visitor.click("Redacted input");
    const saved = await visitor.saves(() => visitor.click("Save", "dialog"));
    assert.match(saved, /name="password"/);
    assert.doesNotMatch(saved, /opensesame/);
  },
});
