//! Findings about the input.

findings! {
    REFUSALS, "Input that is refused";

    /// A file, or standard input, is empty or blank, as a failed command leaves it. So is the `[]` of a failed `docker
    /// inspect`, unless it stands for the nodes.
    "empty-input" => "Run the command again, or leave the file out.",

    /// A file holds none of the forms that whynode reads, or the input holds only commands that are taken for comments.
    "unrecognised-input" => "Give the output of `cibadmin -Q` or `docker node inspect`.",

    /// A file holds NUL bytes: it is binary, or UTF-16 without a byte order mark.
    "not-text" => "Convert text to UTF-8. Pack an archive again, with tar or zip.",

    /// A line is not valid UTF-8, or not valid UTF-16 after a byte order mark.
    "bad-encoding" => "Convert the file, as with `iconv -f LATIN1 -t UTF-8`.",

    /// The bzip2, gzip, xz or zstd data does not unpack.
    "damaged-archive" => "Copy the file again, as binary data.",

    /// The XML breaks a rule of XML at the place shown.
    "malformed-xml" => "Mend that place. Write `&` as `&amp;` and `<` as `&lt;` in values.",

    /// The beginning or the end is missing, or `...` marks a gap in a whole CIB.
    "cut-short" => "Copy it again, or save it to a file and open that.",

    /// The text has lost line breaks or indentation, and nothing else tells what belongs to what at the place shown.
    /// For status output it is a warning.
    "layout-lost" => "Copy it again as it was printed, or give XML or JSON.",

    /// In the page: a pasted or opened text only adds to a cluster, and the page holds none that it fits. Such are a
    /// status beside a swarm, and `.env` lines whose variables no stack uses.
    "nothing-to-supplement" => "Give the cluster or the stack first.",

    /// The input holds two configurations, reports on two clusters, the status of another cluster, or both schedulers'
    /// forms.
    "two-clusters" => "Keep one. To compare two CIBs, give `whynode diff` a file for each.",

    /// Two resources have one id, and the message gives both lines. It is only a warning in a whole CIB, or if XML or a
    /// listing has one inside a group or clone.
    "defined-twice" => "Keep one, or give each its own id.",

    /// There is only a log or a `<status>`, status output that names no resource, or the XML of another tool; or an
    /// archive holds no CIB.
    "no-configuration" => "Add the output of `cibadmin -Q`, or the pe-input file that the log names.",

    /// A score is neither a whole number nor INFINITY, so the cluster would refuse it. This error alone comes with an
    /// answer, which is in doubt.
    "bad-score" => "Mend the score.",

    /// A file for Ansible's role is not valid YAML at the place shown.
    "bad-yaml" => "Mend that place.",

    /// The redacted input could not be read again.
    "cannot-redact" => "Redact without `--rename`, or give the XML or JSON form.",

    /// The input passes the limit that the message names.
    "limit-exceeded" => "Check the input for a mistyped number or a runaway generator.",
}

findings! {
    WARNINGS, "Warnings about the input";

    /// A member of an archive is cut short, damaged or too large. All others are read.
    "unreadable-member" => "Copy the archive again, or make a new one.",

    /// An element, an attribute or some text is in no schema from 1.0 to 4.0, and is not read. Or a part of a guide is
    /// not: abridged XML, XML in the arguments of `sed`, or one of several playbooks.
    "unread-part" => "Check its spelling and its place.",

    /// A line in or beside line-by-line text is not read.
    "unread-line" => "If it matters, give the XML from `pcs cluster cib`.",

    /// Long lines look wrapped by a mail program, and are joined again.
    "wrapped-line" => "If that is wrong, copy the text again from its source.",

    /// The schema or the feature set is newer than Pacemaker 3.0.2's.
    "newer-pacemaker" => "Compare with the cluster's own scores, using `whynode verify`.",

    /// A setting from Pacemaker 1.1 is dropped or changed by the upgrade to 2.0, and so by whynode.
    "dropped-by-upgrade" => "Use the setting that the remedy names.",

    /// Pacemaker 2.1 runs this, and the upgrade to 3.0 removes it.
    "removed-in-3-0" => "Replace it before upgrading. `--pacemaker=2.1` and `=3.0` show both readings.",

    /// A constraint has a `<lifetime>`. Pacemaker 2.1 honours it, and the upgrade to 3.0 does not.
    "lifetime-lost" => "Put a location's dates in its own rule. Remove other constraints when their time is up.",

    /// The status output lacks nodes, node attributes, fail counts or tickets. The message says what stands in.
    "status-incomplete" => "Give the output of `crm_mon -1ARcfr` or `pcs status --full`.",

    /// A Jinja expression has no known value. It is only a notice where placement does not read it.
    "role-variable-unknown" => "Give the variable a value, or add the file that sets it.",

    /// Ansible's role ignores this variable, key or set of attributes.
    "role-ignores" => "Check its spelling.",

    /// A command stops or fences a node, or puts one that it does not name in standby, and no later command or status tells what became of it.
    "node-taken-down" => "Add the what-if `--standby`, `--shutdown` or `--crash`.",

    /// pcs would refuse this item of Ansible's role, so the role would fail before it pushes anything.
    "role-refused" => "Mend or remove it.",

    /// Only status output tells of these resources, so their constraints and options are not known.
    "status-alone" => "Add the configuration.",

    /// The brief layout does not tell which of several resources of one agent runs where.
    "status-brief" => "Run `crm_mon` without `-b`.",

    /// Status output shows a resource stopped, and nothing in the input says why. Unless the whole configuration is
    /// given, it is taken to stay so.
    "stopped-unexplained" => "Give the output of `cibadmin -Q`.",

    /// Status output shows a resource stopped on a node where it has failed, and does not show the option that keeps it
    /// away after that.
    "stopped-after-failure" => "Mend the cause of the failure, and clean the resource up.",

    /// Status output shows a partition without quorum.
    "quorum-lost" => "Check Corosync's links between the nodes.",

    /// Status output lists a failed operation.
    "failure-listed" => "Read the agent's exit reason on that line, or its log.",

    /// The state is as if fencing were on with no device, and the input does not show the option.
    "fencing-likely" => "Run `crm_attribute --query --name stonith-enabled`.",

    /// Resources run without quorum, and the input does not show `no-quorum-policy`. It is taken to be `ignore`.
    "quorum-policy-likely" => "Run `crm_attribute --query --name no-quorum-policy`.",

    /// The status output shows resources that the configuration lacks, which are left out; or its full list is cut
    /// short, or lacks a member of a group.
    "status-mismatch" => "Take both from the cluster at the same time.",
}

