use super::*;

fn two() -> TestCib {
    pair().primitives(&["db", "ip"])
}

#[test]
fn a_mandatory_colocation_bans_the_other_nodes() {
    assert_eq!(
        two().location("db", "b", "9").colocation("ip", "db", "INFINITY", "").analyse().row("ip"),
        "-INFINITY 0"
    );
}

#[test]
fn a_stopped_primary_stops_only_a_mandatory_dependent() {
    let stopped = || pair().resource(primitive("db", &meta("target-role=Stopped"))).primitives(&["ip"]);
    assert_eq!(stopped().colocation("ip", "db", "INFINITY", "").analyse().node_of("ip"), None);
    assert_eq!(stopped().colocation("ip", "db", "500", "").analyse().row("ip"), "0 0");
}

#[test]
fn a_dependent_sways_its_primary_by_its_share_of_infinity() {
    let cib = two().location("ip", "b", "1000").colocation("ip", "db", "250000", "");
    assert_eq!(cib.analyse().row("db"), "0 250");
}

#[test]
fn a_share_too_small_to_show_counts_as_one() {
    assert_eq!(two().location("ip", "b", "10").colocation("ip", "db", "5", "").analyse().row("db"), "0 1");
}

#[test]
fn a_dependent_that_can_run_nowhere_leaves_its_primary_alone() {
    let cib = two().location("ip", "a", BAN).location("ip", "b", BAN).colocation("ip", "db", "INFINITY", "");
    assert_eq!(cib.analyse().row("db"), "0 0");
}

#[test]
fn without_influence_a_dependent_moves_only_a_stopped_primary() {
    let cib = two().location("ip", "a", BAN).colocation("ip", "db", "INFINITY", r#"influence="false""#);
    assert_eq!(cib.analyse().row("db"), "-INFINITY 0");
    assert_eq!(cib.running("db", "a").analyse().row("db"), "0 0");
}

#[test]
fn an_optional_anti_colocation_never_takes_the_last_node() {
    let analysis = two().offline("b").colocation("ip", "db", "-100", "").analyse();
    assert_eq!(analysis.node_of("ip"), Some("a"));
}

#[test]
fn a_primary_makes_way_for_a_rival_that_has_only_one_node() {
    let analysis = two().location("ip", "b", BAN).colocation("ip", "db", BAN, "").analyse();
    assert_eq!([analysis.node_of("db"), analysis.node_of("ip")], [Some("b"), Some("a")]);
}

#[test]
fn a_node_attribute_widens_the_same_place() {
    let cib = trio()
        .primitives(&["db", "ip"])
        .attributes("a", "site=east")
        .attributes("b", "site=EAST")
        .attributes("c", "site=west");
    let cib = cib.location("db", "a", "9").colocation("ip", "db", "INFINITY", r#"node-attribute="site""#);
    assert_eq!(cib.analyse().row("ip"), "0 0 -INFINITY");
}

#[test]
fn a_group_sums_the_stickiness_of_its_running_members() {
    let cib = pair().defaults("resource-stickiness=100").resource(group("g", &["x", "y", "z"], ""));
    assert_eq!(cib.running("x", "b").running("y", "b").analyse().row("x"), "0 200");
}

#[test]
fn a_mandatory_colocation_needs_the_whole_group() {
    let cib = pair()
        .resource(group("g", &["x", "y"], ""))
        .primitives(&["ip"])
        .location("y", "a", BAN)
        .location("y", "b", BAN);
    assert_eq!(cib.clone().colocation("ip", "g", "INFINITY", "").analyse().node_of("ip"), None);
    assert_eq!(cib.colocation("ip", "g", "50", "").analyse().row("ip"), "50 0");
}

#[test]
fn within_a_set_each_follows_the_one_before_and_between_sets_the_one_after() {
    let barred = || two().location("ip", "a", BAN).location("ip", "b", BAN);
    let colocate = |sets: String| format!(r#"<rsc_colocation id="?" score="INFINITY">{sets}</rsc_colocation>"#);
    assert_eq!(barred().constraint(colocate(set("", &["db", "ip"]))).analyse().node_of("db"), Some("a"));
    assert_eq!(barred().constraint(colocate(set("", &["db"]) + &set("", &["ip"]))).analyse().node_of("db"), None);
}

#[test]
fn an_anti_colocation_set_keeps_every_pair_apart() {
    let apart = format!(r#"<rsc_colocation id="?" score="-INFINITY">{}</rsc_colocation>"#, set("", &["x", "y", "z"]));
    assert_eq!(pair().primitives(&["x", "y", "z"]).constraint(apart).analyse().node_of("z"), None);
}

#[test]
fn a_loop_of_colocations_is_cut_where_it_closes() {
    let analysis = two().colocation("ip", "db", "INFINITY", "").colocation("db", "ip", "INFINITY", "").analyse();
    assert_eq!([analysis.node_of("db"), analysis.node_of("ip")], [Some("a"), Some("a")]);
}

#[test]
fn a_member_with_colocations_of_its_own_inherits_only_the_first_of_its_group() {
    let cib = pair().primitives(&["p", "q", "r"]).resource(group("g", &["x"], ""));
    let cib = ["p", "q", "r"].iter().fold(cib, |cib, primary| cib.location(primary, "a", "INFINITY"));
    let cib = cib.colocation("x", "r", "1", "").colocation("g", "p", "10", "").colocation("g", "q", "100", "");
    assert_eq!(cib.analyse().row("x"), "21 0");
}
