use report::{Outcome, Row, TableQuery, Verdict};

use super::*;

fn rows(cib: &TestCib) -> Vec<Row> {
    cib.session().table(&TableQuery::whole()).unwrap().rows
}

fn verdicts(row: &Row) -> Vec<Verdict> {
    row.cells.iter().map(|cell| cell.verdict).collect()
}

#[test]
fn a_verdict_says_what_a_score_cannot() {
    use Verdict::*;
    let cib = TestCib::new(&["a", "b", "c", "d", "e"]).primitives(&["db"]).attributes("e", "standby=on");
    let cib = cib.location("db", "a", "5").location("db", "b", "5").location("db", "d", "-1").location("db", "e", "99");
    assert_eq!(verdicts(&rows(&cib)[0]), [Chosen, LostTie, Outscored, Banned, Unavailable]);
}

#[test]
fn a_move_shows_both_nodes() {
    let row = &rows(&pair().primitives(&["db"]).running("db", "a").location("db", "b", "5"))[0];
    assert_eq!((row.outcome, row.status.as_str(), row.cells[0].current), (Outcome::Moves, "a → b", true));
}

#[test]
fn a_bundle_unfolds_into_promotion_replicas_and_their_parts() {
    let parts = r#"<podman image="app" promoted-max="1"/><network control-port="3121"/>"#;
    let rows = rows(&pair().resource(format!(r#"<bundle id="app">{parts}{}</bundle>"#, primitive("db", ""))));
    let tree: Vec<String> = rows.iter().map(|row| format!("{} {}", row.depth, row.name)).collect();
    assert_eq!(tree, ["0 app", "1 promotion", "1 replica 0", "2 app-podman-0", "2 app-0", "2 db:0"]);
}

#[test]
fn a_clone_is_degraded_by_a_lost_node_but_not_by_one_it_is_kept_off() {
    let cib = pair().resource(clone("c1", "")).running("c1", "a");
    assert_eq!(rows(&cib.clone().offline("b"))[0].status, "1 of 2");
    assert_eq!(rows(&cib.location("c1-clone", "b", BAN))[0].outcome, Outcome::Stays);
}

#[test]
fn the_summary_counts_what_does_not_stay() {
    let cib = pair().primitives(&["x", "y", "z"]).running("x", "a").running("z", "a").location("z", "a", "1");
    let summary =
        cib.location("x", "b", "5").location("y", "a", BAN).location("y", "b", BAN).session().summary().unwrap();
    check(&[&summary]);
}

#[test]
fn a_pattern_that_cannot_be_read_is_told_and_puts_the_rows_in_doubt() {
    let cib =
        pair().primitives(&["aa"]).constraint(r#"<rsc_location id="twice" rsc-pattern="(a)\1" node="a" score="1"/>"#);
    assert_eq!(codes(&cib), ["pattern-unsupported"]);
    check(&[&rows(&cib)]);
}