findings! {
    NOTICES, "Notices about the input";

    /// It names the state of an archive that the answer is about.
    "archive-state" => "Choose another with `--at`.",

    /// Sentences and other programs' lines beside crmsh text, pcs text, commands or constraints are not read.
    "unread-prose" => "None is needed, unless one was meant as a statement.",

    /// A command that would change the cluster stands after a `#` that is taken for a comment.
    "commented-command" => "If it was run, take away the `#`.",

    /// The role's files do not list the nodes.
    "role-hosts-unknown" => "Add a YAML inventory, or give `ansible_play_hosts` a value.",

    /// There is no status, so every node is up and nothing is running.
    "assumed-status" => "Add status output, or change a node's state with a what-if.",

    /// A fragment mentions nodes or resources that it does not define, or names fewer than two nodes.
    "assumed-to-exist" => "Add their definitions.",

    /// A fragment has neither a fence device nor `stonith-enabled`, so fencing is off.
    "assumed-no-fencing" => "Add the cluster's options and fence devices.",

    /// The CIB has `<status/>`, which to Pacemaker means that no node has been seen.
    "status-empty" => "Delete the element to take every node as up.",

    /// The state comes from status output, which does not show a failure's expiry, a node's shutdown or changed
    /// parameters.
    "status-from-text" => "Give the output of `cibadmin -Q`.",

    /// A section of `corosync.conf` that shows nothing of nodes or quorum is abridged or never closed, and is not read.
    "section-abridged" => "None is needed, unless the `quorum` section was lost with it.",

    /// The input has several status outputs, and the last lists of nodes and of resources are used.
    "status-repeated" => "Keep the one that you mean.",

    /// Status output differs from the CIB's own status, which is used.
    "status-unused" => "Take both at the same time, or give the CIB's `<configuration>` alone.",

    /// A session lists the configuration, a resource or a kind of constraint more than once, and the last listing is
    /// used.
    "listing-repeated" => "Keep the one that you mean.",
}

findings! {
    TEXT_FORMS, "Text and commands of crmsh and pcs";

    /// Warning: `pcs config` output ends before Cluster Properties, so it is probably cut short.
    "pcs-listing-ends-early" => "Copy it to its end.",

    /// Warning: pcs 0.12 lists a set's members alphabetically, and their order matters in this constraint.
    "pcs-set-order-lost" => "Give the XML, or `pcs constraint config --output-format=cmd`.",

    /// Warning: older pcs prints `date in_range DATE` for a start alone and for an end alone. It is taken as the start.
    "pcs-range-ambiguous" => "Give the XML, or write `date in_range to DATE` for an end.",

    /// Warning: the script does not tell the value of a `$variable` or a `$(command)`, which is read as it stands.
    /// Unless it is only an agent's parameter, the answer is in doubt.
    "shell-expansion" => "Set it before, or write the value out.",

    /// Warning: a command is applied, but it stands under a condition, or its effect depends on what was running. The
    /// answer is in doubt.
    "command-uncertain" => "Give the XML.",

    /// Warning: commands change a saved copy of the CIB that is never pushed.
    "never-pushed" => "Add the `cib-push` or `cib commit`.",

    /// Warning: in `pcs resource create`, an option for the clone follows `meta`, and so goes to the primitive.
    "meta-misses-clone" => "Write it straight after `clone` or `promotable`.",

    /// Notice: crmsh 4.5 and later add `interleave=true` or `promotable=true` to this clone.
    "crmsh-adds" => "For an older crmsh, give `--pacemaker=2.1.5` or an earlier release.",

    /// Notice: since pcs 0.11, `pcs resource move` takes its constraint away again. The resource is taken to run on the
    /// new node.
    "move-leaves-no-constraint" => "Write `move-with-constraint` if the constraint stayed.",

    /// Notice: a listing never holds the whole configuration.
    "pcs-listing-partial" => "Add `pcs node attribute`, or give the XML.",

    /// Notice: crmsh printed a set of defaults as `xml`, without saying whether it is for resources or operations. Its
    /// contents decide.
    "defaults-guessed" => "Give the XML.",
}
