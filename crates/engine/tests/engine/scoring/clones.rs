use super::*;

#[test]
fn anonymous_instances_are_numbered_in_the_order_of_the_history() {
    let analysis = trio().resource(clone("c1", "")).running("c1", "b").running("c1", "c").analyse();
    assert_eq!(["c1:0", "c1:1", "c1:2"].map(|name| analysis.node_of(name).unwrap()), ["b", "c", "a"]);
}

#[test]
fn instances_have_a_stickiness_of_one_by_default() {
    assert_eq!(pair().resource(clone("c1", "")).running("c1", "b").analyse().row("c1:0"), "0 1");
}

#[test]
fn an_instance_past_clone_max_is_an_orphan_and_stops() {
    let analysis = pair().resource(clone("c1", "clone-max=1")).running("c1", "a").running("c1", "b").analyse();
    assert!(analysis.schedule.cluster.resources[analysis.id("c1:1")].is_orphan());
    assert_eq!([analysis.node_of("c1:0"), analysis.node_of("c1:1")], [Some("a"), None]);
}

#[test]
fn only_unique_instances_share_a_node() {
    let third = |settings: &str| pair().resource(clone("c1", settings)).analyse().node_of("c1:2").is_some();
    assert!(third("clone-max=3 clone-node-max=2 globally-unique=true"));
    assert!(!third("clone-max=3 clone-node-max=2 globally-unique=false"));
}

#[test]
fn an_instance_stays_on_a_worse_node_if_another_can_fill_the_better() {
    let with = |settings: &str| {
        pair().resource(clone("c1", settings)).location("c1-clone", "a", "50").running("c1", "b").analyse()
    };
    assert_eq!(with("").node_of("c1:0"), Some("b"));
    assert_eq!(with("clone-max=1").node_of("c1:0"), Some("a"));
}

#[test]
fn a_dependent_cannot_drive_a_clone_from_a_node() {
    let cib =
        pair().resource(clone("c1", "")).primitives(&["ip"]).location("c1-clone", "a", "50").location("ip", "a", BAN);
    assert_eq!(cib.colocation("ip", "c1-clone", "INFINITY", "").analyse().row("c1-clone"), "1 0");
}

#[test]
fn what_must_run_with_a_clone_may_run_beside_any_instance() {
    let cib = trio().resource(clone("c1", "")).primitives(&["ip"]).location("c1-clone", "b", BAN);
    assert_eq!(cib.colocation("ip", "c1-clone", "INFINITY", "").analyse().row("ip"), "0 -INFINITY 0");
}

#[test]
fn an_interleaved_instance_is_tied_to_one_partner() {
    let cib = pair().resource(clone("base", "")).resource(clone("top", "interleave=true"));
    assert_eq!(cib.colocation("top-clone", "base-clone", "INFINITY", "").analyse().row("top:0"), "0 -INFINITY");
}

#[test]
fn a_failure_of_one_anonymous_instance_bans_them_all() {
    let cib = pair().resource(clone("c1", "migration-threshold=1")).attributes("a", "fail-count-c1#monitor_10000=1");
    assert_eq!(cib.analyse().row("c1-clone"), "-INFINITY 0");
}

#[test]
fn a_cloned_group_keeps_the_members_of_each_instance_together() {
    let cib = pair().resource(format!(r#"<clone id="cg">{}</clone>"#, group("g", &["x", "y"], "")));
    let analysis = cib.running("y", "b").analyse();
    assert_eq!(["x:0", "y:0", "x:1", "y:1"].map(|name| analysis.node_of(name).unwrap()), ["b", "b", "a", "a"]);
}
