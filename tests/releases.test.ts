import assert from "node:assert/strict";
import { journeys } from "./support/browser";
import { example, onDisk } from "./support/inputs";

journeys({
  async "Settings names the input's release, and offers every other"(visitor) {
    await visitor.example("Before an upgrade");
    await visitor.sees("header", "Pacemaker 2.1.5");
    await visitor.click("Settings");
    await visitor.sees("dialog select", /Pacemaker 2\.1\.5, as the input says.*3\.0\.2.*2\.1\.10.*2\.0\.5/s);
    await visitor.fill("Release", "2.0.5");
    await visitor.sees("header", "Pacemaker 2.0.5");
    await visitor.sees("dialog select", "Pacemaker 2.1.5, as the input says");
    await visitor.fill("Release", "3.0");
    await visitor.sees("header", "Pacemaker 3.0:");
  },

  async "an upgrade shows what is dropped, what that does, and the rewrite"(visitor) {
    await visitor.example("Before an upgrade");
    await visitor.sees(".panel", /upstart resource mailer.*At once: .*mailer stops on app2.*tested rewrite.*systemd/s);
    await visitor.sees(".panel", /Without app1: .*ledger runs on/s);
    await visitor.findsItAccessible("upgrade");
    await visitor.click("line", ".concern");
    await visitor.sees(".cm-spotlight-line", 'class="upstart"');
    await visitor.fill("Upgrade to", "2.1.9");
    await visitor.sees(".panel .lead", "nothing is refused");
    assert.equal(await visitor.count(".concern"), 0);
  },

  async "an upgrade asks for today's release if the input names none"(visitor) {
    await visitor.paste("node 1: alder\nnode 2: birch\nprimitive mail Dummy\nproperty stonith-enabled=false\n");
    await visitor.tab("Upgrade");
    await visitor.sees(".panel", "does not say which release");
    await visitor.fill("Runs today", "2.1.5");
    await visitor.sees(".panel .lead", "nothing is refused");
  },

  async "Verify compares the Transition Summary, and offers the release that explains it"(visitor) {
    await visitor.open(onDisk("cib.xml", example("before-upgrade")));
    await visitor.sees("header", "Pacemaker 2.1.5");
    await visitor.paste(`pcmk__primitive_assign: portal allocation score on app3: 0

Transition Summary:
  * Move       portal     ( app3 -> app2 )
  * Stop       mailer     (         app2 )  due to node availability
`);
    await visitor.tab("Verify");
    await visitor.sees(".panel", /Move portal \( app3 -> app2 \)\s*the cluster/);
    await visitor.click("Answer as 3.0.0");
    await visitor.sees(".panel .lead", "agrees with our plan, in 2 actions");
  },
});
