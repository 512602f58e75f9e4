use fastrand::Rng;
use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use report::{Change, Fixes};

use crate::testing::{TestCib, Throws, block, check, clone, meta, primitive, random_cluster};

fn fixes(cib: &TestCib, name: &str, node: &str) -> Fixes {
    cib.session().fixes(name, node).unwrap()
}

#[test]
fn a_leftover_ban_is_lifted_and_the_side_effects_are_told() {
    let ban = r#"<rsc_location id="cli-ban-db-on-a" rsc="db" node="a" score="-INFINITY"/>"#;
    let cib = TestCib::new(&["a", "b"]).primitives(&["db", "ip"]).location("db", "a", "10").constraint(ban);
    check(&[&fixes(&cib.colocation("ip", "db", "INFINITY", ""), "db", "a")]);
}

#[test]
fn every_obstacle_gets_its_remedy() {
    let cib =
        TestCib::new(&["a", "b"]).resource(primitive("db", &meta("target-role=Stopped"))).location("db", "a", "10");
    let cib = cib.attributes("a", "standby=on fail-count-db#start_0=INFINITY");
    check(&[&fixes(&cib, "db", "a")]);
}

#[test]
fn a_resource_that_waits_for_another_gets_that_one_started() {
    let cib = TestCib::new(&["a"])
        .primitives(&["web"])
        .resource(primitive("db", &meta("target-role=Stopped")))
        .order("db", "web", "");
    check(&[&fixes(&cib, "web", "a")]);
}

#[test]
fn room_is_made_on_a_full_node() {
    let big = |id: &str, priority: &str| primitive(id, &(meta(priority) + &block("utilization", "cpu=2")));
    let cib = TestCib::new(&["a", "b"])
        .option("placement-strategy", "utilization")
        .capacity("a", "cpu=2")
        .capacity("b", "cpu=2");
    let cib = cib.resource(big("first", "priority=9")).resource(big("second", "")).location("first", "a", "10");
    check(&[&fixes(&cib, "second", "a")]);
}

#[test]
fn where_an_instance_runs_already_it_is_promoted() {
    let cib = TestCib::new(&["a", "b"])
        .resource(clone("db", "promotable=true"))
        .attributes("a", "master-db=10")
        .attributes("b", "master-db=5");
    check(&[&fixes(&cib, "db", "b"), &fixes(&cib, "db", "a")]);
}

#[test]
fn fencing_quorum_and_tickets_are_never_done_away_with() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["db"]).location("db", "a", "10");
    let without_device = cib.clone().option("stonith-enabled", "true");
    for stuck in [cib.clone().without_quorum(), without_device.running("db", "b").lost("b")] {
        let found = fixes(&stuck, "db", "a").fixes;
        assert!(found.iter().flat_map(|fix| &fix.changes).all(|it| matches!(it, Change::Online { .. })), "{found:?}");
    }
    let ticketed = cib.constraint(r#"<rsc_ticket id="needs-site" rsc="db" ticket="site"/>"#);
    check(&[&fixes(&ticketed, "db", "a")]);
}

/// Judged from the history that the changes leave, and not by the search's own view of it.
fn runs_on(cib: &TestCib, changes: &[Change], name: &str, node: &str, as_promoted: bool) -> bool {
    let (cluster, state) = cib.situation().after(&[changes, &[Change::Then]].concat()).unwrap().state().unwrap();
    let (resource, node) = (cluster.resource_named(name).unwrap(), cluster.node_named(node).unwrap());
    let is_there = |id: ResourceId| {
        let host =
            |on: NodeId| cluster.nodes[on].launcher().and_then(|it| state.resources[it].only_node()).unwrap_or(on);
        state.resources[id].only_node().map(host) == Some(node)
            && (!as_promoted || state.resources[id].role == Role::Promoted)
    };
    match cluster.resources[resource].as_bundle().and_then(|bundle| bundle.clone).unwrap_or(resource) {
        clone if cluster.resources[clone].is_collective() => cluster.primitives_in(clone).any(is_there),
        other => cluster.primitives_in(other).all(is_there),
    }
}

