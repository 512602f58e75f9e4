// A form for each kind of what-if. A field has the name that it has in the engine's `Change`.

import type { Change, Inventory, Scheduler } from "whynode-report";

export interface Field {
  name: string;
  label: string;
  /** The only values allowed. */
  choices?: (inventory: Inventory) => string[];
  suggestions?: (inventory: Inventory) => string[];
  /** What leaving it empty means. Without this, the field is required. */
  empty?: string;
  example?: string;
  /** From what was typed to what the engine takes. */
  read?: (text: string) => unknown;
}

export interface Form {
  kind: Change["kind"];
  title: string;
  fields: Field[];
}

const nodeNames = ({ nodes }: Inventory) => nodes.map(({ name }) => name);

const node: Field = { name: "node", label: "Node", choices: nodeNames };
const resource: Field = { name: "resource", label: "Resource", choices: ({ resources }) => resources };
const service: Field = { ...resource, name: "service", label: "Service" };
const constraint: Field = { name: "constraint", label: "Constraint", choices: ({ constraints }) => constraints };
const name: Field = { name: "name", label: "Name", suggestions: ({ attributes }) => attributes };
const value: Field = { name: "value", label: "Value", empty: "remove it" };
const present: Field = { name: "present", label: "Present", choices: () => ["no", "yes"], read: (to) => to === "yes" };

const form = (kind: Change["kind"], title: string, ...fields: Field[]): Form => ({ kind, title, fields });

export const FORMS: Record<Scheduler, Form[]> = {
  pacemaker: [
    form("crash", "A node fails", node),
    form("standby", "A node goes into standby", node),
    form("shutdown", "A node shuts down in good order", node),
    form("online", "A node is back", node),
    form("device-fail", "A fence device fails", {
      name: "device",
      label: "Device",
      choices: ({ fence_devices }) => fence_devices,
    }),
    form("heal", "The network is whole again"),
    form("attribute", "A node attribute is set", node, name, value),
    form(
      "resource-fail",
      "A resource fails",
      resource,
      { name: "operation", label: "Operation", choices: () => ["monitor", "start", "stop"] },
      { ...node, empty: "where it runs" },
    ),
    form("cleanup", "A resource is cleaned up", resource, { ...node, empty: "everywhere" }),
    form("stop", "A resource is stopped", resource),
    form("start", "A resource is started", resource),
    form("move", "A resource is moved", resource, node),
    form("ban", "A resource is banned", resource, node),
    form(
      "meta",
      "A meta-attribute is set",
      resource,
      { name: "name", label: "Name", example: "resource-stickiness" },
      value,
    ),
    form("disable", "A constraint is switched off", constraint),
    form("rescore", "A constraint gets another score", constraint, { name: "score", label: "Score", example: "100" }),
    form(
      "ticket",
      "A ticket is granted or revoked",
      { name: "ticket", label: "Ticket", suggestions: ({ tickets }) => tickets },
      { name: "action", label: "Action", choices: () => ["grant", "revoke", "standby", "activate"] },
    ),
    form("property", "A cluster property is set", { name: "name", label: "Name", example: "no-quorum-policy" }, value),
    form("quorum", "Quorum is lost or regained", { ...present, label: "Quorum" }),
    form("watchdog", "A watchdog is there or not", { ...present, label: "Watchdog" }),
    form("time", "It is another time", { name: "time", label: "Time", example: "2026-03-14 02:00" }),
  ],
  swarm: [
    form("node-fail", "A node is lost", node),
    form("standby", "A node is drained", node),
    form("online", "A node is back", node),
    form(
      "add-node",
      "A node is added",
      { name: "node", label: "Hostname" },
      { ...node, name: "like", label: "Like", empty: "no other" },
    ),
    form("attribute", "A label is set", node, name, value),
    form(
      "scale",
      "A service is scaled",
      { ...service, choices: ({ scalable }) => scalable },
      {
        name: "replicas",
        label: "Replicas",
        example: "3",
        read: Number,
      },
    ),
    form("disable", "A constraint is dropped", constraint, { ...service, empty: "every service" }),
    form("constrain", "A constraint is added", service, {
      name: "constraint",
      label: "Constraint",
      example: "node.role == worker",
    }),
    form("max-per-node", "The tasks per node are capped", service, {
      name: "tasks",
      label: "At most",
      example: "2",
      read: Number,
    }),
    form("reserve-cpu", "A service reserves other CPU", service, { name: "cpus", label: "CPUs", example: "0.5" }),
    form("reserve-memory", "A service reserves other memory", service, {
      name: "memory",
      label: "Memory",
      example: "512M",
    }),
    form("force-update", "A service is updated by force", service),
    form("update-order", "A service updates in another order", service, {
      name: "order",
      label: "Order",
      choices: () => ["stop-first", "start-first"],
    }),
    form("promote", "A node becomes a manager", node),
    form("install-driver", "A node gets a driver", node, { name: "driver", label: "Driver" }),
  ],
};

export function toChange({ kind, fields }: Form, data: FormData): Change {
  const values = fields.map(({ name, read }) => {
    const text = String(data.get(name) ?? "");
    return [name, text === "" ? null : (read?.(text) ?? text)];
  });
  return { kind, ...Object.fromEntries(values) };
}
