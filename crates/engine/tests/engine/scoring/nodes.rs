use pacemaker_scheduler::state::{Standby, Unavailable};

use super::*;

const REMOTE: &str = r#"<primitive id="far" class="ocf" provider="pacemaker" type="remote"/>"#;

fn standing(cib: &TestCib, node: &str) -> Option<Unavailable> {
    let schedule = cib.analyse().schedule;
    schedule.assignment.state.nodes[schedule.cluster.node_named(node).unwrap()].unavailable()
}

#[test]
fn a_node_in_standby_keeps_its_score_and_gets_nothing() {
    let analysis = pair().primitives(&["db"]).location("db", "a", "INFINITY").attributes("a", "standby=on").analyse();
    assert_eq!((analysis.row("db").as_str(), analysis.node_of("db")), ("INFINITY 0", Some("b")));
}

#[test]
fn what_runs_on_a_node_in_maintenance_is_pinned_there() {
    let analysis = pair().primitives(&["db"]).running("db", "a").attributes("a", "maintenance=true").analyse();
    assert_eq!((analysis.row("db").as_str(), analysis.node_of("db")), ("INFINITY 0", Some("a")));
}

#[test]
fn a_lost_node_is_unclean_only_if_fencing_is_on() {
    assert_eq!(standing(&pair().with_fencing().lost("a"), "a"), Some(Unavailable::Unclean));
    assert_eq!(standing(&pair().lost("a"), "a"), Some(Unavailable::Offline));
}

#[test]
fn a_joining_node_is_pending_until_its_timeout() {
    let joining = format!(r#"in_ccm="{}" crmd="0" join="down" expected="down""#, NOW - 100);
    let cib = pair().with_fencing().membership("a", &joining);
    assert_eq!(standing(&cib, "a"), Some(Unavailable::Standby(Standby::Pending)));
    assert_eq!(standing(&cib.option("node-pending-timeout", "90s"), "a"), Some(Unavailable::Unclean));
}

#[test]
fn fencing_without_a_device_leaves_everything_as_it_is() {
    let cib =
        pair().option("stonith-enabled", "true").primitives(&["db", "ip"]).running("db", "b").location("db", "a", "9");
    let analysis = cib.analyse();
    assert_eq!([analysis.node_of("db"), analysis.node_of("ip")], [Some("b"), None]);
}

#[test]
fn a_red_node_is_banned_unless_the_resource_tolerates_it() {
    let cib = pair().option("node-health-strategy", "migrate-on-red").attributes("a", "#health-disk=red");
    let analysis = cib.primitives(&["db"]).resource(primitive("probe", &meta("allow-unhealthy-nodes=true"))).analyse();
    assert_eq!([analysis.row("db"), analysis.row("probe")], ["-INFINITY 0", "0 0"]);
}

#[test]
fn progressive_health_adds_its_base_to_the_colours() {
    let cib = pair().option("node-health-strategy", "progressive").option("node-health-base", "50");
    let cib = cib.option("node-health-yellow", "-20").attributes("a", "#health-cpu=yellow #health-disk=yellow");
    assert_eq!(cib.primitives(&["db"]).analyse().row("db"), "10 50");
}

#[test]
fn a_shutdown_lock_bans_the_other_nodes() {
    let cib = pair().option("shutdown-lock", "true").primitives(&["db"]).running("db", "a");
    let analysis = cib.attributes("a", &format!("shutdown={NOW}")).analyse();
    assert_eq!((analysis.row("db").as_str(), analysis.node_of("db")), ("0 -INFINITY", None));
}

#[test]
fn a_remote_node_can_be_used_once_its_connection_is_placed() {
    let cib = pair().primitives(&["db"]).resource(REMOTE).location("db", "far", "9");
    assert_eq!(cib.analyse().node_of("db"), Some("far"));
    assert_eq!(cib.location("far", "a", BAN).location("far", "b", BAN).analyse().node_of("db"), Some("a"));
}

#[test]
fn connections_and_fence_devices_keep_to_cluster_nodes() {
    let analysis = pair().with_fencing().resource(REMOTE).analyse();
    assert_eq!([analysis.row("far"), analysis.row("fence")], ["0 0 -INFINITY", "0 0 -INFINITY"]);
}

#[test]
fn a_remote_node_whose_connection_fails_is_unclean() {
    let cib = pair().with_fencing().resource(REMOTE).running("far", "a").operation("far", "a", "monitor", 1, "");
    assert_eq!(standing(&cib, "far"), Some(Unavailable::Unclean));
}

#[test]
fn a_guest_node_is_connected_to_from_its_host() {
    let analysis = pair().resource(primitive("vm", &meta("remote-node=guest"))).location("vm", "b", "9").analyse();
    assert_eq!(analysis.row("guest"), "-INFINITY 0 -INFINITY");
}
