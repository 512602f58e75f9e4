//! Where the cluster acts otherwise than crm_simulate, every view follows the cluster.

use report::{Fate, File, Options, Outcome, SweepOptions, TableQuery, Verb};
use whynode_engine::Session;

use crate::testing::{TestCib, block, meta, primitive};
use crate::what_if::changes;

/// `db` runs on `a`, which the only fence device does not list.
fn out_of_reach() -> TestCib {
    let hosts = block("instance_attributes", "pcmk_host_list=b,c");
    let device = format!(r#"<primitive id="pdu" class="stonith" type="fence_x">{hosts}</primitive>"#);
    let cib = TestCib::new(&["a", "b", "c"]).option("stonith-enabled", "true").resource(device).running("pdu", "c");
    let cib = cib.primitives(&["db"]).running("db", "a").location("pdu", "c", "5");
    cib.location("db", "a", "9").location("db", "b", "5")
}

fn after(cib: &TestCib, what_ifs: &str) -> Session {
    let mut session = cib.session();
    session.what_if(&changes(what_ifs)).unwrap();
    session
}

fn status(session: &Session, name: &str) -> String {
    session.table(&TableQuery::whole()).unwrap().rows.iter().find(|row| row.name == name).unwrap().status.clone()
}

#[test]
fn what_waits_for_a_node_out_of_reach_stays_blocked_however_long_the_cluster_goes_on() {
    for what_ifs in ["crash a", "crash a, then", "-f a, then, then"] {
        let session = after(&out_of_reach(), what_ifs);
        assert_eq!(status(&session, "db"), "blocked", "{what_ifs}");
        let lines: Vec<_> =
            session.plan().unwrap().actions.iter().map(|it| (it.verb, it.blocked, it.interrupts)).collect();
        assert_eq!(lines, [(Verb::Fence, true, false), (Verb::Move, true, false)]);
        assert_eq!(session.sweep(&SweepOptions::default()).unwrap().stopped, ["db"]);
    }
    assert_eq!(status(&after(&out_of_reach().simulated(), "crash a"), "db"), "a → b");
    assert_eq!(status(&after(&out_of_reach().simulated(), "crash a, then"), "db"), "b");
}

#[test]
fn the_sweep_loses_it_unless_it_imitates_the_simulator() {
    let fate = |cib: TestCib| {
        let (session, options) = (cib.session(), SweepOptions::default());
        session.aftermath(&session.sweep(&options).unwrap().scenarios[0], &options).unwrap().impacts[0].fate
    };
    assert_eq!([out_of_reach(), out_of_reach().simulated()].map(fate), [Fate::Lost, Fate::Moves]);
}

#[test]
fn a_move_between_sound_nodes_stops_the_resource_and_starts_it_only_if_it_needs_no_fencing() {
    let web = |requires: &str| {
        let cib = out_of_reach().resource(primitive("web", &meta(requires)));
        let cib = cib.running("web", "b").operation("web", "a", "probe", 7, "").location("web", "c", "50");
        status(&after(&cib, "crash a, then"), "web")
    };
    assert_eq!(["requires=fencing", "requires=nothing"].map(web), ["blocked", "c"]);
}

#[test]
fn a_node_that_is_up_and_cannot_be_fenced_keeps_what_failed_to_stop() {
    assert_eq!(status(&after(&out_of_reach(), "fail-stop db, then"), "db"), "a, blocked");
}

#[test]
fn time_starts_nothing_that_waits_for_the_fencing() {
    let until = r#"<rsc_location id="wait" rsc="db"><rule id="?" score="-INFINITY">
        <date_expression id="?" operation="lt" end="2090-01-01"/></rule></rsc_location>"#;
    let moments = |cib: TestCib| after(&cib.constraint(until), "crash a").timeline().unwrap().moments.len();
    assert_eq!([out_of_reach(), out_of_reach().simulated()].map(moments), [0, 1]);
}

#[test]
fn a_comparison_shows_no_failover() {
    let files = [File::new("before.xml", out_of_reach().xml()), File::new("after.xml", out_of_reach().lost("a").xml())];
    let outcome = |as_simulator: bool| {
        let session = Session::open(files.clone(), &Options { focus: Some(1), as_simulator, ..Options::default() });
        let shifts = session.unwrap().history(None).unwrap().transitions.remove(0).shifts;
        (shifts[0].outcome, shifts[1].outcome)
    };
    assert_eq!([false, true].map(outcome), [(Outcome::Blocked, Outcome::Stops), (Outcome::Stops, Outcome::Moves)]);
}

#[test]
fn the_simulators_events_cost_and_restore_quorum_but_not_in_its_scores() {
    let cib = || TestCib::new(&["a", "b", "c"]).primitives(&["db"]).running("db", "b").location("db", "b", "5");
    for what_ifs in ["-f a, -f c", "-d a, -d c"] {
        let (real, simulated) = (after(&cib(), what_ifs), after(&cib().simulated(), what_ifs));
        assert_eq!([status(&real, "db"), status(&simulated, "db")], ["b → stopped", "b"]);
    }
    assert_eq!(status(&after(&cib(), "-d a, -d c, -u c"), "db"), "b");

    let scores = |cib: TestCib| after(&cib.defaults("resource-stickiness=7"), "-d a, -d c, then").scores().unwrap();
    assert_eq!(scores(cib()), scores(cib().simulated()));
    assert!(scores(cib()).contains("db allocation score on b: 12"));
}
