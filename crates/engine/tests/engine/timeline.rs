use report::{Timeline, Topic};

use crate::testing::{NOW, TestCib, check, meta, primitive};

fn timeline(cib: &TestCib) -> Timeline {
    cib.session().timeline().unwrap()
}

fn db(meta_pairs: &str) -> TestCib {
    TestCib::new(&["a", "b"]).resource(primitive("db", &meta(meta_pairs))).location("db", "a", "100").running("db", "a")
}

fn banned(cib: TestCib, id: &str, node: &str, when: &str) -> TestCib {
    let rule = format!(
        r##"<rule id="?" score="-INFINITY"><expression id="?" attribute="#uname" operation="eq" value="{node}"/>{when}</rule>"##
    );
    cib.constraint(format!(r#"<rsc_location id="{id}" rsc="db">{rule}</rsc_location>"#))
}

const IN_2040: &str = r#"<date_expression id="?" operation="in_range" start="2040-01-01" end="2040-01-02"/>"#;
const MORNINGS: &str =
    r#"<date_expression id="?" operation="date_spec"><date_spec id="?" hours="9-10"/></date_expression>"#;

#[test]
fn a_range_moves_a_resource_away_and_back_unless_it_sticks() {
    check(&[
        &timeline(&banned(db(""), "works", "a", IN_2040)),
        &timeline(&banned(db("resource-stickiness=200"), "works", "a", IN_2040)),
    ]);
}

#[test]
fn a_date_spec_recurs_until_the_list_is_full() {
    check(&[&timeline(&banned(db(""), "busy", "a", MORNINGS))]);
}

#[test]
fn a_rule_that_changes_nothing_does_not_hide_a_later_one() {
    check(&[&timeline(&banned(banned(db(""), "idle", "b", MORNINGS), "works", "a", IN_2040))]);
}

#[test]
fn failures_and_locks_expire() {
    let counts = format!("fail-count-db#start_0=INFINITY last-failure-db#start_0={}", NOW - 60);
    let failed = db("failure-timeout=10m").operation("db", "a", "start", 1, "").attributes("a", &counts);
    let locked = db("")
        .option("shutdown-lock", "true")
        .option("shutdown-lock-limit", "1h")
        .attributes("a", &format!("shutdown={NOW}"));
    check(&[&timeline(&failed), &timeline(&locked)]);
}

#[test]
fn a_cluster_without_dates_says_so() {
    check(&[&timeline(&db(""))]);
}

#[test]
fn a_moment_has_its_time_as_a_number_too() {
    let timeline = banned(db(""), "works", "a", IN_2040).session().timeline().unwrap();
    assert_eq!(timeline.moments[0].unix_time, 2_208_988_800);
}

#[test]
fn the_clock_is_among_the_assumptions_only_where_something_goes_by_it() {
    let told = |cib: TestCib| {
        let topics = cib.session().summary().unwrap().assumptions.into_iter().map(|it| it.topic).collect::<Vec<_>>();
        [Topic::Time, Topic::TimeZone].map(|topic| topics.contains(&topic))
    };
    assert_eq!(told(db("")), [false, false]);
    assert_eq!(told(db("failure-timeout=1m").attributes("a", "fail-count-db#start_0=1")), [true, false]);
    assert_eq!(told(banned(db(""), "over", "a", &IN_2040.replace("2040", "2020"))), [true, true]);
}
