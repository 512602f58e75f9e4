use report::{Content, File, Options, RedactOptions};
use whynode_engine::{Session, receive, recognise, redact};

use super::{POWER, cluster, codes, open, web};

const CONF: &str = "# The lab
totem {
\tversion: 2
\tcluster_name: lab
}
nodelist {
\tnode {
\t\tring0_addr: 10.9.8.1
\t\tname: a
\t\tnodeid: 1
\t}
\tnode {
\t\tring0_addr: b.lab.example
\t\tnodeid: 2
\t}
\tnode {
\t\tring0_addr: 10.9.8.3
\t\tnodeid: 3
\t}
}

quorum {
\tprovider: corosync_votequorum
\tdevice {
\t\tmodel: net
\t\tnet {
\t\t\thost: arbiter
\t\t\talgorithm: lms
\t\t}
\t}
}
";

const REPORT: &str = "Quorum information
------------------
Date:             Tue Mar  4 10:00:00 2025
Quorum provider:  corosync_votequorum
Nodes:            3
Node ID:          1
Ring ID:          1.9
Quorate:          Yes

Votequorum information
----------------------
Expected votes:   5
Highest expected: 5
Total votes:      5
Quorum:           3
Flags:            Quorate Qdevice

Membership information
----------------------
    Nodeid      Votes    Qdevice Name
         1          1    A,V,NMW a (local)
         2          1    A,V,NMW b
         3          1    A,V,NMW c
         0          2            Qdevice
";

const DEVICE_REPORT: &str = "Qdevice information
-------------------
Model:\t\t\tNet
Node ID:\t\t1
Configured node list:
    0\tNode ID = 1
    1\tNode ID = 2
Membership node list:\t1, 2

Qdevice-net information
----------------------
Cluster name:\t\tlab
QNetd host:\t\tarbiter:5403
Algorithm:\t\tLMS
Tie-breaker:\t\tNode with lowest node ID
State:\t\t\tConnected
";

const LISTING: &str = "Options:\nDevice:\n  Model: net\n    algorithm: lms\n    host: arbiter\n";
const COMMANDS: &str = "pcs quorum device add model net host=arbiter algorithm=lms\n";

/// Each tells of a device that lets the last of three nodes keep quorum.
const FORMS: [&str; 5] = [CONF, REPORT, DEVICE_REPORT, LISTING, COMMANDS];

fn last_node_stands(texts: &[&str]) -> bool {
    let notices = open(texts).notices().unwrap();
    assert!(codes(&notices).iter().all(|code| code.starts_with("assumed-")), "{notices:?} for {texts:?}");
    web(texts, "crash b; crash c") == "a"
}

#[test]
fn every_form_gives_the_same_rules_however_it_is_pasted() {
    let cib = cluster(3, POWER);
    assert!(!last_node_stands(&[&cib]));
    for form in FORMS {
        let each_line = |edit: &dyn Fn(&str) -> String| form.lines().map(|line| edit(line) + "\n").collect::<String>();
        let variants = [
            form.to_owned(),
            form.replace('\n', "\r\n"),
            each_line(&|line| format!("> {line}")),
            each_line(&|line| line.trim_start().to_owned()),
            format!("```\n{form}```\n"),
            format!("[root@a ~]# cat notes\n{form}[root@a ~]# \n"),
        ];
        for variant in variants {
            assert!(last_node_stands(&[&cib, &variant]), "{variant}");
            assert!(last_node_stands(&[&format!("{variant}\n{cib}")]), "{variant}");
            assert!(last_node_stands(&[&format!("{cib}\n{variant}")]), "{variant}");
        }
    }
    let joined = CONF.split_whitespace().skip(3).collect::<Vec<_>>().join(" ");
    assert!(last_node_stands(&[&cib, &joined]));
}

#[test]
fn pcs_sets_two_node_and_the_tie_breaker_by_itself() {
    let script = |more: &str| {
        format!("pcs cluster setup lab a b {more}\npcs stonith create power fence_x\npcs resource create web Dummy\n")
    };
    assert_eq!(web(&[&script("")], "crash a"), "b");
    assert_eq!(web(&[&script("transport knet quorum auto_tie_breaker=1")], "crash a"), "");
    assert_eq!(web(&[&script("")], "crash a; crash b; then; online b"), "");
    assert_eq!(web(&[&script("quorum wait_for_all=0")], "crash a; crash b; then; online b"), "b");
    let diskless = script("\npcs stonith sbd enable watchdog=/dev/watchdog");
    assert_eq!([web(&[&diskless], "crash b"), web(&[&diskless], "crash a")], ["a", ""]);
    assert_eq!(web(&[&script("\npcs stonith sbd enable device=/dev/sdb")], "crash a"), "b");
}

