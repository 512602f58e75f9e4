use super::*;

#[test]
fn locations_add_up_and_a_ban_beats_infinity() {
    let prefer_b = r#"<rsc_location id="?" rsc="db" node="b" score="INFINITY"/>"#;
    let more_a = r#"<rsc_location id="?" rsc="db" node="a" score="20"/>"#;
    let cib = pair().primitives(&["db"]).location("db", "a", "30").location("db", "b", BAN);
    assert_eq!(cib.constraint(prefer_b).constraint(more_a).analyse().row("db"), "50 -INFINITY");
}

#[test]
fn any_negative_score_rules_a_node_out() {
    let analysis = pair().primitives(&["db"]).location("db", "a", "-1").location("db", "b", "-5").analyse();
    assert_eq!(analysis.node_of("db"), None);
}

#[test]
fn an_opt_in_cluster_allows_only_the_nodes_named() {
    let cib = trio().option("symmetric-cluster", "false").primitives(&["db"]).location("db", "b", "0");
    assert_eq!(cib.analyse().row("db"), ". 0 .");
}

#[test]
fn stickiness_gives_no_right_to_a_node_in_an_opt_in_cluster() {
    let cib = pair().option("symmetric-cluster", "false").defaults("resource-stickiness=100").primitives(&["db"]);
    assert_eq!(cib.location("db", "b", "1").running("db", "a").analyse().row("db"), ". 1");
}

#[test]
fn a_rule_scores_the_nodes_on_which_it_holds() {
    let cib = trio().primitives(&["db"]).attributes("a", "ram=8").attributes("b", "ram=64");
    let cib = cib.constraint(rule(r#"rsc="db""#, r#"score="70""#, &expression("ram", "gt", "16")));
    assert_eq!(cib.analyse().row("db"), "0 70 0");
}

#[test]
fn a_pattern_passes_its_captures_to_the_score_attribute() {
    let by_name =
        rule(r#"rsc-pattern="^ip-(.*)""#, r#"score-attribute="link-%1""#, &expression("#uname", "defined", ""));
    let cib = pair().primitives(&["ip-red", "other"]).attributes("a", "link-red=3").attributes("b", "link-red=9");
    let analysis = cib.constraint(by_name).analyse();
    assert_eq!([analysis.row("ip-red"), analysis.row("other")], ["3 9", "0 0"]);
}

#[test]
fn an_inverted_pattern_takes_the_other_top_level_resources() {
    let cib = pair().primitives(&["keep"]).resource(group("g", &["keep-too"], ""));
    let analysis = cib.constraint(r#"<rsc_location id="?" rsc-pattern="!^keep" node="a" score="5"/>"#).analyse();
    assert_eq!([analysis.row("keep"), analysis.row("keep-too")], ["0 0", "5 0"]);
}

#[test]
fn a_set_may_bring_its_own_score() {
    let sets = set(r#"score="7""#, &["x"]) + &set("", &["y"]);
    let cib = pair()
        .primitives(&["x", "y"])
        .constraint(format!(r#"<rsc_location id="?" node="b" score="2">{sets}</rsc_location>"#));
    let analysis = cib.analyse();
    assert_eq!([analysis.row("x"), analysis.row("y")], ["0 7", "0 2"]);
}

#[test]
fn tags_and_templates_stand_for_their_resources() {
    let cib = pair()
        .resource(
            r#"<template id="base" class="ocf" provider="test" type="Agent"/><primitive id="x" template="base"/>"#,
        )
        .primitives(&["y"])
        .section(r#"<tags><tag id="web"><obj_ref id="y"/></tag></tags>"#);
    let analysis = cib.location("base", "a", "4").location("web", "b", "6").analyse();
    assert_eq!([analysis.row("x"), analysis.row("y")], ["4 0", "0 6"]);
}

#[test]
fn exclusive_discovery_bans_the_other_nodes_and_beats_never() {
    let at = |node: &str, mode: &str| {
        format!(r#"<rsc_location id="?" rsc="db" node="{node}" score="1" resource-discovery="{mode}"/>"#)
    };
    let cib = trio()
        .primitives(&["db"])
        .constraint(at("a", "exclusive"))
        .constraint(at("a", "never"))
        .constraint(at("b", "always"));
    assert_eq!(cib.analyse().row("db"), "2 -INFINITY -INFINITY");
}

#[test]
fn only_the_first_member_of_a_group_carries_its_location() {
    let analysis = pair().resource(group("g", &["x", "y"], "")).location("g", "b", "50").analyse();
    assert_eq!([analysis.row("g"), analysis.row("x"), analysis.row("y")], ["0 50", "0 50", "-INFINITY 0"]);
}

#[test]
fn a_constraint_on_a_missing_node_is_ignored_with_a_warning() {
    let cib = pair().primitives(&["db"]).location("db", "zed", "50");
    assert_eq!(cib.analyse().row("db"), "0 0");
    assert_eq!(codes(&cib), ["constraint-ignored"]);
}

#[test]
fn target_role_stopped_bans_every_node() {
    assert_eq!(
        pair().resource(primitive("db", &meta("target-role=Stopped"))).analyse().row("db"),
        "-INFINITY -INFINITY"
    );
}

#[test]
fn an_unmanaged_resource_stays_even_where_it_is_banned() {
    let cib = pair().resource(primitive("db", &meta("is-managed=false"))).running("db", "b").location("db", "b", BAN);
    assert_eq!(cib.analyse().node_of("db"), Some("b"));
}

#[test]
fn a_tie_goes_to_the_node_with_fewest_resources_and_then_by_name() {
    let analysis = pair().primitives(&["x", "y", "z"]).analyse();
    assert_eq!(["x", "y", "z"].map(|name| analysis.node_of(name).unwrap()), ["a", "b", "a"]);
}

#[test]
fn a_resource_stays_put_in_a_tie_above_zero_but_not_at_zero() {
    let busy = || pair().primitives(&["x", "y"]).running("x", "a").running("y", "a");
    assert_eq!(busy().analyse().node_of("y"), Some("b"));
    assert_eq!(busy().location("y", "a", "1").location("y", "b", "1").analyse().node_of("y"), Some("a"));
}

#[test]
fn higher_priority_picks_first() {
    let analysis = pair().primitives(&["x"]).resource(primitive("y", &meta("priority=1"))).analyse();
    assert_eq!(analysis.node_of("y"), Some("a"));
}
