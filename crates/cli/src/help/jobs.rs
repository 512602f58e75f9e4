//! The commands by what people come to do, each with examples. A test runs them all.

use whynode_engine::report::Scheduler;

pub(super) struct Job {
    pub title: &'static str,
    pub commands: &'static [Guide],
}

pub(super) struct Guide {
    pub name: &'static str,
    /// The one scheduler that it is for, if it is not for both.
    pub only: Option<Scheduler>,
    /// What its status 1 means, if it has one.
    pub found: Option<&'static str>,
    /// Each question, with the words after `whynode` that ask it.
    pub examples: &'static [(&'static str, &'static str)],
}

const fn both(name: &'static str, examples: &'static [(&'static str, &'static str)]) -> Guide {
    Guide { name, only: None, found: None, examples }
}

const fn pacemaker(name: &'static str, examples: &'static [(&'static str, &'static str)]) -> Guide {
    Guide { only: Some(Scheduler::Pacemaker), ..both(name, examples) }
}

const fn swarm(name: &'static str, examples: &'static [(&'static str, &'static str)]) -> Guide {
    Guide { only: Some(Scheduler::Swarm), ..both(name, examples) }
}

impl Guide {
    const fn finds(self, found: &'static str) -> Guide {
        Guide { found: Some(found), ..self }
    }
}

pub(super) const FIRST_EXAMPLES: &[(&str, &str)] = &[
    ("Where does everything run?", "cib.xml"),
    ("Why is shop not on web1?", "explain cib.xml shop --node web1"),
    ("What would a standby set off?", "plan cib.xml --standby spare"),
    ("What does each failure cost?", "survive nodes.json stack.yml"),
];

#[rustfmt::skip]
pub(super) const JOBS: &[Job] = &[
    Job { title: "Find out why", commands: &[
        both("table", &[
            ("Where does everything run?", "cib.xml"),
            ("Only what is wrong, or about to change", "cib.xml --problems"),
            ("Does it move back when the node returns?", "cib.xml --crash web1 --then --online web1"),
            ("Which filter rules out which node?", "nodes.json stack.yml --show filters --service db"),
        ]),
        both("explain", &[
            ("Why is shop where it is?", "explain cib.xml shop"),
            ("Why is it not on web1?", "explain cib.xml shop --node web1"),
            ("Why does nothing run on web2?", "explain cib.xml web2"),
            ("Why is db pending?", "explain nodes.json stack.yml db"),
        ]),
        pacemaker("plan", &[
            ("What is the cluster about to do?", "plan cib.xml"),
            ("What would a standby set off?", "plan cib.xml --standby spare"),
        ]),
        swarm("place", &[
            ("Would this stack fit?", "place nodes.json stack.yml"),
            ("Which nodes meet a constraint?", "place nodes.json --constraint node.role==worker"),
        ]),
        pacemaker("graph", &[("What is tied to shop?", "graph cib.xml --resource shop")]),
        pacemaker("scores", &[("The scores, once web1 is lost", "scores cib.xml -f web1")]),
        pacemaker("verify", &[("Does whynode agree with this cluster?", "verify cib.xml scores.txt")])
            .finds("a score or an action differs"),
    ] },
    Job { title: "Try a change", commands: &[
        both("fix", &[
            ("How do I get shop onto web1?", "fix cib.xml shop --node web1"),
            ("How do I get db running?", "fix nodes.json stack.yml db"),
        ]),
        both("takeaway", &[
            ("The commands for a move", "takeaway cib.xml --move mailer@spare"),
            ("The CIB with a constraint less", "takeaway cib.xml --without cli-ban-shop-on-web1 --edited"),
        ]),
        pacemaker("timeline", &[("What will date rules move?", "timeline cib.xml --time-zone Europe/Oslo")]),
        swarm("rollout", &[("Would an update get through?", "rollout nodes.json stack.yml --force-update web")])
            .finds("the update stalls"),
    ] },
    Job { title: "Survive failures", commands: &[
        both("survive", &[
            ("What does the loss of each node cost?", "survive cib.xml"),
            ("And two at once, or a split?", "survive cib.xml corosync.conf --pairs --splits"),
            ("Can I afford to drain this node?", "survive nodes.json stack.yml --drain birch"),
        ]).finds("a service is or may be lost, runs twice, or leaves its data behind"),
    ] },
    Job { title: "Read an incident", commands: &[
        pacemaker("history", &[
            ("What happened?", "history report.tar.gz"),
            ("To store, after ten past ten?", "history report.tar.gz --resource store --from 10:10"),
            ("A document for the post-mortem", "history report.tar.gz --export markdown"),
        ]),
        pacemaker("diff", &[
            ("What would this edit move?", "diff cib.xml edited.xml"),
            ("Why did store move, each time?", "diff report.tar.gz --resource store"),
        ]).finds("something differs"),
    ] },
    Job { title: "Plan an upgrade", commands: &[
        pacemaker("upgrade", &[
            ("What would 3.0 do to this cluster?", "upgrade cib.xml --pacemaker 2.1.5 --to 3.0"),
        ]).finds("the release changes something"),
    ] },
    Job { title: "Guard a repository", commands: &[
        both("test", &[
            ("Does what runs outlive any one event?", "test cib.xml"),
            ("Which two events stop shop?", "test cib.xml --require 'shop runs' --depth 2"),
            ("What holds today, as a file to keep", "test nodes.json stack.yml --suggest > requirements.txt"),
            ("In a pipeline", "test nodes.json stack.yml requirements.txt --github --junit whynode.xml"),
        ]).finds("a requirement is broken or undecided"),
        both("check", &[
            ("What looks wrong?", "check cib.xml"),
            ("In a stack, before it is deployed?", "check nodes.json stack.yml"),
        ]).finds("there is an error or a warning"),
    ] },
    Job { title: "Share safely", commands: &[
        both("redact", &[
            ("A CIB without its secrets", "redact cib.xml > shareable.xml"),
            ("A report, with other host names too", "redact report.tar.gz --rename --output small.tar.gz"),
        ]),
    ] },
    Job { title: "The program itself", commands: &[
        both("page", &[("The page as one file, to carry along", "page whynode.html")]),
        both("completions", &[("Completion for bash", "completions bash > whynode.bash")]),
        both("man", &[("The man page, with every finding", "man > whynode.1")]),
        both("licences", &[("All of them in one file", "licences > licences.txt")]),
        both("help", &[("What each what-if means", "help what-ifs")]),
    ] },
];
