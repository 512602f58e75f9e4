//! The same question has the same answer, whether a search or a what-if asks it.

use std::collections::BTreeMap;

use fastrand::Rng;
use pacemaker_cib::role::Role;
use pacemaker_simulate::analysis::Analysis;
use pacemaker_simulate::what_if::layout::Layout;
use report::{Aftermath, Change, Fate, File, Highlight, Options, Outcome, ScenarioKind, SweepOptions};
use whynode_engine::Session;

use crate::testing::{ByName, TestCib, Throws, random_cluster};
use crate::what_if::changes;

fn example(text: &str) -> Session {
    Session::open([File::new("cib.xml", text)], &Options::default()).unwrap()
}

fn after(cib: &TestCib, changes: &[Change]) -> Analysis {
    cib.situation().after(changes).unwrap().analyse().unwrap()
}

/// What the table shows of a service: for each of its configured primitives, the nodes and whether it is promoted there.
type Posts = BTreeMap<String, Vec<(String, bool)>>;

fn posts(analysis: &Analysis, service: &str) -> Posts {
    let (cluster, id) = (&analysis.schedule.cluster, analysis.id(service));
    let members = if cluster.resources[id].as_group().is_some() { &cluster.resources[id].children[..] } else { &[id] };
    let of_member = |&member| {
        let next = analysis.fate(member).next.iter();
        let mut next: Vec<_> =
            next.map(|post| (cluster.nodes[post.node].name.to_string(), post.role == Role::Promoted)).collect();
        next.sort();
        (cluster.resources[member].name.to_string(), next)
    };
    members.iter().map(of_member).filter(|(_, next)| !next.is_empty()).collect()
}

/// The fate as a reader of the two tables would name it. They do not show a restart.
fn read_off(before: &Posts, after: &Posts) -> Fate {
    let fates = before.iter().map(|(name, was)| {
        let is = after.get(name).map_or(&[][..], Vec::as_slice);
        let is_promoted = |post: &(String, bool)| post.1;
        let copies = |posts: &[(String, bool)], node: &str| posts.iter().filter(|post| post.0 == node).count();
        if is.is_empty() || (was.iter().any(is_promoted) && !is.iter().any(is_promoted)) {
            Fate::Lost
        } else if is.iter().any(|post| post.1 && !was.contains(post)) {
            Fate::Moves
        } else if is.len() < was.len() {
            Fate::Degraded
        } else if was.iter().any(|(node, _)| copies(is, node) < copies(was, node)) {
            Fate::Moves
        } else {
            Fate::Stays
        }
    });
    let fates: Vec<Fate> = fates.collect();
    [Fate::Lost, Fate::Moves, Fate::Degraded].into_iter().find(|fate| fates.contains(fate)).unwrap_or(Fate::Stays)
}

fn cell(aftermath: &Aftermath, service: &str) -> Fate {
    aftermath.impacts.iter().find(|impact| impact.name == service).map_or(Fate::Stays, |impact| impact.fate)
}

#[test]
fn a_cell_of_the_sweep_is_what_its_replay_shows() {
    let mut met = BTreeMap::new();
    for seed in 0..60 {
        let cib = if seed % 2 == 0 { random_cluster(seed) } else { random_cluster(seed).with_fencing() };
        let (session, at_rest) = (cib.session(), after(&cib, &[Change::Then]));
        let options = SweepOptions { pairs: seed % 3 == 0, ..SweepOptions::default() };
        let sweep = session.sweep(&options).unwrap();
        for scenario in &sweep.scenarios {
            let aftermath = session.aftermath(scenario, &options).unwrap();
            let shown = after(&cib, &aftermath.replay);
            for service in &sweep.services {
                let fates = (cell(&aftermath, service), read_off(&posts(&at_rest, service), &posts(&shown, service)));
                let agree = fates.0 == fates.1 || matches!(fates, (Fate::Restarts, Fate::Stays | Fate::Degraded));
                assert!(agree, "seed {seed}, {service} after {:?}: {fates:?}", aftermath.replay);
                *met.entry(fates.0.label()).or_insert(0) += 1;
            }
        }
    }
    assert!(["stays", "moves", "degraded", "lost"].iter().all(|fate| met[fate] > 20), "{met:?}");
}

#[test]
fn a_split_in_the_sweep_has_the_outcomes_of_its_replay() {
    let mut splits = 0;
    for seed in 0..16 {
        let mut session = random_cluster(seed).with_fencing().session();
        let options = SweepOptions { splits: true, ..SweepOptions::default() };
        let scenarios = session.sweep(&options).unwrap().scenarios;
        let tried = scenarios.iter().filter(|it| it.kind == ScenarioKind::Split);
        for aftermath in tried.map(|it| session.aftermath(it, &options).unwrap()).collect::<Vec<_>>() {
            session.what_if(&aftermath.replay).unwrap();
            let outcomes = session.summary().unwrap().split.unwrap().outcomes;
            let told = if aftermath.outcomes.is_empty() { vec![aftermath.note.unwrap()] } else { aftermath.outcomes };
            assert_eq!(outcomes.into_iter().map(|it| it.headline).collect::<Vec<_>>(), told, "seed {seed}");
            splits += 1;
        }
    }
    assert!(splits > 20, "only {splits} splits were tried");
}