#[test]
fn every_fix_works_and_needs_each_of_its_changes() {
    let (mut offered, mut unsolved) = (0, 0);
    for seed in 0..30 {
        let cib = if seed % 3 == 0 { random_cluster(seed).with_fencing() } else { random_cluster(seed) };
        let (dice, situation) = (&mut Rng::with_seed(seed), cib.situation());
        let name = dice.pick(&situation.cib.resources).id.clone();
        let node = dice.pick(&situation.cib.nodes).name.clone();
        let found = fixes(&cib, &name, &node);
        let as_promoted = runs_on(&cib, &[], &name, &node, false);
        unsolved += usize::from(found.headline.starts_with("No "));
        for fix in found.fixes {
            assert!(runs_on(&cib, &fix.changes, &name, &node, as_promoted), "seed {seed}: {}", fix.text);
            for left_out in 0..fix.changes.len() {
                let fewer = [&fix.changes[..left_out], &fix.changes[left_out + 1..]].concat();
                let is_enough = situation.after(&fewer).is_ok() && runs_on(&cib, &fewer, &name, &node, as_promoted);
                assert!(!is_enough, "seed {seed}: {}", fix.text);
            }
            assert!(!fix.commands.is_empty(), "seed {seed}: {}", fix.text);
            offered += 1;
        }
    }
    assert!(offered > 18 && unsolved < 5, "{offered} offered, {unsolved} unsolved");
}

#[test]
fn a_fix_that_can_harm_data_says_so_and_comes_last() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["fs", "disk"]).colocation("fs", "disk", "INFINITY", "");
    let tied = cib.location("disk", "a", "-INFINITY");
    let fence = r#"<rsc_location id="drbd-fence-by-handler-r0" rsc="disk" node="a" score="-INFINITY"/>"#;
    let fenced = TestCib::new(&["a", "b"]).primitives(&["disk"]).constraint(fence);
    let stale = TestCib::new(&["a"]).resource(clone("db", "promotable=true")).attributes("a", "master-db=-INFINITY");
    check(&[&fixes(&tied, "fs", "a"), &fixes(&fenced, "disk", "a"), &fixes(&stale, "db-clone", "a")]);
}

#[test]
fn a_ban_dislodges_what_a_move_cannot() {
    let cib = TestCib::new(&["a", "b"]).resource(primitive("db", &meta("resource-stickiness=INFINITY")));
    check(&[&fixes(&cib.running("db", "a"), "db", "b")]);
}

#[test]
fn a_move_comes_with_the_notes_on_its_commands() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["db"]).running("db", "a");
    check(&[&fixes(&cib, "db", "b")]);
}

#[test]
fn a_leftover_goes_before_a_new_move_that_strands_the_address() {
    let cib = TestCib::new(&["a", "b"]).resource(clone("db", "promotable=true")).primitives(&["ip"]);
    let cib = cib.attributes("a", "master-db=5").attributes("b", "master-db=150");
    let cib = cib.colocation("ip", "db-clone", "4000", r#"with-rsc-role="Promoted""#);
    let cib = cib.constraint(r#"<rsc_location id="cli-prefer-ip" rsc="ip" node="a" score="INFINITY"/>"#);
    check(&[&fixes(&cib, "db-clone", "b")]);
}

#[test]
fn removing_a_rule_on_an_attribute_comes_with_a_caution() {
    let rule =
        r#"<rule id="?" score="-INFINITY"><expression id="?" attribute="pingd" operation="not_defined"/></rule>"#;
    let cib = TestCib::new(&["a"])
        .primitives(&["ip"])
        .constraint(format!(r#"<rsc_location id="net" rsc="ip">{rule}</rsc_location>"#));
    check(&[&fixes(&cib, "ip", "a")]);
}

/// `a` is lost, and the only device lists `b`.
fn with_a_futile_fencing() -> TestCib {
    let hosts = block("instance_attributes", "pcmk_host_list=b");
    let device = format!(r#"<primitive id="pdu" class="stonith" type="fence_x">{hosts}</primitive>"#);
    TestCib::new(&["a", "b", "c"]).option("stonith-enabled", "true").resource(device).running("pdu", "c").lost("a")
}

#[test]
fn no_fix_counts_on_a_fencing_that_no_device_can_do() {
    let cib = with_a_futile_fencing().primitives(&["web"]).running("web", "a");
    check(&[
        &fixes(&cib, "web", "a"),
        &fixes(&cib, "web", "b"),
        &fixes(&cib, "web", "c"),
        &cib.session().sweep(&Default::default()),
    ]);
}

#[test]
fn what_needs_no_fencing_neither_waits_for_one_nor_goes_without_a_fix() {
    let cib = with_a_futile_fencing().resource(primitive("web", &meta("requires=nothing")));
    let cib = cib.running("web", "b").location("web", "b", "5").location("pdu", "c", "5");
    check(&[&cib.session().summary(), &fixes(&cib, "web", "b"), &fixes(&cib, "web", "c")]);
}

#[test]
fn a_start_waits_even_for_the_fencing_of_a_node_that_the_resource_never_ran_on() {
    let cib = with_a_futile_fencing().primitives(&["web"]).running("web", "b").location("web", "c", "5");
    let session = cib.session();
    check(&[&session.summary(), &session.explain("web", None), &fixes(&cib, "web", "c")]);
}
