use super::*;

const MEMBERS: [&str; 3] = ["fs", "ip", "web"];

fn stack(inside: &str) -> TestCib {
    single().resource(group("shop", &MEMBERS, inside))
}

fn two_clones(interleave: bool) -> TestCib {
    let cib = pair().resource(clone("lock", "")).resource(clone("fs", &format!("interleave={interleave}")));
    cib.order("lock-clone", "fs-clone", "").running("lock", "a").running("fs", "a").running("fs", "b")
}

#[test]
fn a_failed_member_restarts_those_after_it() {
    let cib = |inside: &str| stack(inside).running("fs", "a").failing("ip", "a").running("web", "a");
    assert_eq!(lines(&cib("")), ["Recover ip (a)", "Restart web (a)"]);
    assert_eq!(lines(&cib(&meta("ordered=false"))), ["Recover ip (a)"]);
}

#[test]
fn a_member_that_runs_too_early_is_restarted_in_its_turn() {
    assert_eq!(lines(&stack("").running("web", "a")), ["Start fs (a)", "Start ip (a)", "Restart web (a)"]);
}

#[test]
fn members_stop_from_the_last_even_across_a_gap() {
    let cib = stack(&meta("target-role=Stopped")).running("fs", "a").running("web", "a");
    assert_eq!(lines(&cib), ["Stop web (a)", "Stop fs (a)"]);
}

#[test]
fn to_come_after_a_group_is_to_come_after_all_of_it() {
    let cib = single().primitives(&["cron"]).resource(group("shop", &MEMBERS, "")).order("shop", "cron", "");
    assert_eq!(lines(&cib).last().unwrap(), "Start cron (a)");
    assert_eq!(lines(&cib.location("web", "a", BAN)), ["Start fs (a)", "Start ip (a)", "Start cron (a) blocked"]);
}

#[test]
fn a_resource_restarts_only_with_the_instance_on_its_own_node() {
    let with = |node: &str| {
        let cib = pair().resource(clone("lock", "")).primitives(&["db"]).order("lock-clone", "db", "");
        cib.running("lock", "a").failing("lock", "b").running("db", node).location("db", node, "9")
    };
    assert_eq!(lines(&with("a")), ["Recover lock:1 (b)"]);
    assert_eq!(lines(&with("b")), ["Recover lock:1 (b)", "Restart db (b)"]);
}

#[test]
fn interleaving_keeps_a_restart_to_one_node() {
    assert_eq!(lines(&two_clones(true).failing("lock", "b")), ["Recover lock:1 (b)", "Restart fs:1 (b)"]);
    assert_eq!(
        lines(&two_clones(false).failing("lock", "b")),
        ["Recover lock:1 (b)", "Restart fs:0 (a)", "Restart fs:1 (b)"]
    );
}

#[test]
fn an_interleaved_instance_stops_where_it_has_no_partner() {
    assert_eq!(lines(&two_clones(true).location("lock-clone", "b", BAN)), ["Stop fs:1 (b)"]);
    assert_eq!(lines(&two_clones(false).location("lock-clone", "b", BAN)), NOTHING);
}

#[test]
fn the_instances_of_an_ordered_clone_start_one_by_one() {
    let waves =
        |pairs: &str| actions(&pair().resource(clone("db", pairs))).iter().map(|it| it.wave).collect::<Vec<_>>();
    assert_eq!([waves(""), waves("ordered=true")], [[0, 0], [0, 1]]);
}

#[test]
fn the_instances_of_a_unique_clone_spread_out_on_a_tie() {
    let cib = pair().resource(clone("ip", "globally-unique=true clone-node-max=2 resource-stickiness=0"));
    let cib = cib.location("ip-clone", "a", "5").location("ip-clone", "b", "5");
    assert_eq!(lines(&cib.running("ip:0", "a").running("ip:1", "a")), ["Move ip:1 (a -> b)"]);
}

#[test]
fn a_replica_comes_up_from_its_address_to_its_instance() {
    let network = r#"<network ip-range-start="192.0.2.1"/>"#;
    let bundle = format!(r#"<bundle id="app"><podman image="app"/>{network}{}</bundle>"#, primitive("db", ""));
    assert_eq!(
        lines(&single().resource(bundle)),
        ["Start app-ip-192.0.2.1 (a)", "Start app-podman-0 (a)", "Start app-0 (a)", "Start db:0 (app-0)"]
    );
}
