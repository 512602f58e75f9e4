use super::*;

fn database() -> TestCib {
    pair().resource(clone("db", "promotable=true")).attributes("a", "master-db=10").attributes("b", "master-db=5")
}

#[test]
fn what_runs_where_it_belongs_is_left_alone() {
    assert_eq!(lines(&pair().primitives(&["db"]).running("db", "a")), NOTHING);
}

#[test]
fn a_resource_is_started_stopped_or_moved_as_the_scores_say() {
    assert_eq!(lines(&pair().primitives(&["db"])), ["Start db (a)"]);
    assert_eq!(lines(&pair().resource(disabled("db")).running("db", "b")), ["Stop db (b)"]);
    assert_eq!(lines(&pair().primitives(&["db"]).running("db", "a").location("db", "b", "9")), ["Move db (a -> b)"]);
}

#[test]
fn a_failed_resource_is_recovered_in_place_or_elsewhere() {
    let cib = pair().primitives(&["db"]).failing("db", "a");
    assert_eq!(lines(&cib), ["Recover db (a)"]);
    assert_eq!(lines(&cib.location("db", "b", "9")), ["Recover db (a -> b)"]);
}

#[test]
fn nothing_is_done_to_what_is_not_managed() {
    let cib = pair().resource(primitive("db", &meta("is-managed=false"))).failing("db", "a");
    assert_eq!(lines(&cib.location("db", "a", BAN)), NOTHING);
}

#[test]
fn a_resource_that_is_no_longer_configured_is_stopped() {
    assert_eq!(lines(&pair().running("old", "a")), ["Stop old (a)"]);
}

#[test]
fn what_is_active_twice_restarts_unless_only_the_extra_copy_is_to_stop() {
    let twice = |policy: &str| {
        let db = primitive("db", &meta(&format!("multiple-active={policy}")));
        let cib = pair().resource(db).primitives(&["web"]).order("db", "web", "").location("web", "a", "9");
        cib.running("db", "a").running("db", "b").running("web", "a").location("db", "a", "9")
    };
    assert_eq!(lines(&twice("stop_start")), ["Restart db (a)", "Restart web (a)"]);
    assert_eq!(lines(&twice("block")), ["Stop web (a)"]);
    let analysis = twice("stop_unexpected").analyse();
    let (plan, db) = (analysis.plan().unwrap(), analysis.id("db"));
    assert_eq!((plan.outcome(db).len(), plan.was_started(db)), (1, false));
}

#[test]
fn an_instance_is_started_and_promoted_in_one_line() {
    assert_eq!(lines(&database()), ["Start db:1 (b)", "Promote db:0 (Stopped -> Promoted a)"]);
}

#[test]
fn the_old_leader_is_demoted_before_the_new_one_is_promoted() {
    assert_eq!(
        lines(&database().running("db", "a").promoted("db", "b")),
        ["Demote db:1 (Promoted -> Unpromoted b)", "Promote db:0 (Unpromoted -> Promoted a)"]
    );
}

#[test]
fn on_fail_demote_promotes_again_without_a_restart() {
    let monitor =
        r#"<operations><op id="?" name="monitor" interval="10s" role="Promoted" on-fail="demote"/></operations>"#;
    let db = format!(r#"<clone id="db-clone">{}{}</clone>"#, meta("promotable=true"), primitive("db", monitor));
    let cib = single().resource(db).attributes("a", "master-db=10").promoted("db", "a");
    assert_eq!(lines(&cib.operation("db", "a", "monitor", 9, "")), ["Re-promote db:0 (Promoted a)"]);
}

#[test]
fn a_move_is_a_migration_if_the_resource_allows_it_and_is_well() {
    let cib = pair().resource(migratable("vm")).location("vm", "b", "9");
    assert_eq!(lines(&cib.clone().running("vm", "a")), ["Migrate vm (a -> b)"]);
    assert_eq!(lines(&cib.failing("vm", "a")), ["Recover vm (a -> b)"]);
}

#[test]
fn a_resource_cannot_migrate_if_what_it_needs_must_stop() {
    let with = |disk: String| {
        let cib = pair().resource(disk).resource(migratable("vm")).order("disk", "vm", "");
        cib.running("disk", "a").running("vm", "a").attributes("a", "standby=on")
    };
    assert_eq!(lines(&with(primitive("disk", ""))), ["Move disk (a -> b)", "Move vm (a -> b)"]);
    assert_eq!(lines(&with(migratable("disk"))), ["Migrate disk (a -> b)", "Migrate vm (a -> b)"]);
}

#[test]
fn a_migration_that_is_under_way_is_finished_or_else_undone() {
    let ends = r#"migrate_source="a" migrate_target="b""#;
    let cib = pair().resource(migratable("vm")).operation("vm", "b", "probe", 7, "");
    let cib = cib.operation("vm", "a", "migrate_to", 0, ends);
    assert_eq!(lines(&cib.clone().location("vm", "b", "9")), ["Migrate vm (a -> b)"]);
    assert_eq!(lines(&cib.location("vm", "b", BAN)), ["Move vm (b -> a)"]);
}

#[test]
fn capacity_may_come_from_the_status_section() {
    let db = primitive("db", &block("utilization", "cpu=2"));
    let xml = pair().option("placement-strategy", "utilization").resource(db).xml();
    let opening = r#"<transient_attributes id="b">"#;
    let capacity = r#"<utilization id="b-room"><nvpair id="b-cpu" name="cpu" value="2"/></utilization>"#;
    let file = report::File::new("cib.xml", xml.replace(opening, &format!("{opening}{capacity}")));
    let plan = whynode_engine::Session::open([file], &Default::default()).unwrap().plan().unwrap();
    assert_eq!(plan.actions.iter().map(|action| action.nodes.as_str()).collect::<Vec<_>>(), ["b"]);
}

#[test]
fn a_resource_leaves_a_full_node_before_the_next_one_comes() {
    let sized = |id: &str, pairs: &str| primitive(id, &(meta(pairs) + &block("utilization", "cpu=1")));
    let cib = single().option("placement-strategy", "utilization").capacity("a", "cpu=1").running("low", "a");
    let cib = cib.resource(sized("high", "priority=1")).resource(sized("low", ""));
    assert_eq!(lines(&cib), ["Stop low (a)", "Start high (a)"]);
}
