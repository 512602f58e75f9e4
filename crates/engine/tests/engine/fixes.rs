use pacemaker_cib::ids::{NodeId, ResourceId};
use pacemaker_cib::role::Role;
use report::{Change, Fixes};

use crate::testing::{Dice, TestCib, block, clone, meta, primitive, random_cluster};

fn fixes(cib: &TestCib, name: &str, node: &str) -> Fixes {
    cib.session().fixes(name, node).unwrap()
}

fn texts(cib: &TestCib, name: &str, node: &str) -> Vec<String> {
    fixes(cib, name, node).fixes.into_iter().map(|fix| fix.text).collect()
}

#[test]
fn a_leftover_ban_is_lifted_and_the_side_effects_are_told() {
    let ban = r#"<rsc_location id="cli-ban-db-on-a" rsc="db" node="a" score="-INFINITY"/>"#;
    let cib = TestCib::new(&["a", "b"]).primitives(&["db", "ip"]).location("db", "a", "10").constraint(ban);
    let fix = fixes(&cib.colocation("ip", "db", "INFINITY", ""), "db", "a").fixes.remove(0);
    assert_eq!(fix.text, "cli-ban-db-on-a is switched off");
    assert_eq!(fix.commands[0].lines, ["pcs constraint remove cli-ban-db-on-a"]);
    assert_eq!(
        fix.effects.iter().map(|it| format!("{} {}", it.name, it.text)).collect::<Vec<_>>(),
        ["ip moves from b to a"]
    );
}

#[test]
fn every_obstacle_gets_its_remedy() {
    let cib =
        TestCib::new(&["a", "b"]).resource(primitive("db", &meta("target-role=Stopped"))).location("db", "a", "10");
    let cib = cib.attributes("a", "standby=on fail-count-db#start_0=INFINITY");
    let mut changes: Vec<String> = fixes(&cib, "db", "a").fixes[0].changes.iter().map(Change::to_string).collect();
    changes.sort();
    assert_eq!(changes, ["a is back", "db is cleaned up on a", "db is started"]);
}

#[test]
fn a_resource_that_waits_for_another_gets_that_one_started() {
    let cib = TestCib::new(&["a"])
        .primitives(&["web"])
        .resource(primitive("db", &meta("target-role=Stopped")))
        .order("db", "web", "");
    let mut found = texts(&cib, "web", "a");
    found.sort();
    assert_eq!(found, ["db is started", "db-then-web is switched off"]);
}

#[test]
fn room_is_made_on_a_full_node() {
    let big = |id: &str, priority: &str| primitive(id, &(meta(priority) + &block("utilization", "cpu=2")));
    let cib = TestCib::new(&["a", "b"])
        .option("placement-strategy", "utilization")
        .capacity("a", "cpu=2")
        .capacity("b", "cpu=2");
    let cib = cib.resource(big("first", "priority=9")).resource(big("second", "")).location("first", "a", "10");
    assert!(texts(&cib, "second", "a").contains(&"first is banned from a".to_owned()));
}

#[test]
fn where_an_instance_runs_already_it_is_promoted() {
    let cib = TestCib::new(&["a", "b"])
        .resource(clone("db", "promotable=true"))
        .attributes("a", "master-db=10")
        .attributes("b", "master-db=5");
    assert!(texts(&cib, "db", "b").contains(&"db-clone is moved to b".to_owned()));
    assert_eq!(fixes(&cib, "db", "a").headline, "db-clone is promoted on a with no change.");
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
    assert_eq!(texts(&ticketed, "db", "a"), ["ticket site is granted"]);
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
        let (dice, situation) = (&mut Dice(seed), cib.situation());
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
    let cib = cib.location("disk", "a", "-INFINITY");
    let found = fixes(&cib, "fs", "a").fixes;
    assert!(found[0].cautions.is_empty() && found.last().unwrap().cautions[0].starts_with("fs-with-disk may be"));

    let fence = r#"<rsc_location id="drbd-fence-by-handler-r0" rsc="disk" node="a" score="-INFINITY"/>"#;
    let cib = TestCib::new(&["a", "b"]).primitives(&["disk"]).constraint(fence);
    assert!(fixes(&cib, "disk", "a").fixes[0].cautions[0].contains("UpToDate"));

    let cib = TestCib::new(&["a"]).resource(clone("db", "promotable=true")).attributes("a", "master-db=-INFINITY");
    assert!(fixes(&cib, "db-clone", "a").fixes[0].cautions[0].contains("can lose data"));
}