#[test]
fn a_configuration_without_nodes_takes_corosyncs() {
    let conf = "nodelist {\n node {\n name: x\n nodeid: 1\n }\n node {\n name: y\n nodeid: 2\n }\n}\n";
    let nodes = open(&["primitive web ocf:pacemaker:Dummy\n", conf]).inventory().unwrap().nodes;
    assert_eq!(nodes.iter().map(|node| node.name.as_str()).collect::<Vec<_>>(), ["x", "y"]);
    assert!(codes(&open(&[&cluster(3, POWER), conf]).notices().unwrap()).contains(&"corosync-nodes-differ"));
}

#[test]
fn what_cannot_be_read_is_refused_or_puts_the_answer_in_doubt() {
    let cib = cluster(2, POWER);
    let refusal = |texts: &[&str]| {
        let files: Vec<File> = texts.iter().map(|text| File::new("input", *text)).collect();
        Session::open(files, &Options::default()).unwrap_err().findings[0].code
    };
    assert_eq!(refusal(&[&cib, "quorum {\n  two_node: 1\n"]), "cut-short");
    assert_eq!(refusal(&[&cib, "quorum { # why two_node: 1 }"]), "layout-lost");
    assert_eq!(refusal(&[CONF]), "no-configuration");
    for line in ["two_node: yes", "two_node = 1"] {
        assert!(open(&[&cib, &super::quorum(line)]).summary().unwrap().doubt.is_some(), "{line}");
    }
}

#[test]
fn a_new_text_replaces_only_its_own_kind() {
    let sbd = "## Type: string\nSBD_DEVICE=\"/dev/sdb\"\nSBD_PACEMAKER=yes\n";
    assert_eq!([CONF, REPORT, LISTING, sbd].map(recognise), [Content::Environment; 4]);
    let held = [&*cluster(3, POWER), CONF, REPORT, sbd].map(|text| File::new("held", text));
    let superseded = |text: &str| receive(held.clone(), [File::new("new", text)]).superseded;
    assert_eq!([superseded(CONF), superseded(REPORT), superseded(sbd)], [[1], [2], [3]]);
}

#[test]
fn redaction_keeps_the_rules_and_renames_the_nodes() {
    let cib = cluster(3, "primitive power stonith:fence_x params delay=15");
    for form in FORMS {
        let files = [File::new("cib", cib.as_str()), File::new("more", form)];
        let texts: Vec<String> =
            redact(files, &RedactOptions::default()).unwrap().files.into_iter().map(|it| it.text).collect();
        assert!(last_node_stands(&[&texts[0], &texts[1]]), "{}", texts[1]);
        assert!(
            texts[0].contains("delay=15") && !texts[1].contains("arbiter") && !texts[1].contains("10.9"),
            "{texts:?}"
        );
    }
    let conf = CONF.replace("name: a", "name: walnut");
    let options = RedactOptions { rename: true, ..RedactOptions::default() };
    let renamed = &redact([File::new("conf", conf)], &options).unwrap().files[0].text;
    assert!(!renamed.contains("walnut") && !renamed.contains("lab"), "{renamed}");
}

#[test]
fn a_device_that_casts_no_vote_for_a_quorate_cluster_saves_nobody() {
    let cib = cluster(3, POWER);
    let silent = REPORT.replace(",V,", ",NV,").replace("2            Qdevice", "0            Qdevice (votes 2)");
    let warns = |report: &str| codes(&open(&[&cib, report]).check().unwrap()).contains(&"quorum-device-silent");
    assert_eq!([web(&[&cib, REPORT], "crash c"), web(&[&cib, &silent], "crash c")], ["a", ""]);
    assert_eq!([REPORT, &silent, &silent.replace("Quorate Qdevice", "Qdevice")].map(warns), [false, true, false]);
}

#[test]
fn an_abridged_section_in_a_paste_costs_only_itself() {
    let cib = cluster(3, POWER);
    let doubts = |paste: &str| open(&[paste]).summary().unwrap().doubt.is_some();
    for totem in ["totem {\n  interface {\n    ...\n  }\n", "totem {\n  ...\n}\n", "totem {\n  version: 2\n"] {
        let paste = format!("{cib}\n{totem}{CONF}");
        assert!(!doubts(&paste) && !doubts(&format!("{totem}\n{cib}")), "{totem}");
        assert!(codes(&open(&[&paste]).notices().unwrap()).contains(&"section-abridged"));
        assert_eq!(web(&[&paste], "crash b; crash c"), "a");
    }
    let nodes = "nodelist {\n  node {\n    name: walnut\n    ring0_addr: 10.9.8.1\n  }\n  ...\n";
    for section in [nodes, "quorum {\n  two_node: 1\n", "totem {\n  ...\n  pcs resource disable web\n"] {
        assert!(doubts(&format!("{cib}\n{section}")), "{section}");
    }
    let redacted = redact([File::new("paste", format!("{cib}\n{nodes}"))], &RedactOptions::default()).unwrap();
    assert!(!redacted.files[0].text.contains("walnut") && !redacted.files[0].text.contains("10.9"));
}
