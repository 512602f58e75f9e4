// The clusters that the journeys bring along.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export function example(name: string): string {
  return readFileSync(`examples/pacemaker/${name}.xml`, "utf8");
}

const folder = mkdtempSync(join(tmpdir(), "whynode-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Writes a file for a file input to open. */
export function onDisk(name: string, content: string | Uint8Array): string {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export function numbered(count: number, make: (number: number) => string): string[] {
  return Array.from({ length: count }, (_, index) => make(index + 1));
}

export function primitive(id: string, inside = ""): string {
  return `<primitive id="${id}" class="ocf" provider="pacemaker" type="Dummy">${inside}</primitive>`;
}

/** A configuration with no status, so every node is up and nothing runs. */
export function cib(nodes: string[], resources: string[], constraints: string[] = []): string {
  return `<cib validate-with="pacemaker-3.9" have-quorum="1"><configuration>
<crm_config><cluster_property_set id="options">
<nvpair id="no-fencing" name="stonith-enabled" value="false"/>
</cluster_property_set></crm_config>
<nodes>\n${nodes.map((name, index) => `<node id="${index + 1}" uname="${name}"/>`).join("\n")}\n</nodes>
<resources>\n${resources.join("\n")}\n</resources>
<constraints>\n${constraints.join("\n")}\n</constraints>
</configuration></cib>`;
}

function swarmNode(hostname: string, role: string, labels: Record<string, string>) {
  return {
    ID: `${hostname}0000000000000000000000`.slice(0, 25),
    Version: { Index: 7 },
    Spec: { Role: role, Availability: "active", Labels: labels },
    Description: {
      Hostname: hostname,
      Platform: { OS: "linux", Architecture: "x86_64" },
      Resources: { NanoCPUs: 4e9, MemoryBytes: 8 * 2 ** 30 },
    },
    Status: { State: "ready", Addr: "192.0.2.1" },
    ManagerStatus: role === "manager" ? { Leader: true, Reachability: "reachable" } : undefined,
  };
}

export const SWARM_NODES = JSON.stringify(
  [
    swarmNode("boss", "manager", { zone: "north" }),
    swarmNode("east", "worker", { zone: "east", disk: "ssd" }),
    swarmNode("west", "worker", { zone: "west", disk: "hdd" }),
  ],
  null,
  2,
);

export const SWARM_STACK = `services:
  db:
    image: postgres
    environment:
      POSTGRES_PASSWORD: opensesame
    deploy:
      placement:
        constraints: [node.labels.disk == ssd]
  web:
    image: nginx
    deploy:
      replicas: 2
      placement:
        constraints: [node.role == worker]
        preferences: [spread: node.labels.zone]
  cache:
    image: redis
    deploy:
      resources:
        reservations:
          memory: 12G
`;

/** Only its status keeps `ip` on the node that it likes less. */
export const CRMSH = `node 1: a
node 2: b
primitive ip IPaddr2
location ip-on-b ip 70: b
rsc_defaults resource-stickiness=100
property stonith-enabled=false
`;

export const CRM_MON = `Cluster Summary:
  * Current DC: a (version 3.0.0) - partition with quorum

Node List:
  * Online: [ a b ]

Full List of Resources:
  * ip\t(ocf:heartbeat:IPaddr2):\t Started a
`;
