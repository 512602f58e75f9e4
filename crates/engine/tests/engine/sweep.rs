use report::{FencingRule, QuorumRule, SweepOptions};

use crate::testing::{TestCib, check, clone, group, swept};

/// For each failure, what does not stay.
fn grid(cib: &TestCib, options: &SweepOptions) -> Vec<String> {
    let session = cib.session();
    let line = |scenario| {
        let impacts = session.aftermath(scenario, options).unwrap().impacts;
        assert!(impacts.iter().all(|impact| !impact.reason.is_empty()));
        let impacts: Vec<String> =
            impacts.iter().map(|impact| format!("{} {}", impact.name, impact.fate.label())).collect();
        format!("{}: {}", scenario.name, impacts.join(", "))
    };
    session.sweep(options).unwrap().scenarios.iter().map(line).collect()
}

fn told(cib: &TestCib, options: &SweepOptions) -> Vec<String> {
    swept(&cib.session(), options)
}

fn on_a(nodes: &[&str]) -> TestCib {
    TestCib::new(nodes).with_fencing().primitives(&["db"]).location("db", "a", "100").running("db", "a")
}

#[test]
fn services_stay_move_restart_degrade_or_are_lost() {
    let cib = on_a(&["a", "b", "c"]).primitives(&["web", "tape"]).resource(clone("ping", "")).order("db", "web", "");
    let cib = cib.location("web", "c", "100").location("db", "b", "50");
    let cib = cib.location("tape", "a", "-INFINITY").location("tape", "c", "-INFINITY");
    let options = SweepOptions::default();
    assert_eq!(
        grid(&cib, &options),
        [
            "a: db moves, web restarts, ping-clone degraded",
            "b: tape lost, ping-clone degraded",
            "c: web moves, ping-clone degraded"
        ]
    );
    check(&[&told(&cib, &options)]);
}

#[test]
fn the_quorum_rule_decides_what_one_of_two_nodes_may_do() {
    let under = |quorum| grid(&on_a(&["a", "b"]), &SweepOptions { quorum, ..SweepOptions::default() });
    assert_eq!(under(QuorumRule::Auto), ["a: db moves", "b: "]);
    assert_eq!(under(QuorumRule::Device), ["a: db moves", "b: "]);
    assert_eq!(under(QuorumRule::Majority), ["a: db lost", "b: db lost"]);
}

#[test]
fn pairs_and_sites_fail_together() {
    let cib =
        on_a(&["a", "b", "c"]).attributes("a", "site=east").attributes("b", "site=west").attributes("c", "site=west");
    let by_site = SweepOptions { by: Some("site".into()), pairs: true, ..SweepOptions::default() };
    assert_eq!(grid(&cib, &by_site), ["site=east: db moves", "site=west: db lost", "site=east + site=west: db lost"]);
    assert_eq!(grid(&cib, &SweepOptions { quorum: QuorumRule::Always, ..by_site })[1], "site=west: ");
}

