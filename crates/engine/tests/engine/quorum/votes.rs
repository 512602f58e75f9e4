use report::{File, Options, QuorumRule, SweepOptions, Topic};
use whynode_engine::Session;

use super::{POWER, after, changes, cluster, codes, open, quorum, web};

const DISKLESS: &str = "property have-watchdog=true stonith-watchdog-timeout=10";

#[test]
fn a_list_of_tie_breakers_passes_on_only_once_its_head_has_left_for_good() {
    let texts = [&*cluster(4, POWER), &quorum("auto_tie_breaker: 1; auto_tie_breaker_node: 4 2")];
    assert_eq!(web(&texts, "crash c; crash d"), "");
    assert_eq!(web(&texts, "crash d; then; crash c"), "a");
    assert_eq!(web(&texts, "crash b; crash c"), "a");
}

#[test]
fn the_tie_breaker_is_the_lowest_of_the_last_majority() {
    let texts = [&*cluster(4, POWER), &quorum("auto_tie_breaker: 1")];
    assert_eq!(web(&texts, "crash a; crash d"), "");
    assert_eq!(web(&texts, "crash a; then; crash d").len(), 1);
}

#[test]
fn a_device_stays_with_the_side_that_has_quorum() {
    let texts = [&*cluster(2, POWER), &quorum("device {; model: net; votes: 1; }")];
    assert_eq!(web(&texts, "split a"), "a");
    assert_eq!(web(&texts, "crash a; then; split a; then; online a"), "b");
}

#[test]
fn ffsplit_never_votes_without_exactly_one_vote() {
    let texts = [&*cluster(2, POWER), &quorum("device {; model: net; }")];
    assert_eq!(web(&texts, "crash b"), "");
    assert!(codes(&open(&texts).check().unwrap()).contains(&"quorum-setting"));
}

#[test]
fn sbd_resets_a_node_by_its_disks_and_the_policy() {
    let resets = |nodes, more: &str, settings: &str| {
        let text = cluster(nodes, more) + settings;
        after(&[&text], if nodes == 2 { "crash b" } else { "crash b; crash c" })
            .summary()
            .unwrap()
            .headline
            .contains("resets")
    };
    let ignoring = format!("{DISKLESS} no-quorum-policy=ignore");
    let with_disk = "primitive disk stonith:fence_sbd\nproperty have-watchdog=true";
    assert!(resets(2, DISKLESS, "") && resets(3, DISKLESS, "") && resets(3, &ignoring, ""));
    assert!(!resets(2, DISKLESS, &quorum("auto_tie_breaker: 1")));
    assert!(!resets(2, DISKLESS, "SBD_DEVICE=/dev/sdb\n") && !resets(3, DISKLESS, "SBD_PACEMAKER=no\n"));
    assert!(!resets(2, with_disk, "") && !resets(3, with_disk, ""));
    assert!(resets(3, &format!("{with_disk} no-quorum-policy=suicide"), ""));
    assert!(!resets(3, POWER, "SBD_WATCHDOG_TIMEOUT=5\n"), "the file alone does not show that SBD runs");
}

#[test]
fn the_usual_settings_are_mentioned_only_where_they_decide() {
    let is_told =
        |texts: &[&str], what_ifs| codes(&after(texts, what_ifs).notices().unwrap()).contains(&"quorum-assumed");
    let (pair, three) = (cluster(2, POWER), cluster(3, POWER));
    assert!(is_told(&[&pair], "crash a") && is_told(&[&three], "crash a; crash b"));
    assert!(!is_told(&[&three], "crash a") && !is_told(&[&pair, &quorum("two_node: 1")], "crash a"));
    assert!(!is_told(&[&(three.clone() + "property no-quorum-policy=ignore")], "crash a; crash b"));

    let is_swept = |pairs| {
        let sweep = open(&[&three]).sweep(&SweepOptions { pairs, ..SweepOptions::default() }).unwrap();
        sweep.assumptions.iter().any(|it| it.topic == Topic::Quorum && it.text.contains("corosync.conf"))
    };
    assert_eq!([is_swept(false), is_swept(true)], [false, true]);
}

#[test]
fn an_assumed_rule_overrules_the_files() {
    let starts = |rule| {
        let files = [File::new("cib", cluster(2, POWER)), File::new("conf", quorum(""))];
        let mut session = Session::open(files, &Options { quorum: rule, ..Options::default() }).unwrap();
        session.what_if(&changes("then; crash a")).unwrap();
        session.plan().unwrap().actions.iter().any(|action| action.name == "web" && !action.blocked)
    };
    assert_eq!([QuorumRule::Auto, QuorumRule::TwoNode, QuorumRule::Device].map(starts), [false, true, true]);
}

#[test]
fn an_explanation_counts_the_votes() {
    let session = after(&[&cluster(2, POWER)], "crash a; crash b; then; online a");
    let explanation = serde_json::to_string(&session.explain("web", None).unwrap()).unwrap();
    assert!(explanation.contains("1 of 2 nodes, and wait_for_all, which two_node implies,"), "{explanation}");
}

#[test]
fn settings_that_do_not_work_are_found() {
    let faults = |nodes, lines| {
        let findings = open(&[&cluster(nodes, POWER), &quorum(lines)]).check().unwrap();
        codes(&findings).iter().filter(|code| **code == "quorum-setting").count()
    };
    assert_eq!([faults(2, "two_node: 1"), faults(3, ""), faults(4, "auto_tie_breaker: 1")], [0; 3]);
    assert_eq!([faults(2, ""), faults(3, "two_node: 1"), faults(3, "auto_tie_breaker: 1")], [1; 3]);
    assert_eq!(faults(2, "two_node: 1; device {; model: net; votes: 1; }"), 1);
}
