//! Findings about Docker Swarm.

findings! {
    REFUSALS, "Swarm: refusals";

    /// The JSON breaks its grammar at the place shown.
    "swarm-bad-json" => "Copy docker's output again.",

    /// The YAML breaks its grammar, or has a key twice.
    "swarm-bad-yaml" => "Mend that place. Indent with spaces.",

    /// A field holds the wrong type, or a word that Docker does not know.
    "swarm-bad-value" => "Use what the message expects.",

    /// A row of a node or task table cannot be read.
    "swarm-bad-row" => "Send the output to a file, so that no line is wrapped, or use `--format json`.",

    /// It is other output of docker, or lacks what placement depends on. A job from `docker service inspect --pretty`
    /// beside other services is only skipped, with a warning.
    "swarm-form-unsupported" => "Run the command that the remedy names.",

    /// `docker stack deploy` would refuse the file, or a file that is given a stack's name is no stack file.
    "swarm-stack-refused" => "Mend the line shown.",

    /// `docker service create`, `update` or `scale` would refuse the command.
    "swarm-command-refused" => "Mend the flag shown.",

    /// A variable has no value, and is written as `${NAME:?}` or stands where a value is needed. Or a setting depends
    /// on what `$(...)` prints.
    "swarm-variable-required" => "Give the value. `.env` is not read, and no command is run.",

    /// No service, or no single node, has the name that was asked about.
    "swarm-unknown-name" => "Use the name suggested.",

    /// A what-if cannot be made, such as scaling a global service, or any change without a majority of managers.
    "swarm-change-refused" => "See the message.",
}

findings! {
    INPUT, "Swarm: the input";

    /// There are services but no nodes.
    "swarm-no-nodes" => "Add `docker node inspect $(docker node ls -q)`.",

    /// A service finds too few nodes, and none is a manager, so some are missing from the input.
    "swarm-no-manager" => "Give `docker node inspect $(docker node ls -q)`.",

    /// A manager leads though only half of those listed can be reached, so one more is taken to exist.
    "swarm-manager-unlisted" => "Give all nodes. If there is none, quorum is lost.",

    /// The nodes are listed without labels, resources or other facts that a service depends on.
    "swarm-facts-missing" => "Give `docker node inspect` output instead.",

    /// Some services are known only by their tasks, so what they reserve is not counted.
    "swarm-settings-unknown" => "Add `docker service inspect $(docker service ls -q)`.",

    /// A task list shows pending tasks of a service whose settings were not given. The message has Swarm's reason.
    "swarm-service-not-given" => "Add its stack file or its inspection.",

    /// A task list shows tasks as pending for which whynode finds a node. The message has Swarm's reason.
    "swarm-pending-despite-room" =>
        "Add `docker service inspect $(docker service ls -q)`, and check that the files are of one moment.",

    /// Swarm's reason for pending tasks blames something that the input cannot judge, such as labels or the image's
    /// platforms.
    "swarm-pending-as-listed" => "Mend that, or add `docker node inspect` and `docker service inspect` to see it.",

    /// A task list gives another reason for pending tasks than whynode predicts.
    "swarm-reason-differs" => "Give all nodes and services, as of one moment.",

    /// Tasks get a node, and are rejected or fail there. The message has Swarm's reason.
    "swarm-tasks-failing" => "See `docker service ps --no-trunc` and `docker service logs`.",

    /// A task list shows a new task pending beside the one that it is to replace.
    "swarm-update-stalled" => "Use `stop-first`, or give the new task a node that passes.",

    /// A service's running tasks are updated, as the stack file changes them or they would not fit their node.
    "swarm-tasks-replaced" => "`whynode rollout` shows each step.",

    /// `docker service ls` shows no placement settings, and is not used.
    "swarm-service-list" => "Give `docker service inspect` instead.",

    /// Tasks run on a node that was not given, and are left out.
    "swarm-task-node-unknown" => "Give all nodes.",

    /// A command cannot be used, as when the input lacks the service, node or stack file that it names.
    "swarm-command-skipped" => "Add what it names, or make its change as a what-if.",

    /// No nodes are listed, so those that tasks or labels name are taken to be all.
    "swarm-nodes-presumed" => "Add `docker node inspect $(docker node ls -q)`.",

    /// A line of labels from `--format` cannot be read, or names none of the nodes.
    "swarm-labels-unread" => "Give `docker node inspect` without `--format`.",

    /// A service from `--pretty` lacks some settings, or is cut short.
    "swarm-service-partial" => "Give `docker service inspect` without `--pretty`.",

    /// A stack file takes a value from `env_file` or an unset variable, and it is taken to be unchanged.
    "swarm-change-unseen" => "Give the variable, or try `docker service update --force`.",

    /// `-e constraint:...` or `affinity:...` only sets a variable.
    "swarm-classic-constraint" => "Use `--constraint`.",

    /// A placement flag stands after the image, so the container gets it.
    "swarm-flag-after-image" => "Move it before the image.",

    /// A variable that bears on placement has no value, and reads as empty.
    "swarm-variable-unset" => "Give it one.",

    /// Services of some stack have the names of the file's, but it is not clear that the file is that stack. Both are
    /// counted.
    "swarm-stack-unnamed" => "Give `--stack NAME`.",

    /// A stack file is laid over an earlier one.
    "swarm-stacks-merged" => "To keep stacks apart, give each as `--stack NAME=FILE`.",

    /// A service needs a CSI volume that was not given, so no node is judged on that point.
    "swarm-cluster-volume" => "Add `docker volume inspect` for it.",

    /// The checks look at no more than 10,000 constraints.
    "swarm-checks-stopped" => "Check one stack at a time.",
}

