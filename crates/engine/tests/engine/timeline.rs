use crate::testing::{NOW, TestCib, meta, primitive};

/// The headline, and then each moment.
fn timeline(cib: &TestCib) -> Vec<String> {
    let timeline = cib.session().timeline().unwrap();
    let moments = timeline.moments.iter().map(|moment| {
        let effects: Vec<String> =
            moment.effects.iter().map(|effect| format!("{} {}", effect.name, effect.text)).collect();
        format!("{}: {}: {}", moment.time, moment.cause, effects.join("; "))
    });
    std::iter::once(timeline.headline.clone()).chain(moments).collect()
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
    let away = "2040-01-01 00:00:00Z: works begins to apply: db moves from a to b";
    assert_eq!(
        timeline(&banned(db(""), "works", "a", IN_2040))[1..],
        [away, "2040-01-02 00:00:01Z: works ceases to apply: db moves from b to a"]
    );
    assert_eq!(timeline(&banned(db("resource-stickiness=200"), "works", "a", IN_2040))[1..], [away]);
}

#[test]
fn a_date_spec_recurs_until_the_list_is_full() {
    let lines = timeline(&banned(db(""), "busy", "a", MORNINGS));
    assert_eq!(lines.len(), 21);
    assert!(lines[0].contains("until 2026-03-13 09:00:00Z"), "{}", lines[0]);
    assert!(
        lines[1].starts_with("2026-03-03 09:00:00Z: busy begins to apply (noticed within cluster-recheck-interval")
    );
    assert!(lines[2].starts_with("2026-03-03 11:00:00Z"));
}

#[test]
fn a_rule_that_changes_nothing_does_not_hide_a_later_one() {
    let lines = timeline(&banned(banned(db(""), "idle", "b", MORNINGS), "works", "a", IN_2040));
    assert!(lines[0].contains("the rule of idle was followed no further"), "{}", lines[0]);
    assert!(lines[1].starts_with("2040-01-01"));
}

#[test]
fn failures_and_locks_expire() {
    let counts = format!("fail-count-db#start_0=INFINITY last-failure-db#start_0={}", NOW - 60);
    let failed = db("failure-timeout=10m").operation("db", "a", "start", 1, "").attributes("a", &counts);
    assert_eq!(timeline(&failed)[1..], ["2026-03-02 12:09:01Z: the failures of db on a expire: db moves from b to a"]);

    let locked = db("")
        .option("shutdown-lock", "true")
        .option("shutdown-lock-limit", "1h")
        .attributes("a", &format!("shutdown={NOW}"));
    assert_eq!(timeline(&locked)[1..], ["2026-03-02 13:00:01Z: the lock of db to a expires: db starts on b"]);
}

#[test]
fn a_cluster_without_dates_says_so() {
    assert_eq!(timeline(&db("")), ["From 2026-03-02 12:00:00Z on, no date rule turns and no failure or lock expires."]);
}

#[test]
fn a_moment_has_its_time_as_a_number_too() {
    let timeline = banned(db(""), "works", "a", IN_2040).session().timeline().unwrap();
    assert_eq!(timeline.moments[0].unix_time, 2_208_988_800);
}