#[test]
fn nothing_is_recovered_from_a_node_that_cannot_be_fenced() {
    let failing = SweepOptions { fencing: FencingRule::Fails, ..SweepOptions::default() };
    assert_eq!(grid(&on_a(&["a", "b", "c"]), &failing)[0], "a: db lost");

    let device = |hosts: &str| {
        let list = format!(
            r#"<instance_attributes id="?"><nvpair id="?" name="pcmk_host_map" value="{hosts}"/></instance_attributes>"#
        );
        let cib = TestCib::new(&["a", "b", "c"])
            .option("stonith-enabled", "true")
            .primitives(&["db"])
            .location("db", "a", "1");
        cib.resource(format!(r#"<primitive id="pdu" class="stonith" type="fence_test">{list}</primitive>"#))
    };
    assert_eq!(grid(&device("a:1;b:2,3"), &SweepOptions::default())[0], "a: db moves");
    assert_eq!(grid(&device("b:a;c:2"), &SweepOptions::default())[0], "a: db lost");
    check(&[&told(&on_a(&["a", "b", "c"]), &failing), &told(&device("b:a;c:2"), &SweepOptions::default())]);
}

#[test]
fn a_promotable_clone_is_lost_without_an_heir() {
    let cib = TestCib::new(&["a", "b"]).resource(clone("db", "promotable=true")).attributes("a", "master-db=10");
    assert_eq!(grid(&cib, &SweepOptions::default()), ["a: db-clone lost", "b: db-clone degraded"]);
    let cib = cib.attributes("b", "master-db=5");
    check(&[&told(&cib, &SweepOptions::default())]);
}

#[test]
fn a_promotion_waits_for_fencing_too() {
    let cib = TestCib::new(&["a", "b", "c"]).with_fencing().resource(clone("db", "promotable=true"));
    let cib = cib.attributes("a", "master-db=10").attributes("b", "master-db=5");
    let failing = SweepOptions { fencing: FencingRule::Fails, ..SweepOptions::default() };
    check(&[&told(&cib, &failing)]);
}

#[test]
fn a_group_is_lost_with_any_member_and_names_it() {
    let last = crate::testing::meta("critical=false");
    let cib = TestCib::new(&["a", "b"])
        .resource(group("g", &["x", "y"], &last))
        .location("g", "a", "10")
        .location("y", "b", "-INFINITY");
    assert_eq!(grid(&cib, &SweepOptions::default())[0], "a: g lost");
    check(&[&told(&cib, &SweepOptions::default())]);
}

#[test]
fn a_remote_node_fails_like_any_other_and_survives_its_connections_host() {
    let cib =
        on_a(&["a", "b", "c"]).resource(r#"<primitive id="far" class="ocf" provider="pacemaker" type="remote"/>"#);
    let cib = cib.location("db", "far", "500").location("far", "c", "10");
    assert_eq!(grid(&cib, &SweepOptions::default()), ["a: ", "b: ", "c: ", "far: db moves"]);
}

#[test]
fn a_recovery_that_stalls_loses_the_service() {
    let cib = on_a(&["a", "b", "c"]).primitives(&["web"]).location("web", "a", "100").running("web", "a");
    let one_way = r#"symmetrical="false""#;
    let cib = cib.order("db", "web", one_way).order("web", "db", one_way);
    assert_eq!(grid(&cib, &SweepOptions::default())[0], "a: db lost, web lost");
    check(&[&told(&cib, &SweepOptions::default())]);
}

#[test]
fn nothing_is_recovered_from_a_node_whose_fencing_levels_all_fail() {
    let level = r#"<fencing-topology><fencing-level id="l" target="a" index="1" devices="gone"/></fencing-topology>"#;
    assert_eq!(grid(&on_a(&["a", "b", "c"]).section(level), &SweepOptions::default())[0], "a: db lost");
}

#[test]
fn what_is_down_before_any_failure_is_named_unless_it_was_stopped_on_purpose() {
    let cib = on_a(&["a", "b"]).location("db", "a", "-INFINITY").location("db", "b", "-INFINITY");
    let sweep = cib.resource(clone("off", "target-role=Stopped")).session().sweep(&SweepOptions::default()).unwrap();
    assert_eq!((sweep.services, sweep.stopped), (vec![], vec!["db".to_owned()]));
}

#[test]
fn an_abridged_history_is_scheduled_as_the_whole_one() {
    use pacemaker_simulate::score_lines::score_lines;
    use report::{Change, Operation};

    let mut abridged_nodes = 0;
    for seed in 0..60 {
        let start = crate::testing::random_cluster(seed).situation().settled().unwrap();
        abridged_nodes += start.abridged().cib.status.nodes.iter().filter(|node| node.is_abridged).count();
        let failure = |operation| Change::ResourceFail { resource: "r0".into(), node: None, operation };
        let back = [Change::Crash { node: "alder".into() }, Change::Then, Change::Online { node: "alder".into() }];
        for changes in [&back[..1], &back, &[failure(Operation::Start)], &[failure(Operation::Stop)]] {
            let course = |situation: &pacemaker_simulate::situation::Situation| {
                let end = situation.after(changes).ok()?.settled().unwrap();
                let analyses = end.transitions.iter().chain([&end.analysis]);
                Some(
                    analyses
                        .map(|it| (score_lines(&it.schedule), it.plan().unwrap().events(&it.schedule)))
                        .collect::<Vec<_>>(),
                )
            };
            assert_eq!(course(start.abridged()), course(&start.situation), "seed {seed}: {changes:?}");
        }
    }
    assert!(abridged_nodes > 100);
}