#[test]
fn a_ban_dislodges_what_a_move_cannot() {
    let cib = TestCib::new(&["a", "b"]).resource(primitive("db", &meta("resource-stickiness=INFINITY")));
    assert!(texts(&cib.running("db", "a"), "db", "b").contains(&"db is banned from a".to_owned()));
}

#[test]
fn a_move_comes_with_the_notes_on_its_commands() {
    let cib = TestCib::new(&["a", "b"]).primitives(&["db"]).running("db", "a");
    let notes = fixes(&cib, "db", "b").fixes.remove(0).notes;
    assert!(notes[0].starts_with("A move or a ban lasts until") && notes[1].starts_with("Before pcs 0.11"));
}

#[test]
fn a_leftover_goes_before_a_new_move_that_strands_the_address() {
    let cib = TestCib::new(&["a", "b"]).resource(clone("db", "promotable=true")).primitives(&["ip"]);
    let cib = cib.attributes("a", "master-db=5").attributes("b", "master-db=150");
    let cib = cib.colocation("ip", "db-clone", "4000", r#"with-rsc-role="Promoted""#);
    let cib = cib.constraint(r#"<rsc_location id="cli-prefer-ip" rsc="ip" node="a" score="INFINITY"/>"#);
    let found = fixes(&cib, "db-clone", "b").fixes;
    let caution = |text: &str| &found.iter().find(|fix| fix.text == text).unwrap().cautions[0];
    assert_eq!(found[0].text, "cli-prefer-ip is switched off");
    assert!(caution("db-clone is moved to b").starts_with("ip then runs apart from the promoted db-clone"));
    assert!(caution("ip-with-db-clone is switched off").contains("read-only or stale"));
}

#[test]
fn removing_a_rule_on_an_attribute_comes_with_a_caution() {
    let rule =
        r#"<rule id="?" score="-INFINITY"><expression id="?" attribute="pingd" operation="not_defined"/></rule>"#;
    let cib = TestCib::new(&["a"])
        .primitives(&["ip"])
        .constraint(format!(r#"<rsc_location id="net" rsc="ip">{rule}</rsc_location>"#));
    assert!(fixes(&cib, "ip", "a").fixes[0].cautions[0].starts_with("net tests pingd"));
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
    for node in ["a", "b", "c"] {
        let found = fixes(&cib, "web", node);
        assert!(!found.fixes.is_empty() && found.fixes.iter().all(|fix| fix.text.contains("a is back")), "{found:?}");
    }
    let assumptions = cib.session().sweep(&Default::default()).unwrap().assumptions;
    assert!(assumptions.iter().any(|it| it.text.contains("waits for a fencing that no device can do")));
}

#[test]
fn what_needs_no_fencing_neither_waits_for_one_nor_goes_without_a_fix() {
    let cib = with_a_futile_fencing().resource(primitive("web", &meta("requires=nothing")));
    let cib = cib.running("web", "b").location("web", "b", "5").location("pdu", "c", "5");
    assert_eq!(
        cib.session().summary().unwrap().headline,
        "The cluster waits for the fencing of a, which no device can do. Every resource stays as it is."
    );
    assert!(fixes(&cib, "web", "b").headline.starts_with("web runs on b with no change."));
    assert!(texts(&cib, "web", "c").contains(&"web is moved to c".into()));
}

#[test]
fn a_start_waits_even_for_the_fencing_of_a_node_that_the_resource_never_ran_on() {
    let cib = with_a_futile_fencing().primitives(&["web"]).running("web", "b").location("web", "c", "5");
    let session = cib.session();
    assert!(session.summary().unwrap().headline.starts_with("The cluster waits"));
    assert!(session.explain("web", None).unwrap().headline.contains("waits for the fencing of a"));
    assert_eq!(texts(&cib, "web", "c"), ["a is back"]);
}
