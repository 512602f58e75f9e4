use report::Outcome;

use super::*;

fn both_running(more: &str) -> TestCib {
    single().primitives(&["web", "db"]).order("db", "web", more).running("web", "a")
}

fn without_db(more: &str) -> TestCib {
    single().resource(disabled("db")).primitives(&["web"]).order("db", "web", more)
}

#[test]
fn starts_follow_the_ordering_and_stops_reverse_it() {
    assert_eq!(lines(&single().primitives(&["web", "db"]).order("db", "web", "")), ["Start db (a)", "Start web (a)"]);
    assert_eq!(lines(&without_db("").running("db", "a").running("web", "a")), ["Stop web (a)", "Stop db (a)"]);
}

#[test]
fn only_a_mandatory_symmetrical_ordering_passes_a_restart_on() {
    assert_eq!(lines(&both_running("").failing("db", "a")), ["Recover db (a)", "Restart web (a)"]);
    for weaker in [r#"kind="Optional""#, r#"score="0""#, r#"kind="Serialize""#, r#"symmetrical="false""#] {
        assert_eq!(lines(&both_running(weaker).failing("db", "a")), ["Recover db (a)"], "{weaker}");
    }
}

#[test]
fn what_cannot_start_blocks_what_must_come_after_it() {
    assert_eq!(lines(&without_db("")), ["Start web (a) blocked"]);
    assert_eq!(lines(&without_db(r#"kind="Optional""#)), ["Start web (a)"]);
}

#[test]
fn a_one_way_ordering_blocks_a_start_and_spares_what_is_running() {
    let cib = without_db(r#"symmetrical="false""#);
    assert_eq!(lines(&cib), ["Start web (a) blocked"]);
    assert_eq!(lines(&cib.running("web", "a")), NOTHING);
}

#[test]
fn an_earlier_optional_ordering_hides_a_mandatory_one() {
    let cib = without_db(r#"kind="Optional""#).constraint(r#"<rsc_order id="again" first="db" then="web"/>"#);
    assert_eq!(lines(&cib), ["Start web (a)"]);
}

#[test]
fn a_start_can_wait_for_a_promotion() {
    let cib = single().primitives(&["web"]).resource(clone("db", "promotable=true")).running("db", "a");
    let cib = cib.order("db-clone", "web", r#"first-action="promote" then-action="start""#);
    assert_eq!(lines(&cib), ["Start web (a) blocked"]);
    assert_eq!(
        lines(&cib.attributes("a", "master-db=1")),
        ["Promote db:0 (Unpromoted -> Promoted a)", "Start web (a)"]
    );
}

#[test]
fn a_set_is_a_chain_unless_it_is_not_sequential() {
    let with = |terms: &str| {
        let cib = single().primitives(&["one", "three"]).resource(disabled("two"));
        cib.constraint(sets("", &[(terms, &["one", "two", "three"])]))
    };
    assert_eq!(lines(&with("")), ["Start one (a)", "Start three (a) blocked"]);
    assert_eq!(lines(&with(r#"sequential="false""#)), ["Start one (a)", "Start three (a)"]);
}

#[test]
fn one_of_a_set_is_enough_without_require_all() {
    let with = |first: String, terms: &str| {
        let cib = single().resource(first).resource(disabled("two")).primitives(&["web"]);
        cib.constraint(sets("", &[(terms, &["one", "two"]), ("", &["web"])]))
    };
    let any = r#"sequential="false" require-all="false""#;
    assert_eq!(lines(&with(primitive("one", ""), any)), ["Start one (a)", "Start web (a)"]);
    assert_eq!(lines(&with(disabled("one"), any)), ["Start web (a) blocked"]);
    assert_eq!(lines(&with(primitive("one", ""), r#"sequential="false""#)), ["Start one (a)", "Start web (a) blocked"]);
}

#[test]
fn a_tag_stands_for_all_of_its_members() {
    let tag = r#"<tags><tag id="storage"><obj_ref id="db"/><obj_ref id="disk"/></tag></tags>"#;
    let cib = single().resource(disabled("disk")).primitives(&["web", "db"]).section(tag).order("storage", "web", "");
    assert_eq!(lines(&cib), ["Start db (a)", "Start web (a) blocked"]);
}

#[test]
fn clone_min_counts_the_instances_that_can_run() {
    let cib = pair().resource(clone("db", "clone-min=2")).primitives(&["web"]).order("db-clone", "web", "");
    assert_eq!(lines(&cib).last().unwrap(), "Start web (a)");
    assert_eq!(lines(&cib.offline("b")), ["Start db:0 (a)", "Start web (a) blocked"]);
}

#[test]
fn what_must_run_with_a_blocked_resource_is_blocked_too() {
    let cib = without_db("").primitives(&["ip"]).colocation("ip", "web", "INFINITY", "");
    assert_eq!(lines(&cib), ["Start web (a) blocked", "Start ip (a) blocked"]);
}

#[test]
fn a_stop_that_has_failed_without_fencing_holds_up_what_it_depends_on() {
    let cib = without_db("").running("db", "a").running("web", "a").operation("web", "a", "stop", 1, "");
    assert_eq!(lines(&cib), ["Stop db (a) blocked"]);
}

#[test]
fn resources_that_must_be_apart_do_not_overlap() {
    let cib = single().primitives(&["new", "old"]).colocation("old", "new", BAN, "").running("old", "a");
    assert_eq!(lines(&cib), ["Stop old (a)", "Start new (a)"]);
}

#[test]
fn an_ordering_of_an_unknown_resource_is_reported_and_ignored() {
    let cib = single().primitives(&["web"]).order("gone", "web", "");
    assert_eq!(lines(&cib), ["Start web (a)"]);
    check(&[&cib.session().notices()]);
}

#[test]
fn a_loop_of_orderings_stalls_only_when_its_actions_are_due() {
    let cib = single().primitives(&["db", "web"]).order("db", "web", "").order("web", "db", "");
    assert_eq!(codes(&cib), ["plan-stalls"]);
    assert_eq!(codes(&cib.running("db", "a").running("web", "a")), NOTHING);
}

#[test]
fn a_stop_that_waits_for_a_blocked_start_stalls() {
    let with = |kind: &str| {
        let cib =
            single().resource(disabled("disk")).resource(disabled("old")).resource(group("shop", &["db", "web"], ""));
        let cib =
            cib.order("disk", "db", "").running("old", "a").running("web", "a").operation("db", "a", "probe", 7, "");
        cib.order("web", "old", &format!(r#"first-action="start" then-action="stop" kind="{kind}""#))
    };
    assert!(codes(&with("Mandatory")).contains(&"plan-stalls".to_owned()));
    assert!(!codes(&with("Optional")).contains(&"plan-stalls".to_owned()));
}

/// `db` and `web` wait for each other, `app` waits for them, and `log` for nothing.
fn stalling() -> TestCib {
    let cib = single().primitives(&["db", "web", "app", "log"]);
    cib.order("db", "web", "").order("web", "db", "").order("web", "app", r#"kind="Optional""#)
}

#[test]
fn what_a_stall_holds_up_is_listed_but_not_taken_to_happen() {
    let analysis = stalling().analyse();
    let outcomes = ["db", "web", "app", "log"].map(|name| analysis.fate(analysis.id(name)).outcome);
    assert_eq!(outcomes, [Outcome::Blocked, Outcome::Blocked, Outcome::Blocked, Outcome::Starts]);
    let app = actions(&stalling()).into_iter().find(|action| action.name == "app").unwrap();
    assert_eq!((app.verb, app.blocked), (Verb::Start, false));

    check(&[&stalling().session().plan(), &stalling().session().explain("app", None)]);

    let settled = stalling().situation().settled().unwrap();
    assert_eq!(["db", "app", "log"].map(|name| settled.layout.spots(name).len()), [0, 0, 1]);
    assert!(settled.stalls() && !settled.is_restless);
}

#[test]
fn every_loop_stalls_and_not_only_the_first() {
    let analysis = stalling().primitives(&["x", "y"]).order("x", "y", "").order("y", "x", "").analyse();
    assert_eq!(analysis.fate(analysis.id("x")).outcome, Outcome::Blocked);
}

#[test]
fn a_group_that_moves_goes_down_from_its_last_member() {
    let cib = TestCib::new(&["a", "b"]).resource(crate::testing::group("g", &["fs", "ip", "web"], ""));
    let cib = cib.running("fs", "a").running("ip", "a").running("web", "a");
    let plan = cib.clone().attributes("a", "standby=on").session().plan().unwrap();
    let turns: Vec<_> = plan.actions.iter().map(|it| (it.name.as_str(), it.wave, it.stop_wave)).collect();
    assert_eq!(turns, [("fs", 0, Some(2)), ("ip", 1, Some(1)), ("web", 2, Some(0))]);
    assert_eq!(plan.stop_order.unwrap(), "web goes down first, then ip, then fs.");
    // On a node that is lost, all is down already.
    assert_eq!(cib.with_fencing().lost("a").session().plan().unwrap().stop_order, None);
}

/// `crm_simulate -S` fails the transition with the constraint that has the default discovery, and not with the other.
#[test]
fn a_probe_on_a_remote_node_stalls_if_the_connection_waits_for_it() {
    let stalls = |discovery: &str| {
        let cib = include_str!("../../../fixtures/probe-stall.xml").replace("\"always\"", discovery);
        let session =
            whynode_engine::Session::open([report::File::new("cib", cib)], &report::Options::default()).unwrap();
        session.plan().unwrap().findings.iter().any(|finding| finding.code == "plan-stalls")
    };
    assert_eq!([stalls("\"always\""), stalls("\"never\"")], [true, false]);
}