findings! {
    SERVICES, "Swarm: the services";

    /// The manager would not create or update the service. The message has its own words.
    "swarm-service-refused" => "Mend the setting shown.",

    /// Some tasks find no node.
    "swarm-tasks-pending" => "`whynode explain` gives each node's reason, and `whynode fix` the ways out.",

    /// A global service gets no task, and Swarm shows no error.
    "swarm-global-no-task" => "Mend its constraints.",

    /// Whether all tasks find a node depends on random tie-breaks.
    "swarm-fits-by-luck" => "Keep other services off the nodes that it needs, or reserve less.",

    /// The services fit in one order of deployment and not in another.
    "swarm-order-matters" => "Deploy the most demanding first, or keep the others off its nodes.",

    /// An update stalls, or can by chance; or the next `start-first` update would find no room for its new task.
    "swarm-update-stalls" => "`whynode rollout` shows what is in the way, and `whynode fix` the ways out.",

    /// At some moment of an update no task runs, or the next one would stop all replicas at once.
    "swarm-update-gap" => "Use `start-first`, a lower `parallelism` or a second replica.",

    /// The restart condition or `max_attempts` leaves a slot empty.
    "swarm-tasks-not-restarted" => "`docker service update --force` fills it.",

    /// A task starts, or in an update may start, on another node than its local volume or bind mount.
    "swarm-data-left-behind" => "Tie it to its node, or use shared storage.",

    /// No majority of the managers can be reached.
    "swarm-quorum-lost" => "Bring managers back, or use `docker swarm init --force-new-cluster`.",

    /// One more failure of a manager loses quorum. For a lone manager this is a notice.
    "swarm-quorum-at-risk" => "Keep three or five managers reachable.",

    /// Swarm has no such key, so no node matches. Often `node.labels.` was forgotten.
    "swarm-unknown-key" => "Use the key suggested.",

    /// The value of `node.ip` is no address or CIDR block, so no node matches.
    "swarm-bad-address" => "Write `10.0.0.7` or `10.0.0.0/24`.",

    /// No node has the label.
    "swarm-label-missing" => "Set it, or correct its name.",

    /// Label names, or the values that a spread groups by, differ only in case.
    "swarm-label-case" => "Spell them alike.",

    /// No node has the value.
    "swarm-value-unmatched" => "Use one that the nodes have. There are no patterns.",

    /// The constraint has an image's name for an architecture, such as `amd64`, where nodes report `x86_64`.
    "swarm-architecture-name" => "Use the nodes' name.",

    /// No node can meet two of the constraints at once.
    "swarm-constraints-contradict" => "Remove one, or give the nodes a common label.",

    /// `!=` also admits nodes that lack the label, while others have it.
    "swarm-not-equal-unlabelled" => "Label them, or ask with `==`.",

    /// The descriptor is not a label, or the service is global.
    "swarm-spread-ignored" => "Spread by `node.labels.NAME`, or remove it.",

    /// Usable nodes without the label form a group with a full share.
    "swarm-spread-unlabelled" => "Label them, or keep the service off them.",

    /// A group can get more than its share, because another is unusable or full.
    "swarm-spread-skewed" => "Give unusable nodes the label of a usable group, or add room.",
}
