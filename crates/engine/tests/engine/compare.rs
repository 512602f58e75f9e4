use report::{File, History, Options, Refusal, Transition};
use whynode_engine::Session;

use crate::testing::{NOW, TestCib, block, group, meta, primitive, random_cluster};
use crate::what_if::changes;

fn history(texts: &[String], resource: Option<&str>) -> Result<History, Refusal> {
    let files: Vec<File> =
        texts.iter().enumerate().map(|(at, text)| File::new(at.to_string(), text.as_str())).collect();
    Session::open(files, &Options { focus: Some(0), ..Options::default() })?.history(resource)
}

fn compare(old: &str, new: &str) -> Transition {
    history(&[old.to_owned(), new.to_owned()], None).unwrap().transitions.remove(0)
}

fn differences(old: &TestCib, new: &TestCib) -> Vec<String> {
    compare(&old.xml(), &new.xml()).differences.into_iter().map(|difference| difference.text).collect()
}

fn shifts(old: &str, new: &str) -> Vec<String> {
    let Transition { shifts, differences, .. } = compare(old, new);
    let causes =
        |causes: &[usize]| causes.iter().map(|&at| differences[at].text.as_str()).collect::<Vec<_>>().join(" & ");
    shifts.iter().map(|shift| format!("{} {}: {}", shift.name, shift.text, causes(&shift.causes))).collect()
}

/// The CIB as it would be after some what-ifs.
fn after(text: &str, what_ifs: &str) -> String {
    let mut session = Session::open([File::new("cib", text)], &Options::default()).unwrap();
    session.what_if(&changes(what_ifs)).unwrap();
    session.takeaway().unwrap().files.remove(0).text
}

fn cluster() -> String {
    let cib =
        TestCib::new(&["a", "b", "c"]).with_fencing().primitives(&["db", "web"]).defaults("resource-stickiness=10");
    let cib = cib
        .location("db", "a", "100")
        .location("db", "b", "50")
        .location("web", "c", "100")
        .location("fence", "c", "100");
    after(&cib.xml(), "then")
}

#[test]
fn the_one_difference_that_matters_is_picked_out() {
    let later = after(&cluster(), "attribute a rack 7, ban db a, score web-on-c 70, then");
    let ban = "location cli-ban-db-on-a is added (rsc=db role=Started node=a score=-INFINITY)";
    assert_eq!(shifts(&cluster(), &later), [format!("db moves from a to b: {ban}")]);
}

#[test]
fn two_differences_can_be_needed_together() {
    assert_eq!(
        shifts(&cluster(), &after(&cluster(), "score db-on-a 70, score db-on-b 90, stop web")),
        [
            "db moves from a to b: location db-on-a: score changes from 100 to 70 & location db-on-b: score changes from 50 to 90",
            "web stops on c: web's meta-attribute target-role is set to Stopped",
        ]
    );
}

#[test]
fn a_lost_node_or_a_failure_is_the_cause_rather_than_the_history_that_follows() {
    assert_eq!(
        shifts(&cluster(), &after(&cluster(), "crash a, then")),
        ["db moves from a to b: a is offline, and was online"]
    );
    assert_eq!(
        shifts(&cluster(), &after(&cluster(), "fail-start db, then")),
        ["db moves from a to b: db has failed its start on a, and is now active on b instead of a"]
    );
}

#[test]
fn the_clock_is_a_difference_only_where_it_moves_something() {
    let counts = format!("fail-count-db#start_0=INFINITY last-failure-db#start_0={NOW}");
    let cib = TestCib::new(&["a", "b"])
        .resource(primitive("db", &meta("failure-timeout=1h")))
        .location("db", "a", "1")
        .attributes("a", &counts);
    let at = |seconds: i64| {
        cib.xml().replace(&format!("execution-date=\"{NOW}"), &format!("execution-date=\"{}", NOW + seconds))
    };
    assert_eq!(compare(&at(0), &at(60)).differences, []);
    assert_eq!(
        shifts(&at(0), &at(7200)),
        ["db moves from b to a: the time is 2026-03-02 14:00:00Z, and was 2026-03-02 12:00:00Z"]
    );
}

#[test]
fn a_changed_parameter_restarts_and_a_secret_is_not_shown() {
    let with = |pairs: &str| TestCib::new(&["a"]).resource(primitive("db", &block("instance_attributes", pairs)));
    let running = after(&with("port=1").xml(), "then");
    assert_eq!(
        shifts(&running, &running.replace(r#"name="port" value="1""#, r#"name="port" value="2""#)),
        ["db restarts on a: db's parameter port changes"]
    );
    assert_eq!(differences(&with("password=old"), &with("password=new")), ["db's parameter password changes"]);
}

#[test]
fn members_that_come_go_and_change_places_are_told() {
    let with = |members: &[&str]| TestCib::new(&["a"]).resource(group("g", members, ""));
    assert_eq!(differences(&with(&["x", "y"]), &with(&["y", "x"])), ["the members of g are in another order"]);
    assert_eq!(
        differences(&with(&["x", "y", "z"]), &with(&["x", "w", "z"])),
        ["primitive w in g is added", "primitive y in g is removed"]
    );
}

#[test]
fn a_series_goes_by_its_clocks_and_finds_the_move() {
    let second = after(&cluster(), "time 2026-04-01, stop web, then");
    let third = after(&second, "time 2026-05-01, standby a");
    let series = [third, cluster(), second];
    let found = history(&series, Some("db")).unwrap().transitions;
    assert_eq!(found.iter().map(|it| (&*it.from, &*it.to, it.shifts.len())).collect::<Vec<_>>(), [("2", "0", 1)]);
    assert_eq!(history(&series, Some("bd")).unwrap_err().findings[0].code, "unknown-name");
    assert_eq!(history(&series[..1], None).unwrap_err().findings[0].code, "needs-two-cibs");
}

/// Unrelated clusters differ in every way, so this fails if some kind of difference cannot be applied.
#[test]
fn every_shift_between_random_clusters_has_a_cause() {
    let mut seen = 0;
    for seed in 0..10 {
        let (old, new) = (random_cluster(seed).xml(), random_cluster(seed + 1000).xml());
        assert_eq!(compare(&old, &old).differences, []);
        for shift in compare(&old, &new).shifts {
            assert!(!shift.causes.is_empty(), "seed {seed}: {shift:?}");
            seen += 1;
        }
    }
    assert!(seen > 20);
}

#[test]
fn a_fencing_is_named_with_its_cause() {
    let cib = TestCib::new(&["a", "b"]).with_fencing().primitives(&["db"]).running("db", "a").running("fence", "b");
    let failed = cib.clone().operation("db", "a", "stop", 1, "");
    let fenced = "a is fenced, as the stop of db on a failed with \"error\": db has failed its stop on a";
    assert_eq!(shifts(&cib.xml(), &failed.xml())[0], fenced);
    let gone = compare(&failed.xml(), &after(&failed.xml(), "then")).differences.remove(0).text;
    assert!(gone.starts_with("a is offline, and was online; it was to be fenced, as the stop of db"), "{gone}");
}
