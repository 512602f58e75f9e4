//! Why now, why there, and what became of the user's own preference.

use super::{explain, explain_after};
use crate::testing::{NOW, TestCib, check, clone};

fn web_on_birch() -> TestCib {
    TestCib::new(&["alder", "birch"]).primitives(&["web"]).location("web", "alder", "50").running("web", "birch")
}

#[test]
fn a_move_is_set_off_by_a_failure_that_expires() {
    let failures = format!("fail-count-web#monitor_10000=1 last-failure-web#monitor_10000={}", NOW - 130);
    let cib = web_on_birch().defaults("migration-threshold=1 failure-timeout=120").attributes("alder", &failures);
    let answer = explain(&cib, "web", None);
    assert!(answer.headline.ends_with(", now that the failures of web on alder have expired."), "{}", answer.headline);
    check(&[&answer]);
}

#[test]
fn of_two_rules_that_have_turned_the_one_that_matters_is_named() {
    let until = |id: &str, score: &str, end: &str| {
        let node = r##"<expression id="?" attribute="#uname" operation="eq" value="alder"/>"##;
        let date = format!(r#"<date_expression id="?" operation="lt" end="2026-03-02 {end}Z"/>"#);
        format!(r#"<rsc_location id="{id}" rsc="web"><rule id="?" score="{score}">{node}{date}</rule></rsc_location>"#)
    };
    let cib =
        web_on_birch().constraint(until("hold", "-INFINITY", "11:59:30")).constraint(until("nudge", "5", "11:59:50"));
    let headline = explain(&cib, "web", None).headline;
    assert!(headline.ends_with(", now that the rule of hold has ceased to apply."), "{headline}");
}

#[test]
fn a_move_is_set_off_by_a_node_that_returns() {
    let is_back = |headline: String| headline.ends_with(", now that alder is back.");
    assert!(is_back(explain_after(&web_on_birch().offline("alder"), "online alder", "web").headline));
    let joined = |at: i64| format!(r#"in_ccm="{at}" crmd="{at}" join="member" expected="member""#);
    assert!(is_back(explain(&web_on_birch().membership("alder", &joined(NOW - 5)), "web", None).headline));
    assert!(!is_back(explain(&web_on_birch().membership("alder", &joined(NOW - 500)), "web", None).headline));
    assert!(!is_back(explain_after(&web_on_birch().offline("alder"), "online alder, standby birch", "web").headline));
}

#[test]
fn a_preference_that_loses_is_named_with_what_outweighs_it() {
    let sticky = web_on_birch().defaults("resource-stickiness=100");
    let answer = explain(&sticky, "web", None);
    assert!(answer.headline.starts_with("web stays on birch despite web-on-alder (+50 on alder) because"));
    let shunned = TestCib::new(&["alder", "birch"]).primitives(&["web"]).location("web", "birch", "-50");
    let shunned = shunned.running("web", "birch").defaults("resource-stickiness=100");
    let ruled_out = web_on_birch().attributes("alder", "standby=on");
    check(&[&answer, &explain(&shunned, "web", None), &explain(&ruled_out, "web", None)]);
}

#[test]
fn the_first_sentence_about_a_promotable_clone_says_where_it_is_promoted() {
    let cib = TestCib::new(&["alder", "birch"]).resource(clone("db", "promotable=true"));
    let cib = cib.promoted("db", "alder").running("db", "birch").attributes("birch", "master-db=100");
    let failed = cib.clone().attributes("alder", "master-db=5").operation("db", "alder", "monitor", 9, "");
    let takeover = explain(&failed, "db-clone", None);
    assert!(takeover.headline.starts_with("db-clone is promoted on birch instead of alder because"));
    let wish = r#"<rsc_location id="wish" rsc="db-clone" role="Promoted" node="birch" score="20"/>"#;
    let steady = explain(&cib.attributes("alder", "master-db=150").constraint(wish), "db-clone", None);
    assert!(steady.headline.starts_with("db-clone stays promoted on alder despite wish (+20 on birch) because"));
    check(&[&takeover, &steady]);
}