#[test]
fn nodes_that_crash_together_are_one_change_for_the_tie_breaker() {
    let cib = "node 1: a\nnode 2: b\nnode 3: c\nnode 4: d\nprimitive web Dummy\nproperty stonith-enabled=false\n";
    let quorum = "quorum {\n  provider: corosync_votequorum\n  auto_tie_breaker: 1\n}\n";
    let files = [File::new("cluster", cib), File::new("corosync.conf", quorum)];
    let mut session = Session::open(files, &Options::default()).unwrap();
    let options = SweepOptions { pairs: true, ..SweepOptions::default() };
    let pair = session.sweep(&options).unwrap().scenarios.into_iter().find(|it| it.name == "a + c").unwrap();
    let aftermath = session.aftermath(&pair, &options).unwrap();
    assert_eq!(cell(&aftermath, "web"), Fate::Lost);

    session.what_if(&aftermath.replay).unwrap();
    assert!(session.summary().unwrap().highlights[0].outcome.is_trouble());
    session.what_if(&changes("then, crash a, then, crash c, then")).unwrap();
    assert_eq!(session.summary().unwrap().highlights, []);
}

/// Some resources keep off some nodes at some hours, or on some days.
fn timed_cluster(seed: u64) -> TestCib {
    let (dice, mut cib) = (&mut Rng::with_seed(!seed), random_cluster(seed));
    let analysis = cib.analyse();
    let cluster = &analysis.schedule.cluster;
    for number in 0..3 {
        let resource = &cluster.resources[dice.pick(&cluster.top_level)].name;
        let (node, day) = (dice.pick(&["alder", "birch"]), dice.usize(3..7));
        let when = if number == 0 && dice.one_in(3) {
            r#"operation="date_spec"><date_spec id="?" hours="9-16" years="2026" months="3" monthdays="3-5"/></date_expression>"#.into()
        } else {
            format!(r#"operation="in_range" start="2026-03-0{day}" end="2026-03-0{}"/>"#, day + dice.usize(1..4))
        };
        let score = dice.pick(&["-INFINITY", "-INFINITY", "1000"]);
        cib = cib.constraint(format!(
            r##"<rsc_location id="timed-{number}" rsc="{resource}"><rule id="?" score="{score}">
            <expression id="?" attribute="#uname" operation="eq" value="{node}"/><date_expression id="?" {when}</rule></rsc_location>"##
        ));
    }
    cib
}

#[test]
fn an_entry_of_the_timeline_is_what_its_replay_shows() {
    let (mut moments, mut long_replays) = (0, 0);
    for seed in 0..40 {
        let cib = timed_cluster(seed);
        for moment in cib.session().timeline().unwrap().moments {
            let last = moment.replay.iter().rposition(|change| matches!(change, Change::Time { .. })).unwrap();
            assert_eq!(moment.replay[last], Change::Time { time: moment.time.clone() });
            let before = Layout::at_present(&after(&cib, &moment.replay[..last]).schedule);
            let shifts = before.shifts_to(&Layout::of(&after(&cib, &moment.replay)).unwrap());
            let mut effects = [shifts.into_iter().map(Highlight::from).collect(), moment.effects];
            if moment.replay.last() == Some(&Change::Then) {
                // A cluster that has settled no longer shows what restarted on the way.
                effects[1].retain(|effect| effect.outcome != Outcome::Restarts);
                effects.iter_mut().flatten().for_each(|effect| effect.text.clear());
            }
            assert_eq!(effects[0], effects[1], "seed {seed}: {:?}", moment.replay);
            moments += 1;
            long_replays += usize::from(last > 3);
        }
    }
    assert!(moments > 40 && long_replays > 0, "{moments} moments, {long_replays} with a long replay");
}

#[test]
fn going_to_any_time_of_the_example_moves_the_batch_worker() {
    let mut session = example(include_str!("../../../../examples/pacemaker/office-hours.xml"));
    let moments = session.timeline().unwrap().moments;
    assert_eq!(moments[1].effects[0].text, "moves from fast to slow");
    for moment in moments {
        assert!(moment.replay.len() <= 4, "{:?}", moment.replay);
        session.what_if(&moment.replay).unwrap();
        assert_eq!(session.summary().unwrap().highlights, moment.effects);
    }
}

#[test]
fn a_bundle_that_lacks_a_node_for_one_replica_is_degraded_and_not_blocked() {
    let mut session = example(include_str!("../../../../examples/pacemaker/bundle.xml"));
    for what_ifs in ["crash cache1", "then, crash cache1", "then, crash cache1, then"] {
        session.what_if(&changes(what_ifs)).unwrap();
        let bundle = session.summary().unwrap().highlights.into_iter().find(|it| it.name == "redis-bundle").unwrap();
        assert_eq!(bundle.outcome, Outcome::Degraded, "{what_ifs}");
        assert!(bundle.text.starts_with("will have 2 of 3 running"), "{what_ifs}: {}", bundle.text);
    }
}

#[test]
fn nothing_is_said_to_stay_where_it_does_not_run() {
    let cib = TestCib::new(&["a"]).resource(crate::testing::group("g", &["x", "y"], "")).primitives(&["gone"]);
    let cib = cib.location("gone", "a", "-INFINITY").order("gone", "y", "");
    let group = cib.session().summary().unwrap().highlights.into_iter().find(|it| it.name == "g").unwrap();
    assert_eq!(group.text, "is blocked in part, and starts on a");
}
