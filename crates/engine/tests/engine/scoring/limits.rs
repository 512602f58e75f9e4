use base::limits::{self, Limit};
use pacemaker_scheduler::cluster::Cluster;
use report::{File, Options};
use whynode_engine::Session;

use super::*;

fn refusal(cib: &TestCib) -> Option<String> {
    let session = Session::open([File::new("cib.xml", cib.xml())], &Options::default());
    session.and_then(|session| session.notices()).err().map(|refusal| refusal.to_string())
}

/// For clusters that would take a test too long to schedule.
fn builds(cib: &TestCib) -> bool {
    let situation = cib.situation();
    Cluster::build(situation.cib, situation.clock, &mut Vec::new()).is_ok()
}

fn assert_refused(cib: &TestCib, limit: Limit) {
    let message = refusal(cib).unwrap_or_default();
    assert!(message.contains(limit.what), "{message}");
}

fn names(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("n{number}")).collect()
}

fn refs(names: &[String]) -> Vec<&str> {
    names.iter().map(String::as_str).collect()
}

/// Stopped, so that the test is quick.
fn instances(id: &str, count: usize) -> String {
    clone(id, &format!("clone-max={count} target-role=Stopped"))
}

#[test]
fn instances_are_limited() {
    assert_eq!(refusal(&pair().resource(instances("c1", limits::INSTANCES.most))), None);
    assert_refused(&pair().resource(instances("c1", limits::INSTANCES.most + 1)), limits::INSTANCES);
    let bundle = r#"<bundle id="app"><podman image="app" replicas="9223372036854775807"/></bundle>"#;
    assert_refused(&pair().resource(bundle), limits::INSTANCES);
}

#[test]
fn resources_are_limited() {
    let with = |total: usize| {
        let sizes = (0..total).step_by(1000).map(|done| (total - done).min(1000));
        sizes
            .enumerate()
            .fold(TestCib::new(&["a"]), |cib, (n, size)| cib.resource(instances(&format!("c{n}"), size - 1)))
    };
    assert!(builds(&with(limits::RESOURCES.most)));
    assert_refused(&with(limits::RESOURCES.most + 2), limits::RESOURCES);
}

#[test]
fn nodes_are_limited() {
    assert_eq!(refusal(&TestCib::new(&refs(&names(limits::NODES.most)))), None);
    assert_refused(&TestCib::new(&refs(&names(limits::NODES.most + 1))), limits::NODES);
}

#[test]
fn scores_are_limited() {
    let nodes = names(2000);
    let rows = limits::SCORE_CELLS.most / nodes.len();
    let sparse = |rows: usize| {
        TestCib::new(&refs(&nodes)).option("symmetric-cluster", "false").resource(instances("c1", rows - 1))
    };
    assert!(builds(&sparse(rows)));
    assert_refused(&sparse(rows + 1), limits::SCORE_CELLS);
}

#[test]
fn chains_of_colocations_are_limited() {
    let chain = |length: usize| {
        let mut members = names(length);
        let cib = pair().primitives(&refs(&members));
        members.reverse();
        cib.constraint(format!(
            r#"<rsc_colocation id="?" score="9" influence="false">{}</rsc_colocation>"#,
            set("", &refs(&members))
        ))
    };
    assert_eq!(refusal(&chain(limits::COLOCATION_DEPTH.most)), None);
    assert_refused(&chain(limits::COLOCATION_DEPTH.most + 1), limits::COLOCATION_DEPTH);
}

#[test]
fn sets_may_not_expand_without_bound() {
    let members = names(limits::CONSTRAINT_PAIRS.most / 1000);
    let [some, all] = [&members[..1000], &members].map(|side| set(r#"sequential="false""#, &refs(side)));
    // A score of 0 counts like any other, and keeps the test quick.
    let each_with_each = format!(r#"<rsc_colocation id="?" score="0">{some}{all}</rsc_colocation>"#);
    let at_limit = pair().primitives(&refs(&members)).constraint(each_with_each);
    assert_eq!(refusal(&at_limit), None);
    assert_refused(&at_limit.location("n0", "a", "1"), limits::CONSTRAINT_PAIRS);
}

#[test]
fn the_host_entries_of_bundles_are_limited() {
    let bundle = |id: &str, replicas: usize| {
        format!(
            r#"<bundle id="{id}"><podman image="app" replicas="{replicas}"/><network ip-range-start="10.0.0.1"/></bundle>"#
        )
    };
    let at_limit = pair().resource(bundle("x", 1000) + &bundle("y", 1000));
    assert!(builds(&at_limit));
    assert_refused(&at_limit.resource(bundle("z", 1)), limits::HOST_ENTRIES);
}

fn matching(pattern: &str) -> String {
    format!(r#"<rsc_location id="?" rsc-pattern="{pattern}" node="a" score="1"/>"#)
}

#[test]
fn patterns_are_limited_singly_and_together() {
    assert_eq!(refusal(&pair().constraint(matching("x{4096}"))), None);
    assert_refused(&pair().constraint(matching("x{4097}")), limits::PATTERN_BYTES);
    let all = (0..limits::ALL_PATTERN_BYTES.most / 4000).fold(pair(), |cib, _| cib.constraint(matching("x{4000}")));
    assert_eq!(refusal(&all), None);
    assert_refused(&all.constraint(matching("x")), limits::ALL_PATTERN_BYTES);
}

#[test]
fn matching_is_limited() {
    let with = |count: usize| {
        let ids: Vec<String> = (0..count).map(|number| format!("r{number:0999}")).collect();
        pair().primitives(&refs(&ids)).constraint(matching("^x{3999}"))
    };
    let most = limits::MATCHING_WORK.most / (4000 * 1000);
    assert_eq!(refusal(&with(most)), None);
    assert_refused(&with(most + 1), limits::MATCHING_WORK);
}

#[test]
fn rules_count_as_matching() {
    let never = expression("absent", "defined", "").repeat(5001);
    let cib =
        TestCib::new(&refs(&names(2000))).primitives(&["r"]).constraint(rule(r#"rsc="r""#, r#"score="1""#, &never));
    assert_refused(&cib, limits::MATCHING_WORK);
}

#[test]
fn defaults_count_once_for_every_resource() {
    let settings: Vec<String> = names(2000).iter().map(|name| format!("{name}=1")).collect();
    let defaults = format!("<op_defaults>{}</op_defaults>", meta(&settings.join(" ")));
    let with = |resources: usize| pair().section(&defaults).primitives(&refs(&names(resources)));
    assert_eq!(refusal(&with(limits::SETTINGS.most / 2000)), None);
    assert_refused(&with(limits::SETTINGS.most / 2000 + 1), limits::SETTINGS);
}

#[test]
fn a_template_counts_once_for_every_use() {
    let template = format!(r#"<template id="t" class="ocf" provider="a" type="b">{}</template>"#, "<x/>".repeat(1999));
    let user = |name: &String| format!(r#"<primitive id="{name}" template="t"/>"#);
    let with = |users: usize| pair().resource(&template).resource(names(users).iter().map(user).collect::<String>());
    assert_eq!(refusal(&with(limits::REFERENCED_ELEMENTS.most / 2000)), None);
    assert_refused(&with(limits::REFERENCED_ELEMENTS.most / 2000 + 1), limits::REFERENCED_ELEMENTS);
}
