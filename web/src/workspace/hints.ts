// What each editor holds, and the command that prints it.

import type { Slot } from "./files";

interface Hint {
  /** What the editor holds. */
  label: string;
  command: string;
  /** What else will do. */
  others?: string;
}

export const HINTS: Record<Slot, Hint> = {
  configuration: {
    label: "Pacemaker configuration",
    command: "cibadmin -Q",
    others: "A pe-input file, a fragment of XML, or the text of crm configure show or pcs config will do too.",
  },
  status: { label: "Pacemaker status", command: "crm_mon -1 -A -f -r" },
  scores: { label: "Pacemaker's own scores", command: "crm_simulate -sL" },
  environment: {
    label: "Corosync and SBD settings",
    command: "cat /etc/corosync/corosync.conf",
    others: "The output of corosync-quorumtool -s or pcs quorum config will do too, and so will /etc/sysconfig/sbd.",
  },
  nodes: {
    label: "Swarm nodes",
    command: "docker node inspect $(docker node ls -q)",
    others: "The output of docker node ls will do too. With no cluster, use the node form.",
  },
  services: {
    label: "Swarm services",
    command: "docker service inspect $(docker service ls -q)",
    others: "Or a stack file, docker service create lines, or constraints, one to a line: node.role == worker",
  },
  tasks: { label: "Swarm tasks", command: "docker service ps --no-trunc $(docker service ls -q)" },
  volumes: { label: "Swarm cluster volumes", command: "docker volume inspect $(docker volume ls -q --cluster)" },
  changes: {
    label: "Docker commands, in order",
    command: "docker service update --image web:2 web",
    others: "Or docker service scale, rm and rollback, docker stack deploy, and docker node commands.",
  },
  requirements: {
    label: "What must hold",
    command: "whynode test --suggest FILE",
    others: [
      "web runs",
      "web runs >= 2",
      "nfs with drbd-clone:Promoted",
      "ers apart from ascs",
      "backup on site=east",
      "quorum",
      "nothing runs twice",
    ].join("\n"),
  },
};
