//! Findings about a Pacemaker cluster.

findings! {
    WARNINGS, "Pacemaker: warnings of `check`";

    /// A ban or a move left a `cli-ban-` or `cli-standby-` constraint, which holds even when no other node is left.
    "leftover-ban" => "Run `pcs resource clear` or `crm resource clear`.",

    /// A move left a `cli-prefer-` constraint, which draws the resource back whenever it can.
    "leftover-move" => "Run `pcs resource clear` or `crm resource clear`.",

    /// DRBD lost its peer and barred promotion elsewhere.
    "drbd-fence" => "Let the resync remove it. Removing it early can promote stale data.",

    /// A date range ends before it starts, or a date spec has a range such as `hours="22-6"`.
    "impossible-time" => "Write a range that wraps as two, joined by `or`.",

    /// A `#uname` test names a node that the cluster lacks. For the target of a fencing level, it is a notice.
    "no-such-node" => "Correct the name, or remove it.",

    /// A fencing level names a device that is not defined.
    "no-such-device" => "Define it, or take it out of the level.",

    /// A constraint uses a node attribute that no node has and no known agent sets. It is a warning if a near name
    /// exists, and otherwise a notice.
    "no-such-attribute" => "Correct the name, or set the attribute.",

    /// An `rsc-pattern` matches no top-level resource.
    "pattern-matches-nothing" => "Match the group or clone, not what is inside it.",

    /// Every available node is closed to a resource, for reasons of its own. What merely follows it is not reported,
    /// nor a ban for an attribute that only the missing status could show.
    "nowhere-to-run" => "`whynode explain` gives every cause.",

    /// A promotable clone runs and will have no promoted instance. One that is only starting, or that a ticket or its
    /// `target-role` holds back, is not reported.
    "nothing-promoted" => "`whynode explain` gives every cause.",

    /// Only one node has the promoted role, and every unpromoted instance runs with a negative promotion score from its
    /// agent, or with none, so a failure of that node is an outage.
    "no-takeover" => "Check that replication is in sync.",

    /// A location is for the promoted role of a resource that has no roles.
    "not-promotable" => "Make it a promotable clone, or drop the role.",

    /// Two resources must be apart, and a mandatory colocation, a group or a chain of them holds them together.
    "colocations-contradict" => "Remove one constraint, or make it finite.",

    /// Starts or promotions wait for each other.
    "ordering-loop" => "Remove or reverse one ordering.",

    /// An anti-colocation is stronger than each member's stickiness, and no stronger than the group's sum.
    "stickiness-beats-colocation" => "Lower the stickiness, or strengthen the score.",

    /// A member has colocations of its own, so Pacemaker repeats the first of its group's and drops the others. It is a
    /// notice for a clone or bundle, and where only the pull of followers is lost.
    "colocation-lost" => "Put all the colocations on the group, or all on the member.",

    /// An unknown option is close to a known one. Other unknown names are left alone, since agents store their own.
    "option-misspelt" => "Use the suggested name.",

    /// An option stands where Pacemaker does not look for it, such as a meta-attribute among parameters.
    "option-misplaced" => "Move it to the place named.",

    /// Pacemaker cannot read the option's value.
    "option-invalid" => "Use one of the values named.",

    /// A resource or group needs more than any node offers, even when empty.
    "utilization-unmet" => "Lower the need, raise a capacity, or correct the name.",

    /// A notice: with fencing off, a node that only seems lost can run a resource beside its replacement.
    "fencing-off" => "Add fence devices, and turn it on.",

    /// Fencing is on, with neither a device nor a watchdog.
    "no-fence-device" => "Add one.",

    /// No enabled device that another node may use lists this node, or each of its fencing levels needs a device that
    /// does not. A device with `target-role=Stopped` is reported once, for all its nodes. `fence_kdump` alone fences no
    /// lost node.
    "node-unfenceable" =>
        "Enable the device, add the node to `pcmk_host_list` or `pcmk_host_map`, allow the device on a peer, or mend \
         a level.",
}

findings! {
    NOTICES, "Pacemaker: notices of `check`";

    /// A resource depends on a promotion score or on the attribute of an agent such as `ping`, and the input has no
    /// status, or status output that does not tell it. Its rows are in doubt.
    "attributes-unseen" => "Give the status, or the `--attribute` what-if that the notice spells out.",

    /// A rule's dates have passed, so it can never hold again.
    "expired-rule" => "Remove it, or renew its dates.",

    /// A resource's stickiness is at least the margin of its preferred node, so the preference never moves it back.
    /// This is often the aim.
    "stickiness-beats-preference" => "To make it move back, raise the score.",

    /// Utilization or health attributes are set, and the strategy that would use them is not.
    "option-unused" => "Set `placement-strategy` or `node-health-strategy`.",
}

findings! {
    IGNORED, "Pacemaker: what is ignored or read otherwise";

    /// Pacemaker passes over this constraint, or the rest of one of its sets. The message says why.
    "constraint-ignored" => "Correct the constraint, or remove it.",

    /// Pacemaker leaves this resource out, as it does an empty group or a promotable clone of a systemd unit.
    "resource-ignored" => "Correct the definition.",

    /// A `<node>` has no id.
    "node-ignored" => "Give it the node's Corosync id.",

    /// whynode and the C library may match this `rsc-pattern` differently, or capture different text.
    "pattern-may-differ" => "Check the table against `crm_simulate`, or simplify the pattern.",

    /// Pacemaker applies this `rsc-pattern` and whynode cannot, so scores may be wrong.
    "pattern-unsupported" => "Write the pattern without back-references.",

    /// Another release of Pacemaker would answer differently for this CIB. The message gives both answers.
    "releases-differ" =>
        "Say in the configuration which is meant, before upgrading. `--pacemaker=2.1` and `=3.0` show each reading.",
}

