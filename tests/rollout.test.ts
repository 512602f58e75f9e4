import { journeys } from "./support/browser";
import { SWARM_NODES } from "./support/inputs";
import type { Visitor } from "./support/visitor";

const SERVICES = ".cm-content[data-slot=services]";

function inspected(name: string, order: string, mounts: object[] = []): object {
  const task = {
    ContainerSpec: { Image: `${name}:1`, Mounts: mounts },
    Placement: { Constraints: ["node.role==worker"], MaxReplicas: 1 },
  };
  const replicas = mounts.length > 0 ? 1 : 2;
  const spec = { TaskTemplate: task, Mode: { Replicated: { Replicas: replicas } }, UpdateConfig: { Order: order } };
  return { ID: `id-of-${name}`, Spec: { Name: name, ...spec } };
}

const RUNNING = JSON.stringify([
  inspected("api", "start-first"),
  inspected("web", "stop-first"),
  inspected("db", "stop-first", [{ Type: "volume", Source: "rows", Target: "/data" }]),
]);

const TASKS = `ID             NAME    IMAGE   NODE   DESIRED STATE   CURRENT STATE        ERROR   PORTS
a1a1a1a1a1b1   api.1   api:1   east   Running         Running 2 days ago
a1a1a1a1a1b2   api.2   api:1   west   Running         Running 2 days ago
a1a1a1a1a1b3   web.1   web:1   east   Running         Running 2 days ago
a1a1a1a1a1b4   web.2   web:1   west   Running         Running 2 days ago
a1a1a1a1a1b5   db.1    db:1    east   Running         Running 2 days ago
`;

const stack = (name: string) => `services:
  ${name}:
    image: postgres
    deploy:
      replicas: 2
      resources: {reservations: {memory: 6G}}
`;

async function bringRunning(visitor: Visitor): Promise<void> {
  await visitor.paste(SWARM_NODES);
  await visitor.paste(RUNNING, SERVICES);
  await visitor.paste(TASKS);
}

journeys({
  async "an update is walked through, with old and new tasks on each node"(visitor) {
    await bringRunning(visitor);
    await visitor.paste("docker service update --image web:2 web\n");
    await visitor.tab("Rollout");
    await visitor.sees('.hosts [data-node="east"]', "1 old");
    await visitor.sees(".now", "2 running");
    await visitor.click("Next");
    await visitor.sees(".hosts .changed", "no task");
    await visitor.sees(".now", "1 running");
    await visitor.click("To the end");
    await visitor.sees('.hosts [data-node="east"]', "1 new");
    await visitor.sees('.hosts [data-node="west"]', "1 new");
    await visitor.findsItAccessible("a rollout");
  },

  async "a stall is marked with its cause, and commands follow one another"(visitor) {
    await bringRunning(visitor);
    await visitor.paste("docker service update --image web:2 web\n");
    await visitor.paste("docker service update --image api:2 api\n");
    await visitor.tab("Rollout");
    await visitor.sees(".stall", /will stall.*limit of 1 per node/s);
    await visitor.click("To the stall");
    await visitor.sees(".hosts .stalled", "1 pending");
    await visitor.sees('.hosts [data-node="west"]', "1 old");
    await visitor.findsItAccessible("a stalled rollout");
    await visitor.fill("Service", "web");
    await visitor.click("To the end");
    await visitor.sees('.hosts [data-node="west"]', "1 new");
  },

  async "with no update, a forced one can be tried"(visitor) {
    await bringRunning(visitor);
    await visitor.tab("Rollout");
    await visitor.click("Try a forced update");
    await visitor.fill("service", "api");
    await visitor.click("Try it", "dialog");
    await visitor.sees(".stall", "will stall");
  },

  async "the sweep tells a task that leaves its data from one that is saved"(visitor) {
    await bringRunning(visitor);
    await visitor.tab("Failures");
    await visitor.seesCell("db", "east", "leaves data");
    await visitor.seesCell("db", "west", "stays");
  },

  async "two stacks share a swarm, in a link too, and a paste replaces only its own"(visitor) {
    await visitor.paste(SWARM_NODES);
    await visitor.paste(stack("orders"), SERVICES);
    await visitor.click("Add", ".pane-bar");
    await visitor.click("Another stack");
    await visitor.paste(stack("posts"), SERVICES);
    await visitor.fill("file-stack", "blog");
    await visitor.sees(".summary h2", "1 task stays pending");
    await visitor.sees(".grid", /orders.*blog_posts/s);
    await visitor.click("Share");
    const { address } = await visitor.link();
    await visitor.click("Close", "dialog");
    await visitor.paste(stack("posts").replace("2", "1"));
    await visitor.sees(".summary h2", "All 3 tasks");
    await visitor.sees(".grid", /orders.*blog_posts/s);
    await visitor.follow(address);
    await visitor.sees(".summary h2", "1 task stays pending");
    await visitor.sees(".grid", "blog_posts");
  },
});
