//! Findings about the question that was asked.

findings! {
    REFUSALS, "Questions that get no answer";

    /// The command is for Pacemaker and the input is Swarm's, or the other way round.
    "wrong-scheduler" => "`whynode FILE...`, `explain`, `check`, `survive` and `fix` take either.",

    /// No node has the attribute or label that failures are to be grouped by.
    "no-such-site" => "Name one that the nodes have.",

    /// `--at` names a time before the record, or a state that it does not hold.
    "not-recorded" => "`whynode history` gives the times and the files.",

    /// `history` was given no state that can be read, and no log that tells of anything.
    "no-history" => "Give a report archive, or the `pengine` folder of the node that was DC.",

    /// `upgrade` does not know which release runs today, since the input has no `dc-version`.
    "needs-release" => "Give `--pacemaker`, or choose the release in the page's Settings.",

    /// The question needs a CIB, and only scores were given.
    "needs-cib" => "Add the output of `cibadmin --query`.",

    /// The time or the time zone cannot be read.
    "bad-time" => "Write it as in `2026-03-01 14:30:00 +01:00`, or `Europe/Berlin`.",

    /// The change is malformed, or does not apply to this cluster.
    "bad-what-if" => "See the message.",

    /// A line of requirements is not in their language, or gives a role to a resource that has none.
    "bad-requirement" => "Write it as the message says.",

    /// No node, resource or constraint has this name.
    "unknown-name" => "Use the name that is suggested.",

    /// The question needs one state, and a race has several outcomes.
    "chance-decides" => "Take one with `--outcome NUMBER`.",

    /// The question is about one side, and several live on.
    "needs-side" => "Name one with `--side NODE`.",

    /// A comparison was asked of fewer than two whole CIBs.
    "needs-two-cibs" => "Give each in a file of its own.",

    /// `whynode verify` was given a CIB without scores.
    "needs-scores" => "Add the output of `crm_simulate -sx FILE`.",

    /// In the page: the engine stopped, or gave no answer in two minutes. It was restarted, and the text is untouched.
    "engine-crashed" => "Report it, with the file from Share.",
}