findings! {
    RULES, "Pacemaker: rules and attribute sets";

    /// Error: a rule refers to itself, or under 3.0 has a `boolean-op` other than `and` and `or`. It never holds.
    "invalid-rule" => "Correct it, or remove it.",

    /// Error: an expression lacks a part, or has a value that Pacemaker cannot read. It never holds.
    "invalid-expression" => "Correct the part that the message names.",

    /// Error: an `id-ref` names no element of its kind.
    "dangling-reference" => "Correct the `id-ref`, or remove the element.",

    /// Warning: Pacemaker 2.1 carries on without an invalid part of a rule, where 3.0 fails the rule.
    "rule-fails-in-3" => "Correct it before upgrading.",

    /// Warning: Pacemaker 3.0 ignores `moon` in a date spec.
    "moon-ignored" => "Remove it.",

    /// Warning: no space precedes a date's offset. Before 3.0.2, Pacemaker takes such a time as local. whynode follows
    /// the release.
    "date-offset-overlooked" => "Write `09:30:00 +01:00`, with a space.",

    /// Warning: an attribute set's score is not valid, and counts as 0.
    "invalid-set-score" => "Use an integer, `INFINITY` or `-INFINITY`.",
}

findings! {
    PLAN, "Pacemaker: the plan";

    /// A running resource has a masked parameter, so the file cannot show whether that has changed. The plan takes it
    /// to be unchanged.
    "private-parameter-differs" => "If the value was changed on the cluster, expect a restart or a reload.",

    /// Actions that are due wait for each other in a loop, or for one that is blocked. Pacemaker lists them and never
    /// runs them, nor anything after them. Their resources are shown as blocked.
    "plan-stalls" => "Remove or reverse one of the orderings in the loop, or remove what blocks the action.",

    /// A node must be fenced and no device reaches it, by the rules of the fencer. Whatever waits for that is blocked.
    /// `check` reports this too.
    "fencing-impossible" => "Mend the device, or power the node off and run `stonith_admin --confirm NODE`.",

    /// The cluster has yet to look for some resources on a node. If it finds one running there, it plans again.
    "probes-pending" => "Take the CIB again once the probes are done.",

    /// A remote node must be fenced, and a partition without quorum leaves it alone, because a node that is offline
    /// could have taken the connection over. Pacemaker does so from 3.0.1, and in 2.1.10 if told to.
    "remote-not-fenced" => "Restore quorum, or set `fence-remote-without-quorum=\"true\"`.",
}

findings! {
    QUORUM, "Pacemaker: quorum, splits and SBD";

    /// Nothing is given about Corosync, and its usual settings decide this answer.
    "quorum-assumed" => "Add `corosync.conf`, or the output of `corosync-quorumtool -s`.",

    /// Nodes reset themselves because SBD is taken to have no disks.
    "sbd-assumed" => "Add `/etc/sysconfig/sbd`.",

    /// `corosync.conf` and the CIB list other nodes.
    "corosync-nodes-differ" => "Give both from one cluster and one time.",

    /// A setting is ignored, keeps Corosync or the quorum device from starting, or leaves a pair without quorum after
    /// any failure.
    "quorum-setting" => "The message names the setting to change.",

    /// Corosync reports quorum, and a quorum device that casts no vote.
    "quorum-device-silent" => "Mend the device's server, or the way to it.",

    /// A device's `plug` or `port` is one node, and with no host list the fencer may use it on another. Predictions
    /// take it to be used on its own node alone.
    "fences-wrong-node" => "Add `pcmk_host_list`.",

    /// With `two_node` and SBD without disks, each node resets itself when the other goes.
    "diskless-pair" => "Add a quorum device or a disk.",

    /// In a split, both sides can fence each other. With a random delay it is a notice.
    "fence-race" => "Give one side a lead, or add a quorum device.",

    /// In a split, a resource ends up active or promoted on both sides.
    "runs-twice" => "Fence with a device that ends the other side.",
}

findings! {
    WHAT_IFS, "Pacemaker: what-ifs";

    /// The what-if changes nothing: the node is online, or the resource has no failure.
    "already-so" => "None is needed.",

    /// An agent sets these attributes, such as `pingd` or the promotion score of an agent without a model, and whynode
    /// cannot know what it would set.
    "attributes-unknown" => "Set the value you expect, with `--attribute`.",

    /// After 12 transitions the cluster still has work. Resources that move each other about do this, and so does one
    /// that is ordered after an interleaved instance with no partner on its node: Pacemaker restarts it in every
    /// transition.
    "never-settles" =>
        "Look at the plan for what keeps moving; stickiness, or keeping the clones on the same nodes, usually ends \
         it.",

    /// The resource has no recurring monitor for its role, so a live cluster would not notice the failure.
    "not-monitored" => "Add a monitor operation.",

    /// After a cleanup the cluster probes the resource. The message says what the probe is taken to find.
    "probe-assumed" => "If it would fail again, add `--fail` or `--fail-start`.",

    /// The input does not show promotion scores, so the model of the agent starts from healthy, synchronised copies.
    "replication-assumed" => "Give the CIB with its status, or set a score with `--attribute`.",

    /// A resource was to fail where it does not run yet, or a split or a crash needs a running cluster and there is no
    /// status, so the plan was carried out first.
    "settled-first" => "None is needed.",

    /// No constraint depends on this ticket.
    "ticket-unused" => "Check its name.",

    /// `--node-up` named a node that the CIB lacks, so one was added.
    "node-added" => "If that was a slip, correct the name.",
}
